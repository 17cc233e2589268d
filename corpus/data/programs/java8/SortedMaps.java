import java.util.*;

public class SortedMaps {
    public static void main(String[] args) {
        TreeMap<Integer, String> map = new TreeMap<>();
        for (int n : new int[] {50, 20, 80, 10, 60}) map.put(n, "v" + n);
        System.out.println(map + " " + map.firstKey() + " " + map.lastEntry());
        System.out.println(map.floorKey(55) + " " + map.ceilingKey(55) + " " + map.lowerKey(10) + " " + map.higherEntry(60));
        System.out.println(map.headMap(50) + " " + map.tailMap(50, false) + " " + map.subMap(20, 61) + " " + map.descendingMap());
        map.headMap(20, true).clear();
        System.out.println(map.pollFirstEntry() + " " + map.descendingKeySet());
        TreeSet<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Collections.addAll(set, "pear", "Apple", "fig", "APPLE");
        System.out.println(set + " " + set.first() + " " + set.ceiling("b") + " " + set.headSet("g") + set.descendingSet());
    }
}
