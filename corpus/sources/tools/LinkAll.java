import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * {@code LinkAll JAR [LIBRARY...]} has HotSpot parse and verify each class of a jar without running
 * any, and prints a verdict per class.
 */
public class LinkAll extends URLClassLoader {
    LinkAll(URL[] path) {
        super(path, null);
    }

    /** The jar's classes come before the platform's, so that a JDK module can be checked too. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        if (name.startsWith("java.") || findResource(name.replace('.', '/') + ".class") == null) {
            return getSystemClassLoader().loadClass(name);
        }
        return findClass(name);
    }

    String verdict(String name) {
        try {
            Class<?> found = loadClass(name, false);
            if (found.getClassLoader() != this) {
                return "platform"; // only the boot loader may define java.*
            }
            found.getDeclaredConstructors(); // links, and so verifies, without initialising
            return "accepted";
        } catch (LinkageError | ClassNotFoundException | SecurityException error) {
            return error.getClass().getSimpleName();
        }
    }

    public static void main(String[] arguments) throws IOException {
        URL[] path = new URL[arguments.length];
        for (int i = 0; i < path.length; i++) {
            path[i] = new File(arguments[i]).toURI().toURL();
        }
        try (LinkAll loader = new LinkAll(path); ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("module-info.class")) {
                    name = name.substring(0, name.length() - ".class".length()).replace('/', '.');
                    System.out.println(loader.verdict(name) + " " + name);
                }
            }
        }
    }
}
