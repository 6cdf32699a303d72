package org.metanav.navigation.online;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;

/** Scene priors: three graph layers with a node for each type of object, over how often two types share a frame. */
final class GraphBranch implements Branch {
    static final String ADJACENCY = "adjacency";
    static final String WORDS = "words";

    private final int nodes;
    private final int width;
    private final int outputs;
    private final float[] adjacency;
    private final float[] words;
    private final float[] degrees;
    private final Linear first;
    private final Linear second;
    private final Linear third;
    private final Linear mapping;

    GraphBranch(Layout layout, NetworkSize size, Priors priors) {
        nodes = Detection.types(size);
        width = Math.max(8, size.hidden() / 8);
        outputs = size.visual();
        adjacency = priors.get(ADJACENCY, nodes, nodes);
        float[] ownWords = priors.get(WORDS, nodes, size.word());
        words = new float[ownWords.length];
        degrees = new float[nodes];
        for (int link = 0; link < adjacency.length; link++) {
            degrees[link / nodes] += adjacency[link];
            for (int i = 0; i < size.word(); i++) {
                words[link / nodes * size.word() + i] += adjacency[link] * ownWords[link % nodes * size.word() + i];
            }
        }
        first = new Linear(
                layout,
                List.of(Linear.Part.vector(nodes), Linear.Part.vector(size.word())),
                List.of(new Linear.Head("graph.0", width, Linear.RELU_GAIN)));
        second = new Linear(layout, "graph.1", width, width);
        third = new Linear(layout, "graph.2", width, 1, 1);
        mapping = new Linear(layout, "graph.output", nodes, outputs, 1);
    }

    /** D^-1/2 (C + I) D^-1/2, from the frames C that show each pair of types. D holds the sums of the rows. */
    static float[] normalised(long[][] together) {
        int nodes = together.length;
        double[] sums = Arrays.stream(together)
                .mapToDouble(row -> Arrays.stream(row).sum() + 1.0)
                .toArray();
        float[] matrix = new float[nodes * nodes];
        for (int from = 0; from < nodes; from++) {
            for (int to = 0; to < nodes; to++) {
                matrix[from * nodes + to] =
                        (float) ((together[from][to] + (from == to ? 1 : 0)) / Math.sqrt(sums[from] * sums[to]));
            }
        }
        return matrix;
    }

    @Override
    public Reader reader(int targetClass, float[] word) {
        return (seen, detections, cues) -> {
            float[] scores = new float[nodes];
            detections.forEach(detection -> scores[detection.type] = detection.score());
            cues.add(scores);
        };
    }

    /**
     * Values lie by node, then by step, then by channel, so that one product with the adjacency serves all steps, and one
     * with a layer's weights all nodes. Every node gets the same scores, which the adjacency only scales by its degree.
     */
    @Override
    public Var apply(Weights weights, Timeline timeline, Var frame, Iterator<Var> cues) {
        Graph graph = timeline.graph();
        int steps = timeline.rows().capacity();
        int pairs = Math.multiplyExact(nodes, steps);
        int wide = Math.multiplyExact(steps, width);
        Shape byNode = new Shape(Rows.each(nodes, steps), width);
        Var links = constant(graph, adjacency, nodes);
        Var byWords = first.project(weights, 1, constant(graph, words, nodes))
                .plus(first.bias(weights))
                .linear();
        Var byScores = first.project(weights, 0, cues.next()).linear();
        Var one = graph.sum(byNode)
                .plus(times(constant(graph, degrees, nodes), matrix(byScores, 1, wide))
                        .reshape(byNode))
                .plus(byWords.reshape(new Shape(Rows.each(nodes, 1), width)))
                .relu();
        Var mixed = times(links, matrix(one, nodes, wide));
        Var two = second.apply(weights, matrix(mixed, pairs, width)).relu();
        Var three = times(links, matrix(third.apply(weights, two).linear(), nodes, steps));
        return timeline.remember(
                mapping,
                mapping.apply(weights, transposed(three, timeline.rows())).linear());
    }

    private record Transposition(int rows, int cols) {}

    private static Var transposed(Var matrix, Rows into) {
        int rows = matrix.rows().capacity();
        int cols = matrix.cols();
        Shape column = new Shape(Rows.each(1, rows * cols), 1);
        Tensor index = matrix.graph().constant(new Transposition(rows, cols), arena -> {
            int[] sources = new int[rows * cols];
            for (int col = 0, at = 0; col < cols; col++) {
                for (int row = 0; row < rows; row++) {
                    sources[at++] = row * cols + col;
                }
            }
            return arena.upload(column.rows(), 1, sources);
        });
        return matrix.graph()
                .sum(column)
                .plusGathered(matrix.reshape(column), index)
                .linear()
                .reshape(new Shape(into, rows));
    }

    private static Var matrix(Var values, int rows, int cols) {
        return values.reshape(new Shape(Rows.shared(rows), cols));
    }

    private static Var constant(Graph graph, float[] values, int rows) {
        return graph.leaf(
                graph.constant(values, arena -> arena.upload(Rows.shared(rows), values.length / rows, values)));
    }

    private static Var times(Var rows, Var matrix) {
        return rows.graph()
                .sum(new Shape(rows.rows(), matrix.cols()))
                .plusProduct(rows, matrix)
                .linear();
    }

    @Override
    public int outputs() {
        return outputs;
    }
}
