package org.metanav.kernels;

import static org.metanav.kernels.Checks.require;

import java.util.List;
import org.metanav.kernels.binding.Native;

/** Each task's matrix as a sum of {@code keys^T * values}, which one kernel multiplies by without forming it. */
public final class LowRank {
    /** Both have the same rows. */
    public record Part(Tensor keys, Tensor values) {}

    private static final int FIELDS = 4;

    private final List<Part> parts;
    private final Tensor table;

    /** It lives as long as the arena's tensors, and the parts', do. */
    public LowRank(Arena arena, List<Part> parts) {
        require(!parts.isEmpty(), "a low-rank matrix", parts);
        this.parts = List.copyOf(parts);
        Part first = parts.get(0);
        long[] fields = new long[FIELDS * parts.size()];
        Device device = arena.device();
        synchronized (device) {
            int at = 0;
            for (Part part : this.parts) {
                Rows rows = part.keys.rows();
                boolean fits = !rows.isShared()
                        && rows.tasks() == first.keys.rows().tasks()
                        && Checks.is(part.keys, Type.FLOAT, rows, first.keys.cols())
                        && Checks.is(part.values, Type.FLOAT, rows, first.values.cols());
                require(fits, "a low-rank matrix", first, part);
                Tensor offsets = rows.offsets();
                fields[at++] = part.keys.liveAddress(device);
                fields[at++] = part.values.liveAddress(device);
                fields[at++] = offsets == null ? 0 : offsets.liveAddress(device);
                fields[at++] = rows.longest();
            }
        }
        table = arena.upload(Rows.shared(parts.size()), FIELDS, fields);
    }

    /** Writes {@code left} times the matrix. */
    public void multiply(Tensor left, Output output) {
        Part first = parts.get(0);
        boolean fits = left.rows().tasks() == first.keys.rows().tasks()
                && Checks.is(left, Type.FLOAT, output.out().rows(), first.keys.cols())
                && output.out().cols() == first.values.cols();
        require(fits && output.isValid(first.values.cols()), "lowRank", left, first, output);
        left.device().launch("low rank", () -> flops(left), call -> {
            declareParts(call);
            return Native.mn_low_rank(call.handle(), call.input(left), call.input(table), call.output(output));
        });
    }

    /** The kernel finds the parts through addresses that no argument shows. */
    private void declareParts(Call call) {
        for (Part part : parts) {
            call.declare(part.keys, false);
            call.declare(part.values, false);
            Tensor offsets = part.keys.rows().offsets();
            if (offsets != null) {
                call.declare(offsets, false);
            }
        }
    }

    private double flops(Tensor left) {
        int[] rows = left.rows().counts();
        double flops = 0;
        for (Part part : parts) {
            int[] met = part.keys.rows().counts();
            for (int task = 0; task < rows.length; task++) {
                flops += 2.0 * rows[task] * met[task] * (part.keys.cols() + part.values.cols());
            }
        }
        return flops;
    }
}
