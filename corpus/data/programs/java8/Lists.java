import java.util.*;

public class Lists {
    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>(Arrays.asList(5, 3, 8, 1, 3));
        list.add(1, 9);
        list.remove(0);
        list.remove(Integer.valueOf(8));
        System.out.println(list + " " + list.indexOf(3) + " " + list.lastIndexOf(3) + " " + list.hashCode());
        list.addAll(list);
        list.removeIf(n -> n == 1);
        list.replaceAll(n -> n * 2);
        list.subList(1, 3).clear();
        System.out.println(list + " " + list.equals(new LinkedList<>(list)));
        for (ListIterator<Integer> it = list.listIterator(); it.hasNext(); ) {
            if (it.next() == 18) it.add(0); else it.set(-1);
        }
        System.out.println(Arrays.toString(list.toArray(new Integer[0])));
        Collections.sort(list);
        Collections.reverse(list);
        Collections.swap(list, 0, 3);
        System.out.println(list + " " + Collections.max(list) + " " + Collections.frequency(list, 0));
        try {
            for (Integer n : list) list.remove(n);
        } catch (ConcurrentModificationException e) {
            System.out.println("modified " + list);
        }
        try {
            Collections.unmodifiableList(list).clear();
        } catch (UnsupportedOperationException e) {
            System.out.println("read only " + Collections.nCopies(2, "x") + Collections.emptyList());
        }
    }
}
