import java.util.Iterator;

public class InnerClasses implements Iterable<Integer> {
    private int limit = 4;

    class Countdown implements Iterator<Integer> {
        private int next = limit;
        public boolean hasNext() { return next > 0; }
        public Integer next() { return next--; }
    }

    public Iterator<Integer> iterator() { return new Countdown(); }

    public static void main(String[] args) {
        InnerClasses outer = new InnerClasses();
        int step = 10;
        class Scaler { int scale(int n) { return n * step + outer.limit++; } }
        for (int n : outer) System.out.println(new Scaler().scale(n));
        outer.forEach(System.out::print);
        Object anonymous = new Object() {
            @Override public String toString() { return "\n" + getClass().getName(); }
        };
        System.out.println(anonymous + " '" + anonymous.getClass().getSimpleName() + "' "
                + Scaler.class.getSimpleName());
        try {
            outer.iterator().remove();
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getMessage());
        }
    }
}
