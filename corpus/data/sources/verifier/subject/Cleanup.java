package subject;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/** {@code finally} in its many shapes. For old targets, javac makes each a subroutine. */
public class Cleanup {
    private int state;

    Cleanup(String text) {
        try {
            state = Integer.parseInt(text);
        } finally {
            state++;
        }
    }

    long nested(long seed, String text) throws IOException {
        Reader reader = null;
        try {
            reader = new StringReader(text);
            try {
                if (reader.read() < 0) {
                    return seed;
                }
                seed += reader.read();
            } finally {
                double half = seed / 2.0;
                state = (int) half;
            }
        } catch (IllegalStateException error) {
            return -1;
        } finally {
            try {
                reader.close();
            } catch (IOException ignored) {
                state = 0;
            } finally {
                Object marker = new StringBuffer(text);
                state += marker.hashCode();
            }
        }
        return seed;
    }

    static float looping(int[] values, float sum) {
        for (int i = 0; i < values.length; i++) {
            try {
                if (values[i] == 0) {
                    continue;
                }
                if (values[i] < 0) {
                    break;
                }
                sum += values[i];
            } finally {
                if (sum > 100) {
                    continue;
                }
                values[i] = 0;
            }
        }
        return sum;
    }

    Object locked(Object lock, boolean early) {
        Object result;
        synchronized (lock) {
            try {
                if (early) {
                    return "early";
                }
                result = new Cleanup("1");
            } finally {
                if (state > 9) {
                    throw new IllegalStateException();
                }
            }
        }
        return result;
    }

    static int overriding(int value) {
        try {
            return 10 / value;
        } finally {
            try {
                value--;
            } finally {
                if (value == 3) {
                    return value;
                }
            }
        }
    }
}
