public class SealedShapes {
    sealed interface Expression permits Literal, Add, Negate {}
    record Literal(int value) implements Expression {}
    record Add(Expression left, Expression right) implements Expression {}
    record Negate(Expression inner) implements Expression {}

    static Expression simplify(Expression expression) {
        return switch (expression) {
            case Add(Literal(int a), Literal(int b)) -> new Literal(a + b);
            case Add(Literal(int zero), var right) when zero == 0 -> simplify(right);
            case Add(var left, var right) -> new Add(simplify(left), simplify(right));
            case Negate(Negate(var inner)) -> simplify(inner);
            case Negate _, Literal _ -> expression;
        };
    }

    public static void main(String[] args) {
        var three = new Add(new Literal(1), new Literal(2));
        System.out.println(simplify(new Add(new Literal(0), new Negate(new Negate(three)))));
        System.out.println(simplify(new Add(new Negate(three), three)));
    }
}
