import java.util.*;

public class Anagrams {
    static String signature(String word) {
        char[] letters = word.toLowerCase().replaceAll("[^\\p{L}]", "").toCharArray();
        Arrays.sort(letters);
        return new String(letters);
    }

    public static void main(String[] args) {
        long start = System.nanoTime();
        Map<String, List<String>> groups = new HashMap<>();
        for (String word : new String[] {"Listen", "Silent!", "enlist", "Google", "go, lego", "cat"}) {
            groups.computeIfAbsent(signature(word), key -> new ArrayList<>()).add(word);
        }
        for (var group : groups.entrySet()) {
            group.getValue().sort(Comparator.comparing(String::length).thenComparing(String.CASE_INSENSITIVE_ORDER));
            System.out.println(group.getKey() + " -> " + String.join(" | ", group.getValue()));
        }
        char[] middle = new char[3];
        "palindrome".getChars(2, 5, middle, 0);
        System.out.println(String.valueOf(middle) + " " + "Hello".regionMatches(true, 1, "ELL", 0, 3));
        LinkedHashSet<String> seen = new LinkedHashSet<>(groups.keySet());
        System.out.println(seen.getFirst() + seen.getLast() + " " + (System.nanoTime() >= start));
    }
}
