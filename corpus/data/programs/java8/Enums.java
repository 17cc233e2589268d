import java.util.*;

public class Enums {
    enum Operation {
        ADD("+") { int apply(int a, int b) { return a + b; } },
        MULTIPLY("*") { int apply(int a, int b) { return a * b; } };

        final String symbol;
        Operation(String symbol) { this.symbol = symbol; }
        abstract int apply(int a, int b);
    }

    enum Size { SMALL, MEDIUM, LARGE }

    public static void main(String[] args) {
        for (Operation op : Operation.values()) {
            System.out.println(op.ordinal() + " " + op + " " + op.symbol + " " + op.apply(6, 7));
        }
        System.out.println(Operation.valueOf("ADD").compareTo(Operation.MULTIPLY));
        Map<Size, Integer> stock = new EnumMap<>(Size.class);
        stock.put(Size.LARGE, 1);
        stock.put(Size.SMALL, 2);
        System.out.println(stock + " " + EnumSet.allOf(Size.class) + EnumSet.of(Size.LARGE, Size.MEDIUM));
        try {
            Size.valueOf("HUGE");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }
}
