package org.metanav.navigation.train;

import org.metanav.kernels.Arena;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.Output;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.layer.Parameters;

/** What follows an outer step: the weights decay, as in AdamW, and their running mean moves towards them. */
final class Steadying {
    private final Settings settings;
    private final Tensor latest;
    private final Parameters mean;
    private final Tensor change;
    private final Tensor factor;

    Steadying(Arena arena, Parameters weights, Settings settings) {
        this.settings = settings;
        latest = weights.buffer();
        boolean averages = settings.averaging() > 0;
        mean = averages ? new Parameters(weights.layout(), arena) : weights;
        if (averages) {
            LinearKernels.repeat(latest, null, Output.to(mean.buffer()));
        }
        change = arena.floats(latest.rows(), averages || settings.weightDecay() > 0 ? latest.cols() : 1);
        factor = arena.floats(Rows.shared(1), 1);
    }

    Parameters mean() {
        return mean;
    }

    /** The iteration is counted from 0. The mean's memory grows with it, so no run has to know its length. */
    void follow(long iteration) {
        if (settings.weightDecay() > 0) {
            LinearKernels.repeat(latest, null, Output.to(change));
            add(latest, -settings.weightDecay() * settings.outerRateAt(iteration), change, latest);
        }
        if (settings.averaging() > 0) {
            add(latest, -1, mean.buffer(), change);
            add(mean.buffer(), 1 / (1 + settings.averaging() * iteration), change, mean.buffer());
        }
    }

    /** Writes {@code base + scale * term}. */
    private void add(Tensor base, double scale, Tensor term, Tensor out) {
        LinearKernels.repeat(term, factor.set(new float[] {(float) scale}), new Output(out, base, null, false));
    }
}
