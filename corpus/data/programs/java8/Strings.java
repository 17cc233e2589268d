import java.util.Arrays;

public class Strings {
    public static void main(String[] args) {
        String text = "  The quick brown fox  ".trim();
        System.out.println(text.length() + " " + text.indexOf("quick") + " " + text.lastIndexOf('o')
                + " " + text.indexOf('o', 13) + " " + text.hashCode());
        System.out.println(text.toUpperCase() + text.substring(4, 9) + text.replace("o", "00").replace('T', 't'));
        System.out.println(text.startsWith("The") + " " + text.endsWith("dog") + " " + text.contains("k b"));
        System.out.println("apple".compareTo("apricot") + " " + "ab".compareTo("abcd") + " "
                + "HeLLo".equalsIgnoreCase("hello") + " " + "a".compareToIgnoreCase("B"));
        System.out.println(Arrays.toString("a,b,,c,,".split(",")) + Arrays.toString(" a  b".split("\\s+"))
                + Arrays.toString("abc".split("")) + Arrays.toString("k=v=w".split("=", 2)));
        System.out.println(String.join("-", text.split(" ")) + " " + "a1b22".replaceAll("([a-z])\\d+", "<$1>")
                + " " + "2024-01".matches("\\d{4}-\\d\\d"));
        String built = new String(new char[] {'f', 'o', 'x'});
        System.out.println((built == "fox") + " " + built.equals("fox") + " " + (built.intern() == "fox"));
        System.out.println(String.valueOf(text.toCharArray(), 4, 5).concat(String.valueOf(1.0f)));
    }
}
