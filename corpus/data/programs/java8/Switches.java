public class Switches {
    enum Day { MON, TUE, SAT, SUN }

    static String dense(int n) {
        String text = "";
        switch (n) {
            case -1: text += "minus ";
            case 0: text += "zero"; break;
            case 1: case 2: text = "few"; break;
            case 4: return "four";
            default: text = "many";
        }
        return text;
    }

    static int sparse(int n) {
        switch (n) {
            case Integer.MIN_VALUE: return 1;
            case 1000: return 2;
            case Integer.MAX_VALUE: return 3;
            default: return 0;
        }
    }

    static int word(String text) {
        switch (text) {
            case "Aa": return 1; // these two have the same hash code
            case "BB": return 2;
            case "": return 3;
            default: return -1;
        }
    }

    public static void main(String[] args) {
        for (int n = -2; n < 6; n++) System.out.println(dense(n));
        System.out.println(sparse(1 << 31) + " " + sparse(1000) + " " + sparse(-1 >>> 1) + " " + sparse(5));
        System.out.println(word("Aa") + " " + word("BB") + " " + word("") + " " + word("C#"));
        for (Day day : Day.values()) {
            switch (day) {
                case SAT: case SUN: System.out.println(day + " rest"); break;
                default: System.out.println(day + " work");
            }
        }
    }
}
