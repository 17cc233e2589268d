public class Monitors implements Cloneable {
    private int balance;

    synchronized void deposit(int amount) {
        synchronized (this) {
            if (amount < 0) throw new IllegalArgumentException("negative");
            balance += amount;
        }
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        Monitors account = new Monitors();
        for (int amount : new int[] {5, -1, 7}) {
            try {
                synchronized (Monitors.class) {
                    account.deposit(amount);
                }
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
        Monitors copy = (Monitors) account.clone();
        copy.deposit(1);
        System.out.println(account.balance + " " + copy.balance + " " + (copy != account));
    }
}
