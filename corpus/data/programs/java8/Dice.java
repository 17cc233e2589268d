import java.util.*;

public class Dice {
    public static void main(String[] args) {
        Random random = new Random(42);
        int[] counts = new int[6];
        for (int i = 0; i < 120; i++) counts[random.nextInt(6)]++;
        System.out.println(Arrays.toString(counts));
        System.out.println(random.nextInt() + " " + random.nextInt(64) + " " + random.nextLong() + " "
                + random.nextDouble() + " " + random.nextFloat() + " " + random.nextBoolean());
        System.out.printf("%.9f %.9f%n", random.nextGaussian(), random.nextGaussian());
        List<Integer> deck = new ArrayList<>();
        for (int i = 0; i < 10; i++) deck.add(i);
        Collections.shuffle(deck, new Random(7));
        System.out.println(deck);
    }
}
