import java.util.*;
import java.util.function.Function;

/** The messages of failed casts and of NullPointerException, which name what was null. */
public class NullMessages {
    static String text;
    static NullMessages first = new NullMessages();
    int[] numbers;
    long total;
    NullMessages next;

    static NullMessages none(StringBuilder a, Object[][] b, long c, List<String> d) {
        return null;
    }

    static int length(long skipped, String parameter) {
        return parameter.length();
    }

    int trimmed(String parameter, int[][] rows, int row) {
        if (row == 0) {
            parameter = null;
            return parameter.length();
        }
        row++;
        return parameter == null ? parameter.length() : rows[row][0];
    }

    void count() {
        numbers[0]++;
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        attempt(() -> text.length());
        attempt(() -> length(0, null));
        attempt(() -> first.trimmed("a", null, 0));
        attempt(() -> first.trimmed(null, null, 1));
        attempt(() -> first.trimmed("a", new int[3][], 1));
        attempt(() -> first.count());
        attempt(() -> first.next.total += 2);
        attempt(() -> new NullMessages().numbers[0] = 1);
        attempt(() -> none(null, null, 0, null).next = null);
        attempt(() -> ((StringBuilder) null).append("x"));
        attempt(() -> (args.length > 0 ? text : null).trim());
        attempt(() -> { int unboxed = new HashMap<String, Integer>().get("x"); });
        attempt(() -> { int[][] grid = new int[2][]; int row = 1; row = grid[row].length; });
        attempt(() -> { boolean[][] grid = new boolean[200][]; grid[199][0] = true; });
        attempt(() -> { String[] words = new String[2]; words[args.length + 1].isEmpty(); });
        attempt(() -> { List<String> none = null; for (String each : none) { } });
        attempt(() -> { synchronized (text) { } });
        attempt(() -> { throw null; });
        attempt(() -> { NullMessages[] all = {first}; Arrays.asList(all).get(0).next.count(); });
        attempt(() -> {
            NullMessages ring = new NullMessages();
            ring.next = ring;
            ring.next.next.next.next.next.next.numbers[0] = 1;
        });

        attempt(() -> { throw new NullPointerException(); });
        attempt(() -> Objects.requireNonNull(text));
        attempt(() -> Objects.requireNonNull(text, () -> "supplied"));
        attempt(() -> ((Function<String, String>) String::trim).apply(null));

        attempt(() -> { Object o = "x"; Integer i = (Integer) o; });
        attempt(() -> { Object o = first; String s = (String) o; });
        attempt(() -> { Object o = new int[0]; NullMessages[] a = (NullMessages[]) o; });
    }
}
