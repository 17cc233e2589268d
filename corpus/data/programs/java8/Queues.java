import java.util.*;

public class Queues {
    public static void main(String[] args) {
        Deque<String> deque = new ArrayDeque<>();
        deque.offer("b");
        deque.push("a");
        deque.addLast("c");
        System.out.println(deque + " " + deque.peekLast() + deque.pop() + deque.pollLast() + deque.poll() + deque.poll());
        LinkedList<Integer> linked = new LinkedList<>(Arrays.asList(1, 2, 3));
        linked.addFirst(linked.removeLast());
        linked.descendingIterator().forEachRemaining(System.out::println);
        Stack<Character> stack = new Stack<>();
        for (char c : "([{".toCharArray()) stack.push(c);
        System.out.println(stack.pop() + " " + stack.peek() + " " + stack + " " + stack.empty());
        PriorityQueue<Integer> heap = new PriorityQueue<>(Comparator.reverseOrder());
        for (int i = 1; i < 12; i++) heap.add(i * 7 % 12);
        heap.remove(4);
        System.out.println(heap + " " + new PriorityQueue<>(new ArrayList<>(heap)));
        while (!heap.isEmpty()) System.out.print(heap.poll() + " ");
        System.out.println(heap.peek());
    }
}
