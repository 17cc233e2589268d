public class Conversions {
    public static void main(String[] args) {
        int big = 16777217;
        long huge = (1L << 60) + (1L << 36) + 1;
        System.out.println((float) big + " " + (double) big + " " + (float) huge + " " + (long) big);
        byte b = 100;
        b += 100;
        short s = 1;
        s <<= 15;
        char c = 'a';
        c += 1.7;
        int i = 10;
        i *= 2.55;
        System.out.println(b + " " + s + " " + c + " " + i + " " + (b >>> 4) + " " + (c + 1));
        System.out.println(true ? 1 : 2.0);
        System.out.println((char) (c + 2));
        System.out.println(1 + 2 + "3" + 4 + 5 + 'x' + 1.5f + 2L + null + false);
    }
}
