import java.util.*;

public class ShortestPaths {
    public static void main(String[] args) {
        int[][] edges = {{0, 1, 7}, {0, 2, 9}, {0, 5, 14}, {1, 2, 10}, {1, 3, 15}, {2, 3, 11}, {2, 5, 2}, {3, 4, 6}, {5, 4, 9}};
        List<List<int[]>> graph = new ArrayList<>();
        for (int i = 0; i < 7; i++) graph.add(new ArrayList<>());
        for (int[] edge : edges) graph.get(edge[0]).add(edge);
        int[] distance = new int[graph.size()];
        Arrays.fill(distance, Integer.MAX_VALUE);
        Queue<int[]> queue = new PriorityQueue<>((a, b) -> a[1] - b[1]);
        queue.offer(new int[] {0, 0});
        while (!queue.isEmpty()) {
            int[] top = queue.poll();
            if (top[1] >= distance[top[0]]) continue;
            distance[top[0]] = top[1];
            for (int[] edge : graph.get(top[0])) queue.offer(new int[] {edge[1], top[1] + edge[2]});
        }
        System.out.println(Arrays.toString(distance));
    }
}
