package org.metanav.learn.layer;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.RowFunction;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Rowwise;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;

/** Layers without weights, on each row. Each is one fused kernel, exact to second order. */
public final class Functions {
    private static final double NORM_EPSILON = 1e-5;

    private Functions() {}

    /** Layer norm, without a gain or a bias: the linear layer that follows has both. */
    public static Var layerNorm(Var rows) {
        return apply(RowFunction.NORMALISE, NORM_EPSILON, null, rows);
    }

    /** The softmax of the rows times a positive scale. */
    public static Var softmax(Var rows, double scale) {
        return apply(RowFunction.SOFTMAX, scale, null, rows);
    }

    private record Grid(int side) {}

    /** The mean (column, row) of a square map's cells, weighted by their softmax. */
    public static Var softArgMax(Var maps, int side) {
        Tensor coordinates = maps.graph().constant(new Grid(side), arena -> {
            int cells = Math.multiplyExact(side, side);
            float[] values = new float[2 * cells];
            for (int cell = 0; cell < cells; cell++) {
                int row = cell / side;
                values[cell] = cell % side;
                values[cells + cell] = row;
            }
            return arena.upload(Rows.shared(1), values.length, values);
        });
        return apply(RowFunction.SOFT_ARG_MAX, 1, coordinates, maps);
    }

    public static Var leakyRelu(Var rows, double slope) {
        return apply(RowFunction.LEAKY_RELU, slope, null, rows);
    }

    /** One column: each row's sum of squares. */
    public static Var squaredNorm(Var rows) {
        return apply(RowFunction.SQUARED_NORM, 0, null, rows);
    }

    /** The square root of each value plus a floor, which keeps the derivatives at zero finite. */
    public static Var squareRoot(Var values, double floor) {
        return apply(RowFunction.SQUARE_ROOT, floor, null, values);
    }

    /** One column: the weighted binary cross-entropies of each row. A row of labels holds the targets, then the weights. */
    public static Var crossEntropy(Var logits, Tensor labels) {
        return apply(RowFunction.CROSS_ENTROPY, 0, labels, logits);
    }

    /** One column: the cross-entropy of each row's softmax against probabilities that add up to 1. */
    public static Var softmaxCrossEntropy(Var logits, Tensor probabilities) {
        Graph graph = logits.graph();
        Var ones = graph.sum(new Shape(logits.rows(), 1)).plus(scalar(graph, 1)).linear();
        return Rowwise.apply(RowFunction.POLICY_TERM, 0, probabilities, logits, ones, graph.leaf(logits.value()))
                .get(0);
    }

    private record Filled(Rows rows, float value) {}

    /** A constant that can be added to any sum. */
    public static Var scalar(Graph graph, float value) {
        return filled(graph, Rows.shared(1), value);
    }

    /** One column of a constant. */
    public static Var filled(Graph graph, Rows rows, float value) {
        return graph.leaf(graph.constant(new Filled(rows, value), arena -> {
            float[] values = new float[rows.capacity()];
            Arrays.fill(values, value);
            return arena.upload(rows, 1, values);
        }));
    }

    /** A sum that holds each task's values times a constant. */
    public static Sum scaled(Var values, float factor) {
        Graph graph = values.graph();
        return graph.sum(values.shape())
                .plusScaled(values, filled(graph, Rows.each(values.rows().tasks(), 1), factor));
    }

    /** The product of each pair of values, which are seen as tasks of one value each. */
    public static Var product(Var left, Var right) {
        Shape singly = new Shape(Rows.each(Math.toIntExact(left.shape().elements()), 1), 1);
        return left.graph()
                .sum(singly)
                .plusScaled(left.reshape(singly), right.reshape(singly))
                .linear()
                .reshape(left.shape());
    }

    private static Var apply(RowFunction function, double parameter, @Nullable Tensor given, Var input) {
        return Rowwise.apply(function, parameter, given, input).get(0);
    }
}
