package org.metanav.learn.layer;

import java.util.List;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;

/** A linear layer on the joined features of several frames. It projects each distinct frame once, for all slots. */
public final class HistoryLinear {
    private final Layout.Matrix matrix;
    private final Layout.Matrix bias;

    public HistoryLinear(Layout layout, String name, int slots, int features, int outputs) {
        Layout.Matrix bySlot = layout.addMatrix(features, (long) slots * outputs);
        int inputs = slots * features;
        matrix = bySlot;
        bias = layout.addMatrix(1, outputs);
        layout.addEntry(
                name + ".weight",
                List.of(outputs, inputs),
                List.of(bySlot),
                Linear.RELU_GAIN / Math.sqrt(inputs),
                i -> bySlot.position(i % features, i % inputs / features * outputs + i / inputs));
        layout.addBias(name, bias, 0, outputs);
    }

    /** {@code history} is int [rows, slots]: the rows of {@code frames} that each output row joins. */
    public Sum apply(Weights weights, Var frames, Tensor history) {
        Graph graph = frames.graph();
        Var projected = graph.sum(new Shape(frames.rows(), matrix.cols()))
                .plusProduct(frames, weights.get(matrix))
                .linear();
        return graph.sum(new Shape(history.rows(), bias.cols()))
                .plusGathered(projected, history)
                .plus(weights.get(bias));
    }
}
