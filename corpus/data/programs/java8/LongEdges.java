public class LongEdges {
    static long mix(long a, long b) {
        a = a ^ (b | 1L);
        b = b & ~a;
        return a - b;
    }

    static long shifted(int n, long a, long b) {
        a <<= n;
        b >>>= n;
        return a + b;
    }

    public static void main(String[] args) {
        long[] values = {0L, 1L, -1L, 1L << 32, 123456789012345L, Long.MAX_VALUE, Long.MIN_VALUE};
        for (long a : values) {
            for (long b : new long[] {-1, 10, 65, Long.MIN_VALUE}) {
                System.out.println((a + b) + " " + a * b + " " + a / b + " " + a % b + " " + (a >> b)
                        + " " + (a < b) + " " + mix(a, b) + " " + shifted((int) b, a, a));
            }
            System.out.println(-a + " " + (int) a + " " + (float) a + " " + (double) a);
        }
    }
}
