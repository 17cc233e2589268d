import java.util.function.Consumer;

public class SearchTree<T extends Comparable<T>> {
    private T value;
    private SearchTree<T> left, right;

    void add(T item) {
        if (value == null) {
            value = item;
            left = new SearchTree<>();
            right = new SearchTree<>();
        } else {
            (item.compareTo(value) < 0 ? left : right).add(item);
        }
    }

    int height() { return value != null ? 1 + Math.max(left.height(), right.height()) : 0; }

    void walk(Consumer<? super T> visit) {
        if (value == null) return;
        left.walk(visit);
        visit.accept(value);
        right.walk(visit);
    }

    public static void main(String[] args) {
        SearchTree<String> tree = new SearchTree<>();
        for (String word : "one two three four five six seven".split(" ")) tree.add(word);
        tree.walk(System.out::println);
        System.out.println(tree.height());
    }
}
