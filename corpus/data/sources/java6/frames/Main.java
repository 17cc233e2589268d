package frames;

/** Java 6: every kind of stack map frame and of verification type. */
public class Main {
    private final Object value;

    Main(Object value) {
        this.value = value;
    }

    Main(boolean choice) {
        this(choice ? "yes" : null);
    }

    static Main uninitialised(boolean choice) {
        return new Main(choice ? new int[1][1] : new Main(!choice));
    }

    static double appendAndChop(int limit) {
        double total = 0;
        for (int i = 0; i < limit; i++) {
            long a = i;
            float b = i;
            if (a > 1) {
                int c = 1, d = 2, e = 3;
                while (c < d + e) {
                    c++;
                }
                total += c;
            }
            total += b;
        }
        return total;
    }

    static int distant(int n) {
        if (n > 0) {
            n = n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n
                + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n;
        }
        return n < 0 ? 0
            : n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n
                + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n + n * n;
    }

    static String handlers(Object item, boolean choice) {
        int unset;
        long set = 7;
        try {
            return String.valueOf(set) + String.valueOf(null, 0, choice ? 1 : 0);
        } catch (ClassCastException error) {
            return "cast";
        } catch (NullPointerException error) {
            unset = 1;
            return "null " + unset;
        } catch (RuntimeException error) {
            return "other";
        } finally {
            set++;
        }
    }

    public static void main(String[] arguments) {
        System.out.println(((Main) uninitialised(false).value).value + " " + appendAndChop(4));
        System.out.println(distant(2) + " " + handlers(null, true));
    }
}
