package org.metanav.learn.layer;

import java.util.List;
import org.metanav.kernels.Shape;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;

/**
 * A 1-D convolution that is padded on the left, so that it keeps the length. Each row of its input is a signal, and so
 * is each row of its output, channels last.
 */
public final class Convolution1d {
    /** A signal has {@code length} positions. Its taps lie {@code dilation} apart. */
    public record Size(int length, int inputs, int outputs, int taps, int dilation) {}

    private final Size size;
    private final ColumnMap unfold;
    private final Layout.Matrix matrix;
    private final Layout.Matrix bias;

    /** With {@code channelsFirst}, the input holds one channel after another. */
    public Convolution1d(Layout layout, String name, Size size, boolean channelsFirst) {
        this.size = size;
        int patch = Math.multiplyExact(size.inputs, size.taps);
        unfold = new ColumnMap(size.length * size.inputs, Math.multiplyExact(size.length, patch), 1, col -> {
            int channel = col % patch / size.taps;
            int position = col / patch - (size.taps - 1 - col % size.taps) * size.dilation;
            int source = channelsFirst ? channel * size.length + position : position * size.inputs + channel;
            return position < 0 ? new int[0] : new int[] {source};
        });
        Layout.Matrix byPatch = layout.addMatrix(patch, size.outputs);
        matrix = byPatch;
        bias = layout.addMatrix(1, size.outputs);
        layout.addEntry(
                name + ".weight",
                List.of(size.outputs, size.inputs, size.taps),
                List.of(byPatch),
                1 / Math.sqrt(patch),
                i -> byPatch.position(i % patch, i / patch));
        layout.addBias(name, bias, 0, size.outputs);
    }

    public Var apply(Weights weights, Var signals) {
        Var patches = unfold.apply(signals).linear().splitRows(size.length);
        return signals.graph()
                .sum(new Shape(patches.rows(), size.outputs))
                .plusProduct(patches, weights.get(matrix))
                .plus(weights.get(bias))
                .linear()
                .reshape(new Shape(signals.rows(), size.length * size.outputs));
    }
}
