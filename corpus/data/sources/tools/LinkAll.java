import java.io.IOException;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * {@code LinkAll JAR} has HotSpot parse and verify each class that the jar names, without running
 * any, and prints a verdict per class. The caller puts the jar where the JVM will look first.
 */
public class LinkAll {
    static String verdict(String name) {
        try {
            // Reflection links a class, and so verifies it, but does not initialise it.
            Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
            return "accepted";
        } catch (LinkageError | ClassNotFoundException | SecurityException error) {
            return error.getClass().getSimpleName();
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("module-info.class")) {
                    name = name.substring(0, name.length() - ".class".length()).replace('/', '.');
                    System.out.println(verdict(name) + " " + name);
                }
            }
        }
    }
}
