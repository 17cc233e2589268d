import java.math.BigInteger;

public class Factorials {
    public static void main(String[] args) {
        BigInteger product = BigInteger.ONE;
        for (int n = 1; n <= 30; n++) product = product.multiply(BigInteger.valueOf(n));
        System.out.println(product + " has " + product.toString().length() + " digits");
        BigInteger prime = BigInteger.TWO.pow(89).subtract(BigInteger.ONE);
        System.out.println(product.modPow(BigInteger.TEN, prime) + " " + product.gcd(new BigInteger("-1000000000000")));
        System.out.println(product.negate().divide(prime) + " " + product.negate().remainder(prime) + " "
                + product.negate().mod(prime).toString(16) + " " + product.compareTo(prime));
        System.out.printf("%,d %d %s %d%n", product, product.longValue(), product.doubleValue(), product.negate().hashCode());
    }
}
