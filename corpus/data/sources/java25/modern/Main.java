package modern;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/** Java 25: records with every nested attribute, sealed types, and pattern switches. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
    @interface Unit {
        String[] value();
    }

    @Target({ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
    @interface Note {
        Unit about() default @Unit({});
    }

    sealed interface Shape permits Circle, Group, Empty, Corner {}

    record Circle(@Unit("cm") double radius) implements Shape {}

    record Group<T extends Shape>(@Note(about = @Unit({"a", "b"})) List<@Unit("each") T> parts, int depth)
            implements Shape {}

    record Empty() implements Shape {}

    enum Corner implements Shape { SHARP, ROUND }

    static String describe(Shape shape) {
        return switch (shape) {
            case Circle(double radius) when radius > 1 -> "large " + shape;
            case Circle _ -> "small";
            case Group<?> group -> "group of " + group.parts().size();
            case Empty _, Corner _ -> shape.toString();
        };
    }

    /** Qualified enum labels make javac write a dynamic constant, which Pack200 cannot carry. */
    static class Dynamic {
        static int corners(Shape shape) {
            return switch (shape) {
                case Corner.SHARP -> 1;
                case Corner.ROUND -> 2;
                default -> 0;
            };
        }
    }

    public static void main(String[] arguments) {
        System.out.println(describe(new Circle(2)) + ", " + describe(new Group<>(List.of(), 0)));
        System.out.println(describe(new Empty()) + " " + Dynamic.corners(Corner.ROUND));
        System.out.println(Circle.class.getRecordComponents()[0].getAnnotation(Unit.class));
        System.out.println(Shape.class.getPermittedSubclasses().length);
        new Edition().run();
    }
}
