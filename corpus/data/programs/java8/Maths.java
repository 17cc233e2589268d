public class Maths {
    public static void main(String[] args) {
        for (double x : new double[] {-2.5, -0.4, 0.49999999999999994, 2.5, 1e19, Double.NaN}) {
            System.out.println(Math.round(x) + " " + Math.round((float) x) + " " + Math.floor(x) + " "
                    + Math.ceil(x) + " " + Math.rint(x) + " " + Math.abs(x) + " " + Math.signum(x)
                    + " " + Math.sqrt(x) + " " + Math.max(x, 0.0) + " " + Math.min(x, -0.0));
        }
        System.out.println(Math.abs(Integer.MIN_VALUE) + " " + Math.floorMod(-7, 3) + " " + Math.floorDiv(-7L, 2L));
        System.out.println(Math.pow(2, 10) + " " + Math.pow(-8, 1.0 / 3) + " " + Math.pow(0, -1) + " "
                + Math.pow(-10, 309) + " " + Math.log(0) + " " + Math.exp(1000) + " " + Math.cbrt(27));
        System.out.printf("%.10f %.10f %.10f %.10f%n", Math.sin(1), Math.atan2(1, -1), Math.log(10), Math.exp(2));
        System.out.println(Math.hypot(3, 4) + " " + Math.toDegrees(Math.PI) + " " + Math.log10(1000));
    }
}
