public class Dispatch {
    abstract static class Animal {
        String tag = "animal";
        abstract String sound();
        Animal self() { return this; }
        private String secret() { return "private of Animal"; }
        @Override public String toString() { return getClass().getSimpleName() + " says " + sound(); }
    }

    static class Dog extends Animal {
        String tag = "dog";
        String sound() { return "woof"; }
        @Override Dog self() { return this; }
        String secret() { return "of Dog"; }
    }

    static class Puppy extends Dog { String sound() { return super.sound() + "ie"; } }

    static String pick(Object o) { return "object"; }
    static String pick(Animal a) { return "animal"; }
    static String pick(long n) { return "long"; }
    static String pick(int... n) { return "varargs " + n.length; }

    public static void main(String[] args) {
        Animal animal = new Puppy();
        System.out.println(animal.self() + " " + animal.tag + " " + ((Dog) animal).tag);
        System.out.println(animal.secret() + ", " + ((Dog) animal).secret());
        System.out.println(pick(animal) + " " + pick("s") + " " + pick(1) + " " + pick(1, 2));
        System.out.println(animal.getClass() + " " + (animal.getClass() == Puppy.class));
    }
}
