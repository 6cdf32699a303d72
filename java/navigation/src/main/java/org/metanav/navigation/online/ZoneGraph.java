package org.metanav.navigation.online;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** HOZ's graph of one type of room, as an agent consults it. */
final class ZoneGraph {
    static final int ZONES = 8;
    static final String NODES = "zones";
    static final String EDGES = "zone_edges";

    private final Zoning.Centre[] zones = new Zoning.Centre[ZONES];
    private final float[][] withNeighbours;
    private final int[][] firstHop = new int[ZONES][ZONES];

    /** Both are [ZONES, ...]: the share of a zone's views that show each type, and of two zones' views that are near. */
    ZoneGraph(float[][] nodes, float[][] edges) {
        withNeighbours = new float[ZONES][nodes[0].length];
        double[][] chance = new double[ZONES][ZONES];
        for (int from = 0; from < ZONES; from++) {
            zones[from] = new Zoning.Centre(nodes[from]);
            for (int to = 0; to < ZONES; to++) {
                chance[from][to] = from == to ? 1 : edges[from][to];
                firstHop[from][to] = to;
                for (int type = 0; type < nodes[to].length; type++) {
                    withNeighbours[from][type] += (float) (chance[from][to] * nodes[to][type]);
                }
            }
        }
        // The best way has the largest product of edges.
        for (int via = 0; via < ZONES; via++) {
            for (int pair = 0; pair < ZONES * ZONES; pair++) {
                int from = pair / ZONES;
                int to = pair % ZONES;
                if (chance[from][via] * chance[via][to] > chance[from][to]) {
                    chance[from][to] = chance[from][via] * chance[via][to];
                    firstHop[from][to] = firstHop[from][via];
                }
            }
        }
    }

    /** One for each type of room that was trained on. */
    static List<ZoneGraph> in(Priors priors, int types) {
        int count = priors.length(EDGES);
        float[] nodes = priors.get(NODES, count, ZONES, types);
        float[] edges = priors.get(EDGES, count, ZONES, ZONES);
        return IntStream.range(0, count)
                .mapToObj(graph -> new ZoneGraph(rows(nodes, graph, types), rows(edges, graph, ZONES)))
                .toList();
    }

    private static float[][] rows(float[] all, int graph, int cols) {
        return IntStream.range(graph * ZONES, (graph + 1) * ZONES)
                .mapToObj(row -> Arrays.copyOfRange(all, row * cols, (row + 1) * cols))
                .toArray(float[][]::new);
    }

    /** From each zone to a view that shows these types. */
    double[] distances(int[] view) {
        return Zoning.distances(zones, view);
    }

    /** The first zone on the way to the one richest in a type, plus its neighbours by their edges. It is not a copy. */
    float[] subGoal(int from, int type) {
        int goal = 0;
        for (int zone = 1; zone < ZONES; zone++) {
            goal = zones[zone].shares[type] > zones[goal].shares[type] ? zone : goal;
        }
        return withNeighbours[firstHop[from][goal]];
    }
}
