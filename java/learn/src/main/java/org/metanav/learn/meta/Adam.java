package org.metanav.learn.meta;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.UpdateKernels;
import org.metanav.kernels.UpdateKernels.AdamSettings;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Parameters;

/** Adam, on a gradient clipped to a norm. A gradient that isn't finite is skipped. */
public final class Adam {
    private static final double MEAN_DECAY = 0.9;
    private static final double SQUARE_DECAY = 0.999;
    private static final double EPSILON = 1e-8;
    private static final List<String> MOMENTS = List.of("adam.exp_avg.", "adam.exp_avg_sq.");
    private static final String STEPS = "adam.step";

    private final Parameters weights;
    private final Tensor moments;
    private final Tensor state;
    private final double maxNorm;

    public Adam(Arena arena, Parameters weights, double maxNorm) {
        if (!(maxNorm > 0)) {
            throw new IllegalArgumentException("the gradient's bound must be positive, not " + maxNorm);
        }
        this.weights = weights;
        this.maxNorm = maxNorm;
        moments = arena.floats(Rows.shared(2), weights.buffer().cols()).zero();
        state = arena.allocate(Type.DOUBLE, Rows.shared(1), 2).zero();
    }

    /** Both moments of every weight, under its name with a prefix, and the number of steps taken. */
    public Map<String, HostTensor> export() {
        Map<String, HostTensor> tensors = new LinkedHashMap<>();
        for (String prefix : MOMENTS) {
            moment(prefix).export().forEach((name, tensor) -> tensors.put(prefix + name, tensor));
        }
        tensors.put(STEPS, HostTensor.of(new long[] {(long) state.toDoubles()[0]}, 1));
        return tensors;
    }

    /** Takes what {@link #export} gave. */
    public void restore(SafetensorsFile file) throws IOException {
        long[] steps = file.longs(STEPS);
        if (steps.length != 1 || steps[0] < 0) {
            throw new BadFileException(file.path(), STEPS + " must be one number, 0 or more");
        }
        for (String prefix : MOMENTS) {
            moment(prefix).load(file, prefix);
        }
        for (float square : moment(MOMENTS.get(1)).buffer().toFloats()) {
            if (square < 0) {
                throw new BadFileException(file.path(), MOMENTS.get(1) + "* holds the negative square " + square);
            }
        }
        state.set(new double[] {(double) steps[0], 0});
    }

    private Parameters moment(String prefix) {
        int size = moments.cols();
        return new Parameters(
                weights.layout(), moments.view((long) MOMENTS.indexOf(prefix) * size, Rows.shared(1), size));
    }

    /** Returns the gradient's norm before clipping. */
    public double step(Parameters gradient, double rate) {
        if (!(rate >= 0 && rate <= Float.MAX_VALUE)) {
            throw new IllegalArgumentException("the rate must be a finite number, 0 or more, not " + rate);
        }
        AdamSettings settings = new AdamSettings(rate, MEAN_DECAY, SQUARE_DECAY, EPSILON, maxNorm);
        return state.device().phase("adam", () -> {
            UpdateKernels.adam(weights.buffer(), gradient.buffer(), moments, state, settings);
            return state.toDoubles()[1];
        });
    }
}
