public class Nestmates {
    interface Greeter {
        private String prefix() { return "hello "; }
        default String greet(String name) { return prefix() + name; }
    }

    static class Base {
        private final int size;
        private Base(int size) { this.size = size; }
    }

    static class Checked extends Base implements Greeter {
        Checked(int size) {
            int bounded = Math.min(size, 10);
            super(bounded);
        }
    }

    public static void main(String[] args) {
        Checked checked = new Checked(99);
        System.out.println(checked.greet("size " + ((Base) checked).size));
    }
}
