package base;

/** A superclass in another package, with protected and final members. */
public class Base implements Cloneable {
    protected int count;
    protected static long total;
    public int open;

    protected Base() {}

    public Base(int count, Object tag) {
        this.count = tag == null ? count : -count;
    }

    protected int hidden() {
        return count;
    }

    public int visible() {
        return open;
    }

    public final int fixed() {
        return 1;
    }

    final int local() {
        return 2;
    }

    public static final int shared() {
        return 3;
    }
}
