public class DoubleEdges {
    static double even(double a, double b) {
        a = a + 1.0;
        b = b - 0.0;
        return a * b;
    }

    static double odd(int n, double a, double b) {
        a = a * n;
        b = -b;
        return a / b;
    }

    public static void main(String[] args) {
        double[] values = {0.0, -0.0, 0.1, -7.5, 1e300, Double.MIN_VALUE, Double.NaN, 1 / 0.0};
        for (double a : values) {
            for (double b : new double[] {-0.0, 2, 1e300, Double.NaN}) {
                System.out.println((a + b) + " " + a * b + " " + a / b + " " + a % b + " " + (a <= b)
                        + " " + (a >= b) + " " + Double.compare(a, b) + " " + even(a, b));
            }
            System.out.println((int) a + " " + (long) a + " " + (float) a + " " + odd(3, a, 7));
        }
    }
}
