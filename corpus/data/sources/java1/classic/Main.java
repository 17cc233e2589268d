package classic;

import java.io.IOException;
import java.util.Vector;

/** Java 1.1: subroutines, Synthetic attributes, and each short form of member access. */
public class Main extends Base implements Runnable, Cloneable {
    public static final boolean FLAG = true;
    public static final byte BYTE = -128;
    public static final char CHAR = '\uffff';
    public static final short SHORT = -32768;
    public static final int INT = 0x80000000;
    public static final long LONG = 0x8000000000000000L;
    public static final float FLOAT = -0.0f;
    public static final double DOUBLE = 4.9e-324;
    public static final float NOT_A_FLOAT = 0.0f / 0.0f;
    public static final double NOT_A_DOUBLE = 0.0 / 0.0;
    public static final String TEXT = "nul \0, lone \ud800, pair \ud83d\ude00, \u00e9\u20ac";

    private static int runs;
    private transient volatile long own = 1234567890123L;

    Main() {
        this(new Vector(new Integer(70000).intValue() / 10000));
    }

    Main(Vector items) {
        super(items.capacity());
    }

    /** @deprecated to give the method a Deprecated attribute */
    native void elsewhere() throws IOException, InterruptedException;

    private static void count() {
        runs++;
    }

    private long twice() {
        return own * 2;
    }

    public void run() {
        own = twice() + super.size + super.grow();
        super.size = Base.made + Base.census();
        Base.made = 5;
        count();
    }

    int subroutines(int divisor) {
        int result = 0;
        try {
            try {
                result = 100 / divisor;
            } catch (ArithmeticException error) {
                return -1;
            } finally {
                runs += 1000;
            }
        } finally {
            synchronized (this) {
                result -= 300;
            }
        }
        return result;
    }

    static int switches(int key) {
        switch (key) {
            case -1: return 10;
            case 0: key += 200;
            case 2: break;
            default: key = -key;
        }
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case 200: return -32768;
            case Integer.MAX_VALUE: return 3;
        }
        switch (key) {
            default: return key;
        }
    }

    static strictfp double arrays() {
        double[][][] cube = new double[2][3][];
        cube[1][2] = new double[] {1.5, 1e300};
        float[] floats = {2.5f};
        Object names = new String[] {TEXT};
        return names instanceof String[] ? cube[1][2][0] * floats[0] + ((String[]) names).length : 0;
    }

    class Inner {
        class Innermost {
            long peek() {
                return own;
            }
        }
    }

    public static void main(String[] arguments) {
        final Main main = new Main();
        class Local implements Runnable {
            public void run() {
                new Runnable() {
                    public void run() {
                        main.run();
                    }
                }.run();
            }
        }
        Runnable local = new Local();
        local.run();
        System.out.println(main.subroutines(0) + " " + main.subroutines(7) + " " + runs);
        System.out.println(switches(-1) + " " + switches(0) + " " + switches(9) + " " + arrays());
        System.out.println(main.new Inner().new Innermost().peek() + " " + Main.class.getName());
        System.out.println(new Dollar$().toString() + new Dollar$.$In$side() + TEXT.hashCode());
    }
}

abstract class Base {
    static int made;
    int size;

    Base(int size) {
        this.size = size;
        made++;
    }

    static int census() {
        return made;
    }

    int grow() {
        return ++size;
    }
}
