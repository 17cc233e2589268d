import java.util.*;

/** A clone of a collection keeps its class, its order and its fields, and then goes its own way. */
public class Clones {
    enum Colour { RED, GREEN, BLUE }

    static class Tagged extends ArrayList<Integer> {
        int tag = 3;
    }

    public static void main(String[] args) {
        HashMap<String, Integer> map = new HashMap<>();
        for (int i = 0; i < 14; i++) map.put("k" + 7 * i, i);
        map.values().removeIf(value -> value < 4);
        Map<?, ?> twin = (Map<?, ?>) map.clone();
        twin.remove("k28");
        System.out.println(map + "\n" + twin);
        System.out.println(new LinkedHashMap<>(map).clone() + " " + new TreeMap<>(map).clone());

        TreeSet<Integer> sorted = new TreeSet<>(Comparator.reverseOrder());
        sorted.addAll(map.values());
        ((Set<?>) sorted.clone()).clear();
        System.out.println(sorted.clone() + " " + new LinkedHashSet<>(sorted).clone());
        System.out.println(new HashSet<>(map.keySet()).clone());

        EnumSet<Colour> one = EnumSet.of(Colour.GREEN), two = one.clone();
        two.add(Colour.RED);
        System.out.println(one + " " + two);

        Tagged tagged = new Tagged();
        tagged.add(1);
        Tagged copy = (Tagged) tagged.clone();
        copy.add(2);
        System.out.println(copy.tag + " " + tagged + " " + copy);

        Stack<Integer> stack = new Stack<>();
        stack.addElement(1);
        stack.push(2);
        System.out.println(((Stack<?>) stack.clone()).pop() + " " + stack.lastElement());

        for (List<Integer> list : Arrays.asList(copy, new LinkedList<>(copy))) {
            System.out.println((Collections.unmodifiableList(list) instanceof RandomAccess)
                    + " " + (list.subList(0, 1) instanceof RandomAccess));
        }
    }
}
