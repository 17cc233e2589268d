package typed;

import java.io.IOException;
import java.io.StringReader;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
@interface Seen {
    int[] value() default {};
}

@Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
@interface Unseen {}

interface Greeter {
    static String word() {
        return "hello";
    }

    default String greet() {
        return word();
    }
}

/** Java 8: type annotations on every target, parameter names, and calls to interface methods. */
public class Main<@Seen T extends @Unseen Object & @Seen(1) Comparable<T>>
        extends @Seen Object implements @Unseen Greeter {
    @Seen List<@Unseen ? extends @Seen({2, 3}) String @Seen [] @Unseen []> field;

    class Inner {
        Inner(final int named) {}
    }

    <U> Main(U ignored) {}

    static <V> V same(V value) {
        return value;
    }

    @Override
    public String greet() {
        return Greeter.super.greet() + " " + Greeter.word();
    }

    <@Unseen U extends @Seen CharSequence> @Seen String everywhere(
            @Unseen Main<T> this, final @Seen U text) throws @Seen @Unseen IOException {
        @Seen List<@Unseen String> local = new @Seen ArrayList<@Unseen String>();
        try (@Seen StringReader reader = new StringReader("r")) {
            local.add((@Seen String) (Object) text + (char) reader.read());
        } catch (@Seen IllegalStateException | @Unseen IllegalArgumentException error) {
            return "";
        }
        Supplier<Object> make = @Seen Object::new;
        Function<Object, String> show = @Unseen String::valueOf;
        Function<String, String> same = Main::<@Seen String>same;
        Function<String, Main<T>> wrap = Main<T>::<@Unseen String>new;
        Object made = new <@Seen String>Main<T>("x");
        boolean found = make.get() instanceof @Unseen Greeter || wrap.apply("") == made;
        return Main.<@Seen String>same(same.apply(show.apply(local))) + found;
    }

    public static void main(String[] arguments) throws Exception {
        Main<String> main = new Main<>(0);
        System.out.println(main.greet() + " " + main.everywhere("t"));
        System.out.println(Main.class.getDeclaredField("field").getAnnotatedType().getAnnotations().length);
        System.out.println(Main.class.getMethod("main", String[].class).getParameters()[0].getName());
    }
}
