public class DefaultMethods {
    interface Named {
        default String name() { return "named"; }
        static String kind() { return "static"; }
    }

    interface Left extends Named { default String name() { return "left of " + Named.super.name(); } }

    interface Right extends Named {}

    interface Other { default String name() { return "other"; } }

    static class Diamond implements Right, Left {}

    static class Chooser implements Left, Other {
        public String name() { return Left.super.name() + " and " + Other.super.name(); }
    }

    static class Parent { public String name() { return "class wins"; } }

    static class Child extends Parent implements Left {}

    public static void main(String[] args) {
        for (Named each : new Named[] {new Diamond(), new Chooser(), new Child(), new Right() {}}) {
            System.out.println(each.name());
        }
        System.out.println(Named.kind());
    }
}
