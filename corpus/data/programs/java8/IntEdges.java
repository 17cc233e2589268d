public class IntEdges {
    public static void main(String[] args) {
        int[] values = {0, 1, -1, 7, -7, 33, 40000, Integer.MAX_VALUE, Integer.MIN_VALUE};
        for (int a : values) {
            for (int b : new int[] {-1, 2, 33, Integer.MIN_VALUE}) {
                System.out.println((a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b
                        + " " + (a << b) + " " + (a >> b) + " " + (a >>> b)
                        + " " + (a & b) + " " + (a | b) + " " + (a ^ b));
            }
            System.out.println(-a + " " + ~a + " " + (byte) a + " " + (short) a + " " + (int) (char) a);
        }
        int counter = Integer.MAX_VALUE;
        counter++;
        counter += 1000;
        System.out.println(counter);
    }
}
