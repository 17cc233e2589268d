import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Pack200;

/**
 * {@code Batch JOBS} runs many packers and unpackers in one JVM. Each line of the file holds a
 * tool, its input and its output, between tabs. Each gets a line: {@code ok}, or what was thrown.
 */
public class Batch {
    public static void main(String[] arguments) throws Exception {
        for (String line : Files.readAllLines(Paths.get(arguments[0]))) {
            String[] job = line.split("\t");
            try (OutputStream out = new FileOutputStream(job[2])) {
                if (job[0].equals("jdk-pack")) {
                    pack(job[1], out);
                } else {
                    unpack(job[0], job[1], out);
                }
                System.out.println("ok");
            } catch (Throwable thrown) {
                while (thrown.getCause() != null) {
                    thrown = thrown.getCause();
                }
                System.out.println(thrown.toString().replaceAll("[^ -~]", "?"));
            }
        }
    }

    static void pack(String path, OutputStream out) throws Exception {
        try (JarFile jar = new JarFile(path, false)) {
            Pack200.newPacker().pack(jar, out);
        }
    }

    static void unpack(String tool, String path, OutputStream out) throws Exception {
        try (InputStream in = new FileInputStream(path);
                JarOutputStream jar = new JarOutputStream(out)) {
            jar.setLevel(0);
            if (tool.equals("commons-unpack")) {
                org.apache.commons.compress.java.util.jar.Pack200.newUnpacker().unpack(in, jar);
            } else {
                Pack200.Unpacker unpacker = Pack200.newUnpacker();
                unpacker.properties().put("com.sun.java.util.jar.pack.disable.native", "true");
                unpacker.unpack(in, jar);
            }
        }
    }
}
