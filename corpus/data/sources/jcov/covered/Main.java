package covered;

/** Compiled with -Xjcov: CharacterRangeTable, SourceID and CompilationID. */
public class Main {
    static int collatz(long value) {
        int steps = 0;
        while (value != 1) {
            value = value % 2 == 0 ? value / 2 : 3 * value + 1;
            steps++;
        }
        return steps;
    }

    public static void main(String[] arguments) {
        System.out.println(collatz(27));
    }
}
