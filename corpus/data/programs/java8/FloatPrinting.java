public class FloatPrinting {
    public static void main(String[] args) {
        for (double d : new double[] {1, 100, 1e7, 9999999, 1e-3, 9.9e-4, 0.1 + 0.2, 1.0 / 3, 1e21, 2e23,
            123456.789, Double.MAX_VALUE, Double.MIN_NORMAL, 2 * Double.MIN_VALUE, Math.PI}) {
            System.out.println(d + " " + (float) d + " " + Long.toHexString(Double.doubleToLongBits(d)));
        }
        for (int bits = 1; bits > 0; bits += 0x04F1A2B3) System.out.println(Float.intBitsToFloat(bits));
        for (String text : new String[] {"1.5", " -2e3 ", "7f", ".5", "NaN", "0x1p4", "1_0", "inf", ""}) {
            try {
                System.out.println(Double.parseDouble(text) + " " + Float.parseFloat(text));
            } catch (NumberFormatException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
