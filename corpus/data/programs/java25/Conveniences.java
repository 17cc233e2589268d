import java.util.*;

/** Small methods that no other program calls. */
@SuppressWarnings("removal")
public class Conveniences {
    enum Inner { }

    public static void main(String[] args) {
        System.out.println("abc".transform(String::length) + " " + new Integer("12") + new Double("1.5"));
        System.out.println(Math.ceilMod(5, 3) + " " + Math.ceilMod(-5, 3) + " " + Math.ceilMod(5L, -3));
        for (Class<?> each : List.of(Inner[][].class, int[].class, new Object() { }.getClass())) {
            System.out.println(each.getCanonicalName());
        }
        var text = new StringBuilder("x");
        text.ensureCapacity(100);
        text.trimToSize();
        var vector = new Vector<>(List.of("a", "b"));
        System.out.println(text + vector.firstElement() + vector.elementAt(1));

        int[] three = {1, 2, 3};
        for (int[] other : new int[][] {{1, 2, 3}, {1, 5}, {1, 2}, {}}) {
            System.out.println(Arrays.mismatch(three, other));
        }
        for (double value : new double[] {-1, -0.0, 0.5, 7, Double.NaN}) {
            System.out.println(Math.clamp(value, 0.0, 1.0));
        }
        try {
            Math.clamp(0.0, 2.0, 1.0);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }
}
