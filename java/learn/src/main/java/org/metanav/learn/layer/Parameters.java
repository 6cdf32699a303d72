package org.metanav.learn.layer;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.SafetensorsFile;

/** One number on the device for each of a network's weights: the weights themselves, or their gradient. */
public final class Parameters {
    private static final int FLOATS_PER_READ = 1 << 14;

    private final Layout layout;
    private final Tensor buffer;
    private final List<Tensor> matrices;

    /** All zeros. */
    public Parameters(Layout layout, Arena arena) {
        this(layout, arena.floats(Rows.shared(1), layout.size()).zero());
    }

    /** Over one row of the layout's size. */
    public Parameters(Layout layout, Tensor buffer) {
        this.layout = layout;
        this.buffer = buffer;
        matrices = layout.matrices().stream()
                .map(matrix -> buffer.view(matrix.offset(), Rows.shared(matrix.rows()), matrix.cols()))
                .toList();
    }

    public Layout layout() {
        return layout;
    }

    public Tensor buffer() {
        return buffer;
    }

    /** Views of the buffer, in the layout's order. */
    public List<Tensor> matrices() {
        return matrices;
    }

    /** Draws the initial weights. A seed gives the same ones on every JVM. */
    public Parameters initialise(long seed) {
        buffer.set(layout.initialValues(seed));
        return this;
    }

    /** Reads every tensor of the layout, and ignores the file's others. */
    public static Parameters read(Layout layout, Arena arena, SafetensorsFile file) throws IOException {
        float[] values = valuesIn(file, layout, "");
        return new Parameters(layout, arena.upload(Rows.shared(1), values.length, values));
    }

    /** The same, on the host. */
    public static Map<String, HostTensor> tensorsIn(SafetensorsFile file, Layout layout) throws IOException {
        return layout.named(valuesIn(file, layout, ""));
    }

    /** The same in place, from the tensors whose names have this prefix. If they are refused, nothing changes. */
    public void load(SafetensorsFile file, String prefix) throws IOException {
        buffer.set(valuesIn(file, layout, prefix));
    }

    private static float[] valuesIn(SafetensorsFile file, Layout layout, String prefix) throws IOException {
        // Shapes first, so that a wrong layout never asks for more memory than the file has bytes.
        for (Map.Entry<String, Layout.Entry> named : layout.entries().entrySet()) {
            long[] shape = file.shape(prefix + named.getKey());
            if (!Arrays.equals(shape, named.getValue().shape())) {
                throw new BadFileException(
                        file.path(),
                        prefix + named.getKey() + " has shape " + Arrays.toString(shape) + ", but the network needs "
                                + named.getValue().dimensions());
            }
        }
        float[] values = new float[layout.size()];
        float[] piece = new float[FLOATS_PER_READ];
        for (Map.Entry<String, Layout.Entry> named : layout.entries().entrySet()) {
            String name = prefix + named.getKey();
            for (int i = 0, length = named.getValue().length(); i < length; i++) {
                if (i % piece.length == 0) {
                    file.readFloats(name, i, piece, Math.min(piece.length, length - i));
                }
                float value = piece[i % piece.length];
                if (!Float.isFinite(value)) {
                    throw new BadFileException(file.path(), name + " holds " + value + " at position " + i);
                }
                values[named.getValue().position().applyAsInt(i)] = value;
            }
        }
        return values;
    }

    /** Copies the weights of a single task. */
    public void set(Weights own) {
        if (own.tasks() != 1 || own.matrices().size() != matrices.size()) {
            throw new IllegalArgumentException("these are not one task's weights of this layout");
        }
        for (int i = 0; i < matrices.size(); i++) {
            Tensor matrix = matrices.get(i);
            own.matrices().get(i).writeTo(matrix.over(Rows.each(1, matrix.rows().capacity())));
        }
    }

    /** The tensors, by PyTorch's names and in its order. */
    public Map<String, HostTensor> export() {
        return layout.named(buffer.toFloats());
    }
}
