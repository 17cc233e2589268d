import java.util.*;

/** Classes that extend the library's, whose inherited methods must see the overrides. */
public class Subclasses {
    static class Squares extends AbstractList<Integer> {
        public Integer get(int index) { return index * index; }
        public int size() { return 5; }
    }

    static class Wrapper<T> extends AbstractList<T> {
        final List<T> items = new LinkedList<>();
        public T get(int index) { return items.get(index); }
        public int size() { return items.size(); }
        public T set(int index, T value) { return items.set(index, value); }
        public void add(int index, T value) { items.add(index, value); }
        public T remove(int index) { return items.remove(index); }
    }

    static class Pair extends AbstractSet<String> {
        final List<String> items = new ArrayList<>(Arrays.asList("a", "b"));
        public Iterator<String> iterator() { return items.iterator(); }
        public int size() { return items.size(); }
    }

    static class Shouting extends TreeMap<String, Integer> {
        public Integer put(String key, Integer value) { return super.put(key.toUpperCase(), value); }
    }

    static class LastTwo extends ArrayDeque<Integer> {
        public void addLast(Integer value) {
            if (size() == 2) pop();
            super.addLast(value);
        }
    }

    static class Doubling extends LinkedList<Integer> {
        public boolean add(Integer value) { return super.add(2 * value); }
    }

    static class Negating extends PriorityQueue<Integer> {
        public boolean offer(Integer value) { return super.offer(-value); }
    }

    static class Loaded extends Random {
        Loaded() { super(1); }
        protected int next(int bits) { return super.next(bits) & 3; }
    }

    static class Quiet extends RuntimeException {
        public Throwable fillInStackTrace() {
            System.out.println("no trace");
            return this;
        }
    }

    public static void main(String[] args) {
        List<Integer> squares = new Squares();
        System.out.println(squares + " " + squares.indexOf(16) + " " + squares.subList(1, 3));
        System.out.println(squares.hashCode() + " " + squares.equals(new ArrayList<>(squares)));
        try {
            squares.add(1);
        } catch (UnsupportedOperationException e) {
            System.out.println(e);
        }

        List<String> words = new Wrapper<>();
        words.addAll(Arrays.asList("q", "z", "b", "c"));
        Collections.sort(words);
        words.remove("c");
        words.removeIf("z"::equals);
        Collections.copy(words, Arrays.asList("first"));
        System.out.println(words);
        words.clear();
        System.out.println(words.isEmpty());

        Set<String> pair = new Pair();
        System.out.println(pair + " " + pair.equals(new HashSet<>(pair)) + " " + pair.hashCode());
        System.out.println(pair.remove("a") + " " + pair.contains("a") + " " + pair);

        Map<String, Integer> shouting = new Shouting();
        shouting.putAll(Collections.singletonMap("k", 1));
        System.out.println(shouting);
        for (Queue<Integer> queue : Arrays.asList(new LastTwo(), new Doubling(), new Negating())) {
            System.out.println(queue.add(1) + " " + queue.offer(2) + " " + queue.add(3) + queue);
        }
        System.out.println(new Loaded().nextInt(1000));
        new Quiet().printStackTrace(System.out);
    }
}
