import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.jar.JarFile;
import org.apache.commons.compress.harmony.pack200.Archive;
import org.apache.commons.compress.harmony.pack200.PackingOptions;

/** {@code CommonsPack JAR ARCHIVE} packs with Commons Compress, which has no command of its own. */
public class CommonsPack {
    public static void main(String[] arguments) throws Exception {
        PackingOptions options = new PackingOptions();
        // Its segments state no size, so unpack200 would stop after the first without a word.
        options.setSegmentLimit(-1);
        options.setGzip(arguments[1].endsWith(".gz"));
        try (OutputStream out = new FileOutputStream(arguments[1])) {
            new Archive(new JarFile(arguments[0]), out, options).pack();
        }
    }
}
