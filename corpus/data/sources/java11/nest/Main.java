package nest;

/** Java 11: nests, private interface methods, and string concatenation by invokedynamic. */
public class Main {
    private int secret = 41;

    private interface Source {
        private int base() {
            return 1;
        }

        default int next() {
            return base();
        }
    }

    private class Reader implements Source {
        private int read() {
            return secret + next();
        }
    }

    public static void main(String[] arguments) {
        var reader = new Main().new Reader();
        System.out.println("read " + reader.read() + " of \u0001 " + 2.5f * arguments.length);
        System.out.println(Reader.class.getNestHost() + " " + Main.class.getNestMembers().length);
    }
}
