public class StackShapes {
    int count;
    long total;
    static double scale = 1;

    public static void main(String[] args) {
        StackShapes shapes = new StackShapes();
        int[] ints = {1, 2};
        long[] longs = {3, 4};
        int a = shapes.count++ + (shapes.count = 5);
        long b = shapes.total++ + (shapes.total += 7);
        int c = ints[1]++ + (ints[0] = 9);
        long d = longs[0]-- + (longs[1] <<= 2);
        double e = scale *= 2.5;
        Math.max(b, d);
        Math.min(a, c);
        int i = 0;
        ints[i++] = i++ + ++i;
        System.out.println(a + " " + b + " " + c + " " + d + " " + e + " " + ints[0] + " " + i);
    }
}
