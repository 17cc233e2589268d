import java.util.*;

public class WordCount {
    public static void main(String[] args) {
        String text = "It was the best of times, it was the worst of times; it was the age of wisdom.";
        Map<String, Integer> counts = new HashMap<>();
        Map<Integer, Set<String>> byLength = new HashMap<>();
        for (String word : text.toLowerCase().split("[^a-z]+")) {
            counts.put(word, counts.getOrDefault(word, 0) + 1);
            byLength.computeIfAbsent(word.length(), n -> new TreeSet<>()).add(word);
        }
        System.out.println(counts + "\n" + byLength);
        List<Map.Entry<String, Integer>> entries = new ArrayList<>(counts.entrySet());
        entries.sort(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()));
        for (Map.Entry<String, Integer> entry : entries) System.out.printf("%-8s%3d%n", entry.getKey(), entry.getValue());
        counts.replaceAll((word, n) -> n - 1);
        counts.entrySet().removeIf(entry -> entry.getValue() == 0);
        counts.compute("it", (word, n) -> null);
        counts.putIfAbsent("new", 0);
        counts.forEach((word, n) -> System.out.print(word + n + " "));
    }
}
