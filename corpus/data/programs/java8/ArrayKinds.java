import java.util.Arrays;

public class ArrayKinds {
    public static void main(String[] args) {
        boolean[] flags = {true, false};
        byte[] bytes = {-128, 127};
        char[] chars = {'h', 'i'};
        short[] shorts = {-300, 300};
        float[] floats = {1.5f, 0};
        double[] doubles = new double[2];
        flags[1] = !flags[0];
        bytes[1]++;
        chars[0] -= 32;
        shorts[1] *= 200;
        floats[1] = floats[0] / 4;
        doubles[0] += floats[1];
        System.out.println(Arrays.toString(flags) + Arrays.toString(bytes) + Arrays.toString(chars)
                + Arrays.toString(shorts) + Arrays.toString(floats) + Arrays.toString(doubles));
        System.out.println(chars);
        int[][][] cube = new int[2][3][];
        cube[1][2] = new int[] {4, 5};
        int[][][] copy = cube.clone();
        System.out.println(Arrays.deepToString(copy) + " " + (copy[0] == cube[0]));
        Object any = cube;
        System.out.println((any instanceof Object[]) + " " + (any instanceof int[][]) + " "
                + (any instanceof Cloneable) + " " + any.getClass().getSimpleName());
        int[] run = {1, 2, 3, 4, 5};
        System.arraycopy(run, 0, run, 1, 4);
        System.out.println(Arrays.toString(run));
    }
}
