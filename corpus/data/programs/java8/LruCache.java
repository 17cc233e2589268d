import java.util.*;

public class LruCache extends LinkedHashMap<String, Integer> {
    LruCache() { super(16, 0.75f, true); }

    @Override protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) { return size() > 3; }

    public static void main(String[] args) {
        LruCache cache = new LruCache();
        for (String key : "a b c a d b e a".split(" ")) {
            if (cache.get(key) == null) cache.put(key, cache.size());
            System.out.println(cache);
        }
        System.out.println(new LinkedHashSet<>(Arrays.asList("z", "y", "z", "x")));
    }
}
