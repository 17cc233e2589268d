public class Result {
    public static void main(String[] args) {
        int x = 3;
        int y = x * 2 + 1;
        System.out.println("result: " + y);
    }
}
