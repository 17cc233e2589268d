import java.util.Arrays;

public class Characters {
    public static void main(String[] args) {
        for (char c : "aZ7 _\u00e9\u00df\u0416\u0663".toCharArray()) {
            System.out.println(c + " " + Character.isLetter(c) + " " + Character.isDigit(c) + " "
                    + Character.isUpperCase(c) + " " + Character.isWhitespace(c) + " "
                    + Character.toUpperCase(c) + Character.toLowerCase(c) + " " + Character.digit(c, 16));
        }
        String face = "a\ud83d\ude00\u0000z";
        System.out.println(face.length() + " " + face.codePointAt(1) + " " + face.codePointCount(0, 5));
        System.out.println(new StringBuilder(face.replace("\0", "")).reverse() + " " + face.charAt(1));
        byte[] bytes = face.getBytes(java.nio.charset.StandardCharsets.UTF_8);
        System.out.println(Arrays.toString(bytes) + new String(bytes).equals(face));
        System.out.println("stra\u00dfe".toUpperCase() + " " + Character.getNumericValue('8')
                + Character.forDigit(11, 16));
    }
}
