/** Loops and calls. `Loops NAME SCALE` runs one workload and prints its checksum. */
public class Loops {
    interface Shape { int area(); }
    interface Step { int apply(int value); }

    static final class Square implements Shape {
        final int side;
        Square(int side) { this.side = side; }
        public int area() { return side * side; }
    }

    static final class Strip implements Shape {
        int length;
        public int area() { return ++length; }
    }

    static long ints(int scale) {
        int sum = 0;
        for (int i = 0; i < scale * 300_000; i++) sum += (i ^ sum) % 7 + (i << 2);
        return sum;
    }

    static long longs(int scale) {
        long state = 1;
        for (int i = 0; i < scale * 300_000; i++) state = state * 6364136223846793005L + (state >>> 33);
        return state;
    }

    static long reals(int scale) {
        double sum = 0;
        float damped = 1;
        for (int i = 1; i < scale * 200_000; i++) {
            sum += 1.0 / i;
            damped = damped * 0.5f + i;
        }
        return (long) (sum * damped);
    }

    static long sieve(int scale) {
        int[] divisors = new int[30_000];
        for (int round = 0; round < scale; round++)
            for (int i = 2; i < divisors.length; i++)
                for (int multiple = i; multiple < divisors.length; multiple += i) divisors[multiple]++;
        return divisors[27_720];
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static long recursion(int scale) {
        long sum = 0;
        for (int round = 0; round < scale; round++) sum += fibonacci(25);
        return sum;
    }

    static long dispatch(int scale) {
        Shape[] shapes = {new Square(3), new Strip()};
        long sum = 0;
        for (int i = 0; i < scale * 150_000; i++) sum += shapes[i & 1].area();
        return sum;
    }

    static long lambdas(int scale) {
        Step step = value -> value * 31 + scale;
        int value = 0;
        for (int i = 0; i < scale * 100_000; i++) value = step.apply(value);
        return value;
    }

    static long objects(int scale) {
        long sum = 0;
        for (int i = 0; i < scale * 60_000; i++) sum += new Square(i).area();
        return sum;
    }

    static long run(String name, int scale) {
        if (name.equals("ints")) return ints(scale);
        if (name.equals("longs")) return longs(scale);
        if (name.equals("reals")) return reals(scale);
        if (name.equals("sieve")) return sieve(scale);
        if (name.equals("recursion")) return recursion(scale);
        if (name.equals("dispatch")) return dispatch(scale);
        if (name.equals("lambdas")) return lambdas(scale);
        return objects(scale);
    }

    public static void main(String[] args) {
        System.out.println(run(args[0], Integer.parseInt(args[1])));
    }
}
