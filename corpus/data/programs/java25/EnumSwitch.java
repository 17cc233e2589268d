public class EnumSwitch {
    sealed interface Card permits Suit, Joker {}
    enum Suit implements Card { CLUBS, HEARTS, SPADES }
    record Joker() implements Card {}

    static int score(Card card) {
        return switch (card) {
            case Suit.CLUBS -> 1;
            case Suit.HEARTS -> 2;
            case Suit suit -> {
                int base = suit.ordinal();
                yield base * 10;
            }
            case Joker _ -> -1;
        };
    }

    public static void main(String[] args) {
        for (Suit suit : Suit.values()) {
            String colour = switch (suit) {
                case HEARTS -> "red";
                case Suit other when other.name().startsWith("C") -> "black club";
                case Suit _ -> "black";
            };
            System.out.println(colour + " " + score(suit));
        }
        System.out.println(score(new Joker()));
    }
}
