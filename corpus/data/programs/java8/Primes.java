public class Primes {
    public static void main(String[] args) {
        boolean[] composite = new boolean[500];
        int count = 0;
        for (int n = 2; n < composite.length; n++) {
            if (composite[n]) continue;
            if (++count % 10 == 0) System.out.print(n + " ");
            for (int multiple = n * n; multiple < composite.length; multiple += n) composite[multiple] = true;
        }
        System.out.println(count);
        long rest = 600851475143L / 6857;
        for (long factor = 3; rest > 1; factor += 2) {
            for (; rest % factor == 0; rest /= factor) System.out.println(factor);
        }
    }
}
