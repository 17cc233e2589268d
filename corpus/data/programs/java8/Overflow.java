import java.util.*;

public class Overflow {
    static int depth;

    static int dive() {
        depth++;
        return dive() + 1;
    }

    static long sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }

    @Override public String toString() { return "again " + this; }

    public static void main(String[] args) {
        try {
            dive();
        } catch (StackOverflowError e) {
            System.out.println("overflow " + (depth > 1000));
        }
        System.out.println(sum(2000));
        try {
            System.out.println(new Overflow());
        } catch (StackOverflowError e) {
            System.out.println("overflow in toString");
        }
        List<Object> loop = new ArrayList<>();
        loop.add(loop);
        try {
            System.out.println(loop + " " + loop.hashCode());
        } catch (StackOverflowError e) {
            System.out.println("overflow in hashCode " + loop);
        }
    }
}
