public class FinallyOrder {
    @SuppressWarnings("finally")
    static int overridden() {
        try {
            throw new IllegalStateException();
        } finally {
            return 2;
        }
    }

    static int kept() {
        int value = 1;
        try {
            return value;
        } finally {
            value = 5;
            System.out.println("leaving with " + value);
        }
    }

    public static void main(String[] args) {
        System.out.println(overridden() + " " + kept());
        for (int i = 0; i < 4; i++) {
            try {
                try {
                    if (i == 0) continue;
                    if (i == 1) throw new UnsupportedOperationException("one");
                    if (i == 3) break;
                } finally {
                    System.out.println("inner " + i);
                }
            } catch (IllegalArgumentException | UnsupportedOperationException e) {
                System.out.println(e);
            } finally {
                System.out.println("outer " + i);
            }
        }
    }
}
