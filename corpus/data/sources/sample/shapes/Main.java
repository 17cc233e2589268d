package shapes;

import java.util.ArrayList;
import java.util.List;

/** The README's sample: an ordinary small program. */
public class Main {
    interface Shape {
        int area();
    }

    static final class Rectangle implements Shape {
        private final int width;
        private final int height;

        Rectangle(int width, int height) {
            this.width = width;
            this.height = height;
        }

        @Override
        public int area() {
            return width * height;
        }

        @Override
        public String toString() {
            return width + " by " + height + " rectangle";
        }
    }

    static final class Triangle implements Shape {
        private final int base;
        private final int height;

        Triangle(int base, int height) {
            this.base = base;
            this.height = height;
        }

        @Override
        public int area() {
            return base * height / 2;
        }

        @Override
        public String toString() {
            return base + " by " + height + " triangle";
        }
    }

    public static void main(String[] arguments) {
        List<Shape> shapes = new ArrayList<>();
        shapes.add(new Rectangle(3, 2));
        shapes.add(new Triangle(4, 5));
        int total = 0;
        for (Shape shape : shapes) {
            System.out.println(shape + ": " + shape.area());
            total += shape.area();
        }
        System.out.println("total: " + total);
    }
}
