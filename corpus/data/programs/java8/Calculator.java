public class Calculator {
    private final String text;
    private int position;

    Calculator(String text) { this.text = text.replace(" ", ""); }

    boolean take(char c) {
        if (position >= text.length() || text.charAt(position) != c) return false;
        position++;
        return true;
    }

    double sum() {
        double value = product();
        while (true) {
            if (take('+')) value += product();
            else if (take('-')) value -= product();
            else return value;
        }
    }

    double product() {
        double value = atom();
        while (true) {
            if (take('*')) value *= atom();
            else if (take('/')) value /= atom();
            else return value;
        }
    }

    double atom() {
        if (take('-')) return -atom();
        if (take('(')) {
            double value = sum();
            take(')');
            return value;
        }
        int start = position;
        while (position < text.length() && "0123456789.".indexOf(text.charAt(position)) >= 0) position++;
        return Double.parseDouble(text.substring(start, position));
    }

    public static void main(String[] args) {
        for (String line : new String[] {"1 + 2 * 3", "-(4.5 - 6) / 7", "1 / 0", "2 + x"}) {
            System.out.println(line + " = " + new Calculator(line).sum());
        }
    }
}
