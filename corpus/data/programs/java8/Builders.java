public class Builders {
    public static void main(String[] args) {
        StringBuilder text = new StringBuilder("start");
        text.append(1).append(2L).append('c').append(1.5f).append(2.5).append(true).append((Object) null);
        text.append(new char[] {'x', 'y'}).insert(0, "[").insert(1, 42).append("abcdef", 1, 3);
        System.out.println(text + " " + text.length() + " " + text.indexOf("true"));
        text.delete(3, 8).deleteCharAt(0).replace(0, 2, "forty-two").setCharAt(0, 'F');
        System.out.println(text.substring(2) + " " + text.charAt(1));
        text.setLength(5);
        System.out.println(text.reverse());
        System.out.println(new StringBuffer().append("buffer").append(7).toString());
        java.util.StringJoiner joiner = new java.util.StringJoiner(", ", "{", "}");
        System.out.println(joiner + " " + joiner.add("a").add("b"));
    }
}
