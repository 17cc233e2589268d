import java.util.*;

/** Random numbers, printed, parsed and formatted. An argument sets the number of rounds. */
public class RandomNumbers {
    public static void main(String[] args) {
        Random random = new Random(2);
        String[] flags = {"", "+", "012", "-9", "(", " 7"};
        for (int round = args.length > 0 ? Integer.parseInt(args[0]) : 20; round > 0; round--) {
            long whole = random.nextLong() >> random.nextInt(64);
            double any = Double.longBitsToDouble(random.nextLong() & -1L << random.nextInt(2) * 52);
            float single = Float.intBitsToFloat(random.nextInt() & -1 << random.nextInt(2) * 23);
            double usual = random.nextInt(-20000, 20000) / Math.pow(10, random.nextInt(8));
            System.out.println(any + " " + single + " " + Float.parseFloat("" + any) + " " + Math.round(usual)
                    + " " + Long.toString(whole, random.nextInt(2, 37)) + " " + Long.reverseBytes(whole)
                    + " " + Integer.rotateRight((int) whole, round) + " " + Long.valueOf(whole).floatValue());
            String flag = "%" + flags[random.nextInt(flags.length)], precision = "." + random.nextInt(9);
            System.out.println(String.format(flag + "d " + flag + precision + "f " + flag + precision + "e "
                    + flag + precision + "g " + flag + "g %,f", whole, usual, any, usual, single, usual * 1e4));
        }
    }
}
