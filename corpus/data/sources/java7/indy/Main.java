package indy;

import java.io.Serializable;
import java.util.concurrent.Callable;

/** Call sites that a version 51 class may hold. javac 8 compiles it, and the version is lowered. */
public class Main {
    interface Step {
        long apply(long value);
    }

    private static long square(long value) {
        return value * value;
    }

    public static void main(String[] arguments) throws Exception {
        long offset = arguments.length + 3;
        Step add = value -> value + offset;
        Step square = Main::square;
        Callable<StringBuilder> make = StringBuilder::new;
        Callable<String> kept = (Callable<String> & Serializable) " "::toString;
        Callable<Integer> length = ((CharSequence) "four")::length;
        StringBuilder text = make.call().append(square.apply(add.apply(4)));
        System.out.println(text.append(kept.call()).append(length.call()));
    }
}
