import java.util.List;

public class PatternSwitch {
    static String describe(Object value) {
        return switch (value) {
            case null -> "nothing";
            case Integer n when n > 9 -> "large " + n;
            case Integer n -> "small " + n;
            case String s -> switch (s) {
                case "yes", "no" -> "answer";
                case String other when other.isBlank() -> "blank";
                default -> "text of " + s.length();
            };
            case Character c -> switch (c) {
                case 'a' -> "first";
                case Character other -> "letter " + other;
            };
            case int[] array -> "ints " + array.length;
            case List<?> list -> "list " + list;
            default -> value.getClass().getName();
        };
    }

    public static void main(String[] args) {
        for (Object value : new Object[] {null, 10, 3, "no", " ", "words", 'a', 'b', new int[2], List.of(1), 2.5}) {
            System.out.println(describe(value) + (value instanceof Number n ? " " + n.longValue() : ""));
        }
    }
}
