public class Queens {
    static int place(int[] columns, int row) {
        if (row == columns.length) return 1;
        int solutions = 0;
        next:
        for (int column = 0; column < columns.length; column++) {
            for (int above = 0; above < row; above++) {
                int gap = columns[above] - column;
                if (gap == 0 || Math.abs(gap) == row - above) continue next;
            }
            columns[row] = column;
            solutions += place(columns, row + 1);
        }
        return solutions;
    }

    public static void main(String[] args) {
        for (int size = 1; size <= 5; size++) System.out.println(size + ": " + place(new int[size], 0));
    }
}
