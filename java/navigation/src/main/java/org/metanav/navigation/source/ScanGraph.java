package org.metanav.navigation.source;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.metanav.navigation.room.Viewpoints;
import org.metanav.navigation.source.Connectivity.Node;

/** Some viewpoints of a scan, by their places in its file, and the edges among them. */
final class ScanGraph {
    private final List<Node> nodes;
    private final int[] members;

    /** The members are sorted. */
    ScanGraph(List<Node> nodes, int[] members) {
        this.nodes = nodes;
        this.members = members;
    }

    int size() {
        return members.length;
    }

    List<String> ids() {
        return Arrays.stream(members).mapToObj(member -> nodes.get(member).id()).toList();
    }

    ScanGraph where(Predicate<Node> holds) {
        return new ScanGraph(
                nodes,
                Arrays.stream(members)
                        .filter(member -> holds.test(nodes.get(member)))
                        .toArray());
    }

    /** The connected sets, in the order of their first viewpoints. */
    List<ScanGraph> parts() {
        return Components.of(neighbours()).stream().map(this::subset).toList();
    }

    /** The largest set in which steps forward lead from every viewpoint to every other, and the edges that no heading takes. */
    record Walkable(ScanGraph graph, Viewpoints viewpoints, long lostEdges) {}

    Walkable walkable() {
        int[][] neighbours = neighbours();
        int[][] ahead = new int[size()][];
        long lost = 0;
        for (int i = 0; i < size(); i++) {
            Node from = node(i);
            int[] to = neighbours[i];
            int[] chosen = Forward.choose(
                    Arrays.stream(to).mapToDouble(j -> node(j).x() - from.x()).toArray(),
                    Arrays.stream(to).mapToDouble(j -> node(j).z() - from.z()).toArray());
            ahead[i] = Arrays.stream(chosen)
                    .map(choice -> choice < 0 ? choice : to[choice])
                    .toArray();
            lost += to.length
                    - Arrays.stream(chosen)
                            .filter(choice -> choice >= 0)
                            .distinct()
                            .count();
        }
        int[] kept = Components.largest(Components.of(ahead));
        double[] places = Arrays.stream(kept)
                .mapToObj(i -> new double[] {node(i).x(), node(i).z()})
                .flatMapToDouble(Arrays::stream)
                .toArray();
        int[] moves = Arrays.stream(kept)
                .flatMap(i -> Arrays.stream(ahead[i]))
                .map(to -> Math.max(Viewpoints.BLOCKED, Arrays.binarySearch(kept, to)))
                .toArray();
        return new Walkable(subset(kept), new Viewpoints(Forward.HEADINGS, 1, places, moves), lost);
    }

    private Node node(int index) {
        return nodes.get(members[index]);
    }

    private ScanGraph subset(int[] indices) {
        return new ScanGraph(
                nodes, Arrays.stream(indices).map(index -> members[index]).toArray());
    }

    private int[][] neighbours() {
        return IntStream.range(0, size())
                .mapToObj(from -> node(from).unobstructed().stream()
                        .map(to -> Arrays.binarySearch(members, to))
                        .filter(to -> to >= 0 && to != from)
                        .toArray())
                .toArray(int[][]::new);
    }
}
