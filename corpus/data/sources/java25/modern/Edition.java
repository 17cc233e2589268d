package modern;

/** A multi-release jar holds this class twice. */
public class Edition implements Runnable {
    @Override
    public void run() {
        System.out.println("base");
    }
}
