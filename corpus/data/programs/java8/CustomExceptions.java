public class CustomExceptions {
    static class InsufficientFunds extends Exception {
        final int missing;

        InsufficientFunds(int missing) {
            super("short by " + missing);
            this.missing = missing;
        }
    }

    static class Quiet extends RuntimeException {
        Quiet(Throwable cause) { super(cause); }

        @Override public String getMessage() { return "[" + super.getMessage() + "]"; }
    }

    public static void main(String[] args) {
        try {
            try {
                throw new InsufficientFunds(30);
            } catch (InsufficientFunds e) {
                System.out.println(e.missing + " " + e.getMessage());
                throw new Quiet(e);
            }
        } catch (Exception e) {
            for (Throwable t = e; t != null; t = t.getCause()) System.out.println(t);
        }
        System.out.println(new Error().initCause(new AssertionError(42)).getCause());
    }
}
