public class Resources {
    static class Door implements AutoCloseable {
        final String name;

        Door(String name) {
            this.name = name;
            System.out.println("open " + name);
        }

        @Override public void close() throws java.io.IOException {
            System.out.println("close " + name);
            if (name.equals("back")) throw new java.io.IOException("stuck");
        }
    }

    public static void main(String[] args) {
        try (Door front = new Door("front"); Door back = new Door("back"); Door none = null) {
            throw new IllegalStateException("fire");
        } catch (Exception e) {
            System.out.println(e + " " + java.util.Arrays.toString(e.getSuppressed()));
        }
    }
}
