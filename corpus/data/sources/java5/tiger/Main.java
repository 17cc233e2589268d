package tiger;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Java 5: signatures, enums, and every kind of annotation value in every place. */
@Main.Everything(
    flag = false, octet = 1, letter = 'L', small = -2, number = 3, big = 1L << 40,
    single = Float.NaN, precise = Double.NEGATIVE_INFINITY, text = "\u00fcber", type = int[].class,
    colour = Main.Colour.GREEN, nested = @Main.Tag({"a", "b"}),
    many = {@Main.Tag({}), @Main.Tag("c")})
@Main.Hidden
public class Main<L extends Comparable<? super L>, LL extends List<L> & Cloneable> {
    enum Colour {
        RED,
        GREEN {
            @Override
            int shade() {
                return 2;
            }
        };

        int shade() {
            return 1;
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String[] value();
    }

    @interface Hidden {
        int[] value() default {1, 2};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Everything {
        boolean flag() default true;
        byte octet() default -1;
        char letter() default '\0';
        short small() default 300;
        int number() default 70000;
        long big() default -1;
        float single() default 0.5f;
        double precise() default 0.1;
        String text() default "";
        Class<?> type() default void.class;
        Colour colour() default Colour.RED;
        Tag nested() default @Tag("default");
        Tag[] many() default {};
    }

    class Node<V> implements Comparable<Node<V>> {
        public int compareTo(Node<V> other) {
            return 0;
        }
    }

    @Tag("field") @Hidden(3) @Deprecated
    Map.Entry<L, ? extends Main<L, LL>.Node<int[]>[]> entry;

    @Everything @Hidden
    static <T, X extends Exception> List<T> listOf(
            @Tag("first") T first, int unused, @Hidden @Tag("rest") T... rest) throws X {
        List<T> all = new ArrayList<T>();
        all.add(first);
        for (T item : rest) {
            all.add(item);
        }
        return all;
    }

    static final Object OUTSIDE_ANY_METHOD = new Object() {};

    public static void main(String[] arguments) {
        Everything found = Main.class.getAnnotation(Everything.class);
        switch (found.colour()) {
            case GREEN:
                System.out.println(found.colour().shade() + " " + found.big() + " " + found.single());
        }
        System.out.println(Main.<String, RuntimeException>listOf("x", 0, found.nested().value()));
        System.out.println(OUTSIDE_ANY_METHOD.getClass().getEnclosingClass());
    }
}
