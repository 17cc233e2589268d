import java.util.*;
import java.util.function.Supplier;

public class LibraryEdges {
    enum Side { LEFT, RIGHT }

    static void show(Supplier<Object> action) {
        try {
            System.out.println(action.get());
        } catch (NullPointerException e) {
            System.out.println(e.getClass());
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        show(() -> new StringBuilder("abc").charAt(5));
        show(() -> new StringBuilder("abc").deleteCharAt(3));
        show(() -> new StringBuilder("abc").insert(7, "x"));
        show(() -> new StringBuilder("abc").delete(4, 9));
        show(() -> new StringBuilder("abc").substring(4));
        show(() -> "abc".substring(4));
        show(() -> List.of(1, 2, 3).get(3));
        show(() -> List.of(1).get(3));
        show(() -> List.of(1).contains(null));
        show(() -> new LinkedList<Integer>().get(0));
        show(() -> new ArrayList<Integer>().remove(-1));
        show(() -> new Stack<Integer>().get(0));
        show(() -> Arrays.asList(1).get(1));
        show(() -> Integer.parseInt(""));
        show(() -> Integer.parseInt(null));
        show(() -> Byte.parseByte("200"));
        show(() -> Long.parseLong("-"));
        show(() -> Double.parseDouble("1.2.3"));
        show(() -> Arrays.copyOfRange(new int[2], 3, 4));
        show(() -> Arrays.copyOf(new int[2], -1));
        show(() -> "a+b".split("+"));
        show(() -> "a".replaceAll("a", "$"));
        show(() -> "a".replaceAll("a", "$1"));
        show(() -> String.format("100%"));
        show(() -> String.format("%5% %-6b|%.1s %c", null, "xy", 0x1F600));
        show(() -> new TreeSet<Integer>().first());
        show(() -> new ArrayDeque<Integer>().pop());
        show(() -> Math.toIntExact(1L << 40));
        show(() -> Math.multiplyExact(1L << 40, 1L << 40));
        show(() -> new Random(1).nextInt(0));
        show(() -> Math.max(-0.0, 0.0) + " " + Math.min(0.0f, -0.0f) + Math.min(Integer.MIN_VALUE, 3) + Math.round(-0.5) + Math.pow(Double.NaN, 0) + Math.pow(-0.0, -3)+Math.round(1/0.0));
        show(() -> String.valueOf((Object) null) + "x".repeat(0) + "abc".indexOf("", 10) + "abc".lastIndexOf("") + "abc".replace("", "-"));
        show(() -> { var m = new HashMap<Integer, Integer>(); m.put(1, 1); for (var k : m.keySet()) m.put(k + 1, 0); return m; });
        show(() -> { var m = new HashMap<Integer, Integer>(); return m.computeIfAbsent(1, k -> m.computeIfAbsent(2, j -> 3)); });
        show(() -> { var l = new ArrayList<>(List.of(1, 2, 3)); for (var x : l) if (x == 2) l.remove(x); return l; });
        show(() -> { var l = new LinkedList<>(List.of(1, 2, 3)); for (var x : l) if (x == 3) l.remove(x); return l; });
        show(() -> { var l = new ArrayList<>(List.of(1, 2, 3)); for (var x : l) if (x == 3) l.remove(x); return l; });
        show(() -> { var l = new ArrayDeque<>(List.of(1, 2, 3)); for (var x : l) if (x == 1) l.add(7); return l; });
        show(() -> { var l = new ArrayList<>(List.of(1, 2, 3)); l.forEach(x -> l.add(1)); return l; });
        show(() -> Map.of(1, 2).get(null));
        show(() -> Map.of(1, 2, 1, 3));
        show(() -> new TreeMap<String, Integer>().put(null, 1) + "");
        show(() -> { var m = new EnumMap<Side, Integer>(Side.class); m.put(Side.RIGHT, 1); return m.get("x") + " " + m.containsKey(null) + m.keySet() + (m.keySet() instanceof SortedSet); });
        show(() -> Collections.unmodifiableMap(new TreeMap<>(Map.of(1, 2))).entrySet().iterator().next().setValue(3));
        show(() -> new ArrayList<>(List.of(1)).subList(0, 3));
        show(() -> Optional.of(1).equals(Optional.of(1)) + " " + Optional.of(5).hashCode());
        show(() -> new int[0].getClass().getName() + String.class + List.class + Map.Entry.class.getSimpleName() + Integer.class.getSuperclass());
        show(() -> Character.toString('a') + Character.toString(98) + Character.compare('a', 'c') + Boolean.compare(true, false) + Boolean.TRUE.equals(true));
        show(() -> new String(new char[2], 1, 5));
        show(() -> Objects.hash() + " " + Objects.hash((Object[]) null));
        show(() -> Math.clamp(1, 3, 2) + "");
        show(() -> List.of(1,2).listIterator().previous());
        show(() -> new ArrayList<>(List.of(1,2)).listIterator(5));
        show(() -> { var s = new StringBuilder("ab"); return s.append(s).insert(1, 'c').insert(0, 1.5).append(new char[]{'q'},0,1).isEmpty() + s.toString(); });
        show(() -> "x".equals(null) + " " + "x".compareTo("") + String.join(",", new ArrayList<String>()) + "a\u0130".toLowerCase().length());
        show(() -> Float.parseFloat(" a,b "));
        show(() -> new TreeMap<String, String>().headMap(null));
        show(() -> new StringBuilder().append(new char[3], 1, 3));
        show(() -> String.format("% f %.6f", 1 / 0.0, Math.cbrt(-0.3)) + Character.getNumericValue('\u4e5d'));
    }
}
