package subject;

import base.Base;

/** Constructors, uninitialized objects across branches, and protected access. */
public class Heir extends Base implements Comparable, Runnable {
    static final long LIMIT = 1L << 40;
    static final String NAME = "heir";
    private double ratio;

    public Heir() {
        this(total > 0 ? 1 : 2, new StringBuffer(total > LIMIT ? "big" : NAME));
    }

    Heir(int count, Object tag) {
        super(count > 0 ? count : -count, tag);
        try {
            ratio = 1.0 / count;
        } catch (ArithmeticException error) {
            ratio = Double.NaN;
        }
    }

    int reach(Heir heir, Base base, Inner inner) throws CloneNotSupportedException {
        heir.count = count + base.open + base.visible() + heir.hidden() + super.hidden();
        Base copy = heir.count > 0 ? (Base) heir.clone() : new Base(inner.depth(), base);
        copy.open++;
        return copy.fixed() + base.hashCode() + shared();
    }

    public int compareTo(Object other) {
        Comparable key = other instanceof Heir ? (Comparable) other : (Comparable) NAME;
        return key == this ? 0 : key.compareTo(other);
    }

    public synchronized void run() {
        new Inner(new int[] {count}) {
            int depth() {
                return super.depth() + (int) ratio;
            }
        }.depth();
    }

    class Inner {
        final int[] levels;

        Inner(int[] levels) {
            this.levels = (int[]) levels.clone();
        }

        int depth() {
            return levels.length + count;
        }
    }
}
