public class ExitStatus {
    public static void main(String[] args) {
        try {
            System.out.print("no newline");
            System.err.println("leaving");
            System.exit(42);
        } catch (Throwable t) {
            System.out.println("not reached");
        } finally {
            System.out.println("not reached either");
        }
    }
}
