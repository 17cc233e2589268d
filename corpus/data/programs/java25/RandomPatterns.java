import java.util.*;
import java.util.regex.*;

/** Random regular expressions on random texts. An argument sets the number of rounds. */
public class RandomPatterns {
    static final Random random = new Random(3);

    static String pick(String... choices) { return choices[random.nextInt(choices.length)]; }

    static String pattern(int depth) {
        String text = "";
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            if (random.nextInt(8) == 0) text += pick("^", "$", "\\b", "(?=a)", "(?!b)", "(?<=a)");
            text += depth > 0 && random.nextInt(4) == 0
                    ? pick("(", "(?:") + pattern(depth - 1) + pick("", "|" + pattern(0)) + ")"
                    : pick("a", "b", ".", "\\d", "\\s", "\\W", "[ab]", "[^a ]", "[A-b1]", "\\.", "\\p{Alpha}");
            text += pick("", "", "", "*", "+", "?", "*?", "+?", "++", "{2}", "{1,2}");
        }
        return text;
    }

    public static void main(String[] args) {
        for (int round = args.length > 0 ? Integer.parseInt(args[0]) : 30; round > 0; round--) {
            String regex = pick("", "", "(?i)") + pattern(1), text = "";
            for (int count = random.nextInt(9); count > 0; count--) text += pick("a", "a", "b", "B", " ", "1", ".");
            System.out.print(regex + " on '" + text + "': " + text.matches(regex) + " "
                    + text.replaceAll(regex, "<$0>") + " " + Arrays.toString(text.split(regex, random.nextInt(4) - 1)));
            Matcher matcher = Pattern.compile(regex).matcher(text);
            System.out.println(matcher.find() ? " " + matcher.start() + " " + matcher.group(matcher.groupCount()) : "");
        }
    }
}
