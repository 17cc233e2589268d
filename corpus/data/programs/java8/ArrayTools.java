import java.util.Arrays;
import java.util.Collections;

public class ArrayTools {
    public static void main(String[] args) {
        int[] data = {5, -3, 9, 0, 5, 12};
        int[] sorted = Arrays.copyOf(data, 8);
        Arrays.sort(sorted);
        System.out.println(Arrays.toString(sorted) + Arrays.toString(Arrays.copyOfRange(data, 4, 7)));
        System.out.println(Arrays.binarySearch(sorted, 9) + " " + Arrays.binarySearch(sorted, 6));
        System.out.println(Arrays.equals(data, data.clone()) + " " + Arrays.hashCode(data));
        Arrays.fill(data, 1, 3, 7);
        Arrays.sort(data, 0, 4);
        System.out.println(Arrays.toString(data));
        double[] reals = {0.0, Double.NaN, -0.0, -1, 1 / 0.0};
        Arrays.sort(reals);
        System.out.println(Arrays.toString(reals) + Arrays.hashCode(reals));
        String[] words = {"pear", "Fig", "apple"};
        Arrays.sort(words, Collections.reverseOrder());
        Arrays.asList(words).set(0, "plum");
        System.out.println(Arrays.toString(words));
        long[] squares = new long[5];
        Arrays.setAll(squares, i -> (long) i * i);
        System.out.println(Arrays.toString(squares));
        System.out.println(Arrays.deepEquals(new int[][] {{1}, {2}}, new int[][] {{1}, {2}}));
    }
}
