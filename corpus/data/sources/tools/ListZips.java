import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * {@code ListZips FOLDER COUNT} reads the zips named 0, 1 and so on. Each gets a line: {@code
 * refused}, or for each entry its name as a number and the CRC of the bytes that came out.
 */
public class ListZips {
    public static void main(String[] arguments) {
        for (int place = 0; place < Integer.parseInt(arguments[1]); place++) {
            StringBuilder line = new StringBuilder();
            try (ZipFile zip = new ZipFile(Paths.get(arguments[0], "" + place).toFile())) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    BigInteger name = new BigInteger(1, entry.getName().getBytes("UTF-8"));
                    line.append(String.format("%x:%x ", name, crc(zip.getInputStream(entry))));
                }
                System.out.println(line.toString().trim());
            } catch (Throwable thrown) {
                System.out.println("refused");
            }
        }
    }

    static long crc(InputStream in) throws Exception {
        CRC32 crc = new CRC32();
        byte[] buffer = new byte[8192];
        for (int count; (count = in.read(buffer)) > 0; ) {
            crc.update(buffer, 0, count);
        }
        return crc.getValue();
    }
}
