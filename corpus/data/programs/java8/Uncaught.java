public class Uncaught {
    public static void main(String[] args) {
        try {
            System.out.println("before");
            throw new IllegalStateException("gave up", new ArithmeticException("root"));
        } finally {
            System.out.println("cleanup");
        }
    }
}
