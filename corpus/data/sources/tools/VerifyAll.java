import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.util.Collections;
import java.util.HashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** {@code VerifyAll JAR} runs the JDK's library verifier over each class, as a yardstick of speed. */
public class VerifyAll {
    public static void main(String[] arguments) throws IOException {
        var classes = new HashMap<String, byte[]>();
        try (ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    classes.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
                }
            }
        }
        var inJar = ClassHierarchyResolver.ofResourceParsing(type -> {
            String descriptor = type.descriptorString();
            byte[] data = classes.get(descriptor.substring(1, descriptor.length() - 1) + ".class");
            return data == null ? null : new java.io.ByteArrayInputStream(data);
        });
        var resolver = inJar.orElse(ClassHierarchyResolver.defaultResolver()).cached();
        var context = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver));
        int errors = 0;
        for (byte[] data : classes.values()) {
            errors += context.verify(data).size();
        }
        System.out.println(classes.size() + " classes, " + errors + " errors");
    }
}
