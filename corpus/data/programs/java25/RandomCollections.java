import java.util.*;
import java.util.function.Supplier;

/** Random operations on every kind of collection. An argument sets the number of rounds. */
public class RandomCollections {
    static final Random random = new Random(1);
    static int range;

    static Integer key() { return random.nextInt(range) * (range % 3 == 0 ? 4099 : 5); }

    static Object attempt(Supplier<Object> action) {
        try {
            return String.valueOf(action.get());
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    static Object onMap(Map<Integer, Integer> map) {
        Integer key = key(), value = random.nextInt(4);
        switch (random.nextInt(13)) {
            case 0: return map.remove(key);
            case 1: return map.merge(key, value, (a, b) -> a.equals(b) ? null : a);
            case 2: return map.computeIfAbsent(key, k -> value == 0 ? null : value);
            case 3: return map.compute(key, (k, old) -> value == 0 ? null : value);
            case 4: return map.computeIfPresent(key, (k, old) -> value == 0 ? null : value);
            case 5: return map.putIfAbsent(key, value);
            case 6: return map.getOrDefault(key, -1) + " " + map.replace(key(), value);
            case 7: return map.keySet().removeIf(k -> k % 11 == value);
            case 8: return new HashMap<>(map) + " " + new HashSet<>(map.keySet());
            case 9:
                Map<Integer, Integer> more = new TreeMap<>();
                for (int i = value * value * 2; i > 0; i--) more.put(key(), i);
                map.putAll(more);
                return map.equals(more);
            default: return map.put(key, value);
        }
    }

    static Object onTree(NavigableMap<Integer, Integer> tree) {
        Integer key = key();
        switch (random.nextInt(8)) {
            case 0: return onTree(tree.headMap(key, random.nextBoolean()));
            case 1: return onTree(tree.tailMap(key, random.nextBoolean()));
            case 2: return onTree(tree.descendingMap());
            case 3: return tree.subMap(key, key());
            case 4: return tree.floorKey(key) + " " + tree.higherKey(key) + " " + tree.size();
            case 5: return tree.lowerKey(key) + " " + tree.ceilingEntry(key) + " " + tree.pollLastEntry();
            case 6: return tree.values().removeIf(v -> v == 1) + " " + tree.firstKey();
            default: return tree.put(key, random.nextInt(4));
        }
    }

    static Object onList(List<Integer> list) {
        int at = random.nextInt(list.size() + 2) - 1;
        switch (random.nextInt(9)) {
            case 0: return list.remove(at);
            case 1: return list.remove(key());
            case 2: return list.set(at, key());
            case 3: return list.addAll(at, Arrays.asList(key(), key()));
            case 4: return onList(list.subList(at, list.size() - random.nextInt(2)));
            case 5: return list.lastIndexOf(key()) + " " + Collections.binarySearch(list, key());
            case 6: Collections.rotate(list, at - 3); return list.hashCode();
            default: return list.add(key());
        }
    }

    static Object onQueue(Queue<Integer> queue) {
        switch (random.nextInt(8)) {
            case 0: return queue.poll();
            case 1: return queue.remove(key());
            case 2: return queue.removeIf(k -> k % 7 == 0);
            default: return queue.offer(key());
        }
    }

    public static void main(String[] args) {
        for (int round = args.length > 0 ? Integer.parseInt(args[0]) : 4; round > 0; round--) {
            range = 5 + random.nextInt(60);
            Map<Integer, Integer> hash = round % 2 == 0 ? new HashMap<>() : new HashMap<>(random.nextInt(9));
            Map<Integer, Integer> linked = new LinkedHashMap<>(4, 0.75f, round % 2 == 0);
            TreeMap<Integer, Integer> tree = new TreeMap<>();
            List<Integer> list = round % 2 == 0 ? new ArrayList<>() : new LinkedList<>();
            Queue<Integer> queue = round % 3 == 0 ? new ArrayDeque<>() : new PriorityQueue<>();
            for (int step = 0; step < 25; step++) {
                String line = attempt(() -> onMap(hash)) + " " + hash + attempt(() -> onMap(linked)) + linked
                        + attempt(() -> onMap(tree)) + attempt(() -> onTree(tree)) + tree
                        + attempt(() -> onList(list)) + list + attempt(() -> onQueue(queue)) + queue;
                System.out.println(args.length > 0 ? line : line.hashCode());
            }
        }
    }
}
