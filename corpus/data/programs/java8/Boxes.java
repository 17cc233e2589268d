public class Boxes {
    public static void main(String[] args) {
        Integer small = 127, same = 127, large = 128, other = 128;
        System.out.println((small == same) + " " + (large == other) + " " + large.equals(other)
                + " " + Long.valueOf(128).equals(large));
        System.out.println(Integer.toBinaryString(-8) + " " + Integer.toHexString(255) + " "
                + Integer.toString(-255, 7) + " " + Long.parseLong("-ff", 16) + " " + Integer.valueOf("+12"));
        System.out.println(Integer.bitCount(-1) + " " + Long.numberOfTrailingZeros(64) + " "
                + Integer.numberOfLeadingZeros(1) + " " + Integer.highestOneBit(100) + " "
                + Integer.reverse(1) + " " + Long.rotateLeft(-2, 3) + " " + Integer.signum(-9));
        Object[] boxes = {true, 'c', (byte) -1, (short) 2, 3, -4L << 33, 5.5f, 6.25};
        for (Object box : boxes) {
            System.out.print(box.getClass().getSimpleName() + " " + box + " " + box.hashCode());
            if (box instanceof Number) {
                Number number = (Number) box;
                System.out.print(" " + number.intValue() + " " + number.doubleValue());
            }
            System.out.println();
        }
        System.out.println(Double.valueOf(0.0).equals(-0.0) + " " + Boolean.parseBoolean("TRUE") + " "
                + small.compareTo(large) + " " + Character.valueOf('a').compareTo('d'));
    }
}
