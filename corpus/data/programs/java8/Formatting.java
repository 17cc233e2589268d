public class Formatting {
    public static void main(String[] args) {
        System.out.printf("%d|%5d|%-5d|%05d|%+d|%,d|%(d%n", 1, 22, 33, -44, 5, 1234567890123L, -6);
        System.out.printf("%x|%X|%#x|%08x|%o|%x%n", 255, -1L, 16, 48879, 8, (byte) -1);
        System.out.printf("%s|%10s|%-10s|%.2s|%S|%s%n", "a", "right", "left", "cut", "up", null);
        System.out.printf("%f|%.2f|%.0f|%8.3f|%-8.1f|%,.2f|%010.2f%n", 1.5, 1.005, 2.5, Math.PI, 0.25, 1e6, -3.14159);
        System.out.printf("%e|%.2E|%g|%g|%.20f|%.3f%n", 12345.678, 0.00012, 0.5, 1e10, 0.1, 0.1f);
        System.out.printf("%f|%8.2f|%+f|%.1f%n", Double.NaN, 1 / 0.0, 0.0, -0.04);
        System.out.printf("%c|%c|%b|%b|%5b|%%|%h%n", 'x', 65, true, null, "x", "hi");
        System.out.println(String.format("%2$s %1$s %<s", "a", "b"));
        for (String bad : new String[] {"%q", "%s %s", "%.2d", "%-d", "%f"}) {
            try {
                System.out.println(String.format(bad, 1));
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }
}
