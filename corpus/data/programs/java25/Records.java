import java.util.*;

public class Records {
    record Point(int x, int y) {
        Point {
            if (x < 0) throw new IllegalArgumentException("x is " + x);
        }
    }

    record Everything(boolean z, byte b, char c, short s, long j, float f, double d, String text, List<Point> points) {}

    record Nothing() {}

    public static void main(String[] args) {
        var point = new Point(1, 2);
        var all = new Everything(true, (byte) 1, 'c', (short) 2, -3L, 0.1f, Double.NaN, null, List.of(point));
        System.out.println(all + " " + all.hashCode() + " " + new Nothing());
        System.out.println(all.equals(new Everything(true, (byte) 1, 'c', (short) 2, -3L, 0.1f, Double.NaN, null, List.of(point))));
        System.out.println(point.equals(new Point(1, 3)) + " " + point.equals(null) + " " + (point instanceof Record));
        var seen = new HashSet<Point>();
        for (int i = 0; i < 9; i++) seen.add(new Point(i % 3, i % 2));
        System.out.println(seen);
        new Point(-1, 0);
    }
}
