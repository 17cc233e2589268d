public class InitOrder {
    static int log(String text) {
        System.out.println(text);
        return text.length();
    }

    interface Plain { int P = log("plain interface"); }

    interface WithDefault {
        int D = log("interface with a default");
        default void touch() {}
    }

    static class Base {
        static int shared = log("Base static");
        int field = log("Base field");
        Base() { describe(); }
        void describe() {}
    }

    static class Derived extends Base implements Plain, WithDefault {
        static final int CONSTANT = 5;
        static { log("Derived static"); }
        int size = 9;
        { log("Derived block"); }
        @Override void describe() { log("size " + size); }
    }

    static class Broken { static int value = 1 / (log("Broken") - 6); }

    public static void main(String[] args) {
        log("constant " + Derived.CONSTANT + " " + new Derived[1].length);
        log("shared " + Derived.shared);
        new Derived().describe();
        log("p " + Derived.P);
        for (int i = 0; i < 2; i++) {
            try {
                log("value " + Broken.value);
            } catch (ExceptionInInitializerError e) {
                log("failed: " + e.getCause());
            } catch (NoClassDefFoundError e) {
                log(e.getMessage());
            }
        }
    }
}
