public class FloatEdges {
    static float rotate(float a, float b, float c, float d) {
        a = b + 1f;
        b = c * 2f;
        c = d - 0f;
        d = -a;
        return a + b + c + d;
    }

    public static void main(String[] args) {
        float[] values = {0f, -0f, 0.1f, -2.5f, 16777216f, Float.MAX_VALUE, Float.MIN_VALUE,
            Float.NaN, Float.NEGATIVE_INFINITY};
        for (float a : values) {
            for (float b : new float[] {0f, 3f, Float.NaN, Float.POSITIVE_INFINITY}) {
                System.out.println((a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b
                        + " " + (a < b) + " " + (a > b) + " " + (a == b));
            }
            System.out.println((int) a + " " + (long) a + " " + (double) a + " " + rotate(a, a, 1, 2));
        }
        float sum = 0;
        for (int i = 0; i < 100; i++) sum += 0.1f;
        System.out.println(sum);
    }
}
