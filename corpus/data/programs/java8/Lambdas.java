import java.util.function.*;

public class Lambdas {
    int base = 100;

    IntSupplier counter(long step, double scale) {
        int[] calls = {0};
        return () -> (int) (base + ++calls[0] * step * scale);
    }

    public static void main(String[] args) {
        IntSupplier counter = new Lambdas().counter(3, 1.5);
        System.out.println(counter.getAsInt() + " " + counter.getAsInt());
        Function<Integer, Function<Integer, Integer>> adder = a -> b -> a + b;
        Function<Integer, Integer> twice = n -> n * 2;
        System.out.println(adder.apply(1).andThen(twice).apply(5) + " " + adder.apply(1).compose(twice).apply(5));
        Predicate<String> empty = String::isEmpty;
        System.out.println(empty.negate().and(s -> s.length() < 3).or(Predicate.isEqual("long")).test("long"));
        Consumer<String> print = System.out::println;
        print.andThen(s -> print.accept(s + "!")).accept(Function.<String>identity().apply("hi"));
        BiFunction<Integer, Integer, Integer> times = (a, b) -> a * b;
        System.out.println(times.andThen(twice).apply(3, 4));
        IntUnaryOperator square = n -> n * n;
        IntPredicate even = n -> n % 2 == 0;
        System.out.println(square.andThen(n -> -n).applyAsInt(7) + " " + even.negate().test(3));
        System.out.println(BinaryOperator.<String>maxBy(String::compareTo).apply("a", "b"));
    }
}
