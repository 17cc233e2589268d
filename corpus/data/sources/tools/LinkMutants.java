import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.Map;

/**
 * {@code LinkMutants FILE} has HotSpot load and link classes without running any, and prints a line
 * for each: {@code ok}, or the error and its message.
 *
 * <p>The file holds two lists, of companions and of subjects. A list is a count, then a name, a
 * length and the bytes for each class. Each subject gets a loader of its own, in which it takes the
 * place of the companion with its name, so that it stays in one runtime package with the others.
 */
public class LinkMutants extends ClassLoader {
    private static final Map<String, byte[]> COMPANIONS = new HashMap<>();

    LinkMutants() {
        super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] data = COMPANIONS.get(name.replace('.', '/'));
        return data == null ? super.loadClass(name, false) : defineClass(name, data, 0, data.length);
    }

    /** Looking for a field links the class, and unlike reflection loads nothing else. */
    void link(byte[] data) throws Throwable {
        Class<?> subject = defineClass(null, data, 0, data.length);
        try {
            MethodHandles.privateLookupIn(subject, MethodHandles.lookup())
                    .findStaticGetter(subject, "no such field", int.class);
        } catch (NoSuchFieldException linked) {
            return;
        } catch (IllegalAccessException error) {
            throw error.getCause();
        }
    }

    static String verdict(String name, byte[] data) {
        byte[] original = COMPANIONS.put(name, data);
        try {
            new LinkMutants().link(data);
            return "ok";
        } catch (Throwable error) {
            String message = String.valueOf(error.getMessage()).replaceAll("[^!-~]+", " ");
            return error.getClass().getSimpleName() + " " + message.split(" Current Frame:")[0];
        } finally {
            COMPANIONS.put(name, original);
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(arguments[0])))) {
            for (int count = in.readInt(); count > 0; count--) {
                COMPANIONS.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
            for (int count = in.readInt(); count > 0; count--) {
                System.out.println(verdict(in.readUTF(), in.readNBytes(in.readInt())));
            }
        }
    }
}
