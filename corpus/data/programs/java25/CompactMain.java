int calls;

int fibonacci(int n) {
    calls++;
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void main() {
    IO.println(fibonacci(10) + " in " + calls + " calls");
}
