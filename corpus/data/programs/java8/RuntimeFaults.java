import java.util.*;

public class RuntimeFaults {
    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("fine");
        } catch (NullPointerException | ClassCastException e) {
            System.out.println(e.getClass().getName());
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        int zero = args.length;
        int[] none = null;
        Object text = "text";
        Object[] strings = new String[1];
        attempt(() -> System.out.println(1 / zero));
        attempt(() -> System.out.println(1L % zero));
        attempt(() -> System.out.println(none.length));
        attempt(() -> System.out.println(args[zero - 1]));
        attempt(() -> System.out.println(new int[zero - 2].length));
        attempt(() -> System.out.println((Integer) text));
        attempt(() -> strings[0] = 1);
        attempt(() -> "abc".charAt(3));
        attempt(() -> "abc".substring(2, 1));
        attempt(() -> Integer.parseInt("12x"));
        attempt(() -> Integer.parseInt("2147483648"));
        attempt(() -> Math.addExact(Integer.MAX_VALUE, 1));
        attempt(() -> new ArrayList<String>().get(0));
        attempt(() -> new ArrayList<String>().iterator().next());
        attempt(() -> Arrays.asList(1, 2).add(3));
        attempt(() -> Optional.empty().get());
        attempt(() -> System.arraycopy(new int[2], 1, new int[2], 0, 2));
        attempt(() -> String.format("%d", "x"));
    }
}
