import java.util.*;
import java.util.function.*;

public class MethodReferences {
    static long widen(long n) { return n << 32; }

    public static void main(String[] args) {
        Supplier<List<String>> maker = ArrayList::new;
        Function<String, StringBuilder> builder = StringBuilder::new;
        IntFunction<int[]> arrays = int[]::new;
        Function<String, Integer> parse = Integer::parseInt;
        ToIntFunction<String> length = String::length;
        BinaryOperator<Integer> sum = Integer::sum;
        Function<Integer, Long> wide = MethodReferences::widen;
        DoubleUnaryOperator root = Math::sqrt;
        Supplier<String> bound = "shout"::toUpperCase;
        BiFunction<String, Integer, Character> charAt = String::charAt;
        List<String> list = maker.get();
        Consumer<String> add = list::add;
        add.accept(builder.apply("abc").reverse().toString());
        System.out.println(list + " " + arrays.apply(3).length + " " + sum.apply(parse.apply("40"), 2));
        System.out.println(length.applyAsInt(bound.get()) + " " + wide.apply(1) + " "
                + root.applyAsDouble(2) + " " + charAt.apply("xyz", 1));
    }
}
