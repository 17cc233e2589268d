import java.util.*;

public class Life {
    record Cell(int x, int y) {}

    public static void main(String[] args) {
        Set<Cell> alive = new HashSet<>(Arrays.asList(new Cell(1, 0), new Cell(2, 1), new Cell(0, 2), new Cell(1, 2), new Cell(2, 2)));
        for (int generation = 0; generation < 4; generation++) {
            Map<Cell, Integer> neighbours = new HashMap<>();
            for (Cell cell : alive) {
                for (int i = 0; i < 9; i++) {
                    if (i != 4) neighbours.merge(new Cell(cell.x + i % 3 - 1, cell.y + i / 3 - 1), 1, Integer::sum);
                }
            }
            Set<Cell> before = alive;
            neighbours.entrySet().removeIf(e -> e.getValue() != 3 && !(e.getValue() == 2 && before.contains(e.getKey())));
            alive = new HashSet<>(neighbours.keySet());
            System.out.println(neighbours);
        }
        char[][] grid = new char[4][4];
        for (char[] row : grid) Arrays.fill(row, '.');
        alive.forEach(cell -> grid[cell.y][cell.x] = '#');
        for (char[] row : grid) System.out.println(new String(row));
    }
}
