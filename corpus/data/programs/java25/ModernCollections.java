import java.util.*;

public class ModernCollections {
    public static void main(String[] args) {
        var list = new ArrayList<>(List.of("b", "c"));
        list.addFirst("a");
        System.out.println(list.getLast() + list.reversed() + List.copyOf(list) + list.removeLast());
        System.out.println(new TreeMap<>(Map.of("x", 1, "y", 2)) + " " + Set.of(1, 2).contains(2) + " " + Map.entry(1, 2));
        System.out.println(Arrays.toString(list.toArray(String[]::new)));
        Optional.empty().or(() -> Optional.of("other")).ifPresentOrElse(System.out::println, () -> {});
        System.out.println(Objects.requireNonNullElse(null, "default") + " " + Math.clamp(15L, 0, 10));
        try {
            Set.of(1, 1);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
        List.of(1).add(2);
    }
}
