package org.metanav.learn.layer;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.learn.io.HostTensor;

/**
 * Moves weights between a layout's order and PyTorch's, on the device. In PyTorch's order the tensors lie back to back,
 * as {@code parameters_to_vector} has them.
 */
public final class FlatWeights {
    private final Layout layout;
    private final Tensor fromLayout;
    private final Tensor fromFlat;
    private final Tensor flat;

    public FlatWeights(Layout layout, Arena arena) {
        this.layout = layout;
        int[] positions = new int[layout.weightCount()];
        int[] origins = new int[layout.size()];
        Arrays.fill(origins, -1);
        int next = 0;
        for (Layout.Entry entry : layout.entries().values()) {
            for (int i = 0, length = entry.length(); i < length; i++, next++) {
                positions[next] = entry.position().applyAsInt(i);
                origins[positions[next]] = next;
            }
        }
        fromLayout = arena.upload(Rows.shared(positions.length), 1, positions);
        fromFlat = arena.upload(Rows.shared(origins.length), 1, origins);
        flat = arena.floats(fromLayout.rows(), 1);
    }

    /** That of all weights in PyTorch's order. */
    public Shape shape() {
        return flat.shape();
    }

    public void set(Parameters parameters, Tensor values) {
        LinearKernels.select(values, fromFlat, column(parameters));
    }

    /** Valid until the next call. */
    public Tensor flat(Parameters parameters) {
        LinearKernels.select(column(parameters), fromLayout, flat);
        return flat;
    }

    private Tensor column(Parameters parameters) {
        return parameters.buffer().view(0, fromFlat.rows(), 1);
    }

    /** Takes every tensor of the layout, and ignores others. If they are refused, nothing changes. */
    public void set(Parameters parameters, Map<String, HostTensor> tensors) {
        forEachTensor((name, entry, part) -> {
            HostTensor given = tensors.get(name);
            if (given == null) {
                throw new IllegalArgumentException("the weights lack " + name + ": they are " + tensors.keySet());
            }
            if (given.dtype() != HostTensor.Dtype.F32 || !Arrays.equals(given.shape(), entry.shape())) {
                throw new IllegalArgumentException(name + " is " + given.dtype() + " " + Arrays.toString(given.shape())
                        + ", but the network needs F32 " + entry.dimensions());
            }
            part.set(Require.finite(name, given.floats()));
        });
        set(parameters, flat);
    }

    /** Values that aren't finite are an {@link ArithmeticException} about {@code what}. */
    public Map<String, HostTensor> named(Parameters parameters, String what) {
        flat(parameters);
        Map<String, HostTensor> tensors = new LinkedHashMap<>();
        forEachTensor((name, entry, part) -> tensors.put(
                name, HostTensor.of(Require.finiteResult(what + " " + name, part.toFloats()), entry.shape())));
        return tensors;
    }

    private interface Visitor {
        void visit(String name, Layout.Entry entry, Tensor part);
    }

    private void forEachTensor(Visitor visitor) {
        long first = 0;
        for (Map.Entry<String, Layout.Entry> named : layout.entries().entrySet()) {
            int length = named.getValue().length();
            visitor.visit(named.getKey(), named.getValue(), flat.view(first, Rows.shared(length), 1));
            first += length;
        }
    }
}
