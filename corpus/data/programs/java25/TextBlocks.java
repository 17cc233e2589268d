public class TextBlocks {
    public static void main(String[] args) {
        String page = """
            <p>
              "%s" has %d \
            items\t.
            </p>
            """.formatted("cart", 3);
        System.out.print(page);
        System.out.println("-".repeat(12) + "\u2003 padded ".strip() + "|" + " x ".stripLeading() + "|");
        char tag = '\u0001';
        System.out.println(("a\u0001" + args.length + "\u0002b" + tag).length());
    }
}
