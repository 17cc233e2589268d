package subject;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** Arrays, two-word values, switches, and references that merge. */
public abstract class Values {
    interface Shape {
        int SIDES = 4;

        long area(long side, double scale);
    }

    long wide;
    float[] floats = new float[2];

    abstract Shape shape();

    static native void outside(char letter);

    long words(long a, double b, int c, long[] longs, double[] doubles) {
        wide = longs[c] = a << c ^ a >>> 3;
        doubles[c] += b * -b % 2;
        floats[c]++;
        long copy = this.wide++;
        shape().area(copy, (float) a);
        return a < b || floats[0] > c ? copy % a : (long) (b / c);
    }

    static Object arrays(int size, boolean flag) {
        byte[] bytes = new byte[size];
        boolean[] flags = {flag};
        char[] chars = {(char) bytes[0]};
        short[] shorts = {(short) chars[0]};
        int[][] grid = new int[size][shorts[0]];
        String[][] words = new String[size][];
        Object[] rows = flags[0] ? (Object[]) grid : (Object[]) words;
        Serializable any = flag ? (Serializable) bytes : (Serializable) rows;
        Cloneable copyable = grid[0];
        rows[0] = flag ? (Object) copyable : (Object) any;
        return words[0][0].length() > grid[0][0] ? rows[1] : null;
    }

    static int merges(int kind, List given) {
        AbstractList list;
        Number[] numbers;
        switch (kind) {
            case 1:
            case 2:
                list = new ArrayList(given);
                numbers = new Integer[1];
                break;
            case 3:
                list = null;
                numbers = null;
                break;
            default:
                list = new LinkedList();
                numbers = new Long[1];
        }
        while (given != list && given != null) {
            given = list.subList(0, numbers[0].intValue());
        }
        switch (kind) {
            case -100:
                return Values.class.hashCode();
            case 100000:
                throw kind > 0 ? (RuntimeException) new ClassCastException() : new SecurityException();
        }
        return given.size();
    }
}
