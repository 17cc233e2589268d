import java.util.*;

public class HashOrder {
    public static void main(String[] args) {
        Map<String, Integer> map = new HashMap<>();
        for (int i = 0; i < 30; i++) {
            map.put("key" + i * 37, i);
            if (i == 11 || i == 12) System.out.println(map);
        }
        map.values().removeIf(n -> n % 3 == 0);
        map.put(null, -1);
        System.out.println(map.keySet() + " " + map.hashCode());
        System.out.println(new HashMap<>(map).values());
        Set<Integer> set = new HashSet<>(2);
        for (int n : new int[] {100, -5, 17, 1, 33, 65536, 49}) set.add(n);
        System.out.println(set + " " + new HashSet<>(set));
        System.out.println(new HashSet<>(Arrays.asList(1.5, 2L, 'c', "d", true, Arrays.asList(1, 2))));
        Map<Integer, Integer> merged = new HashMap<>();
        for (int i = 0; i < 14; i++) {
            merged.merge(i * 8, 1, Integer::sum);
            if (i > 10) System.out.println(merged.keySet());
        }
        Set<Integer> crowded = new HashSet<>();
        for (int i = 0; i < 10; i++) crowded.add(i * 16);
        System.out.println(crowded);
    }
}
