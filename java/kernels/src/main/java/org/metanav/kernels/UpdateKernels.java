package org.metanav.kernels;

import static org.metanav.kernels.Checks.is;
import static org.metanav.kernels.Checks.isLike;
import static org.metanav.kernels.Checks.require;

import org.jspecify.annotations.Nullable;
import org.metanav.kernels.binding.Native;

/** Advantages, step bounds and Adam. {@code metanav.h} gives their contracts. */
public final class UpdateKernels {
    /** Adam's constants, and the norm to which it clips a gradient. */
    public record AdamSettings(double rate, double decay1, double decay2, double epsilon, double maxNorm) {}

    /** GAE's constants. A positive spread floor has each task's advantages standardised. */
    public record AdvantageSettings(double discount, double traceDecay, double spreadFloor) {}

    private UpdateKernels() {}

    public static void advantages(
            Tensor reward, Tensor values, Tensor ending, AdvantageSettings settings, Tensor advantage, Tensor target) {
        Rows steps = reward.rows();
        boolean fits = is(reward, Type.FLOAT, steps, 1)
                && is(values, Type.FLOAT, steps, 2)
                && is(ending, Type.INT, steps, 1)
                && isLike(advantage, reward)
                && isLike(target, reward);
        require(fits, "advantages", reward, values, ending, advantage, target);
        reward.device()
                .launch(
                        "advantages",
                        call -> Native.mn_advantages(
                                call.handle(),
                                call.input(reward),
                                call.input(values),
                                call.input(ending),
                                settings.discount,
                                settings.traceDecay,
                                settings.spreadFloor,
                                call.tensor(advantage),
                                call.tensor(target)));
    }

    public static void stepBound(Tensor squaredNorm, double limit, @Nullable Tensor cotangent, Tensor out) {
        boolean fits = is(out, Type.FLOAT, out.rows(), 1) && isLike(squaredNorm, out) && isLike(cotangent, out);
        require(fits && limit > 0, "stepBound", squaredNorm, limit, cotangent, out);
        out.device()
                .launch(
                        "stepBound",
                        call -> Native.mn_step_bound(
                                call.handle(),
                                call.input(squaredNorm),
                                limit,
                                call.input(cotangent),
                                call.tensor(out)));
    }

    public static void adam(Tensor weights, Tensor gradient, Tensor moments, Tensor state, AdamSettings settings) {
        boolean fits = is(weights, Type.FLOAT, Rows.shared(1), weights.cols())
                && isLike(gradient, weights)
                && is(moments, Type.FLOAT, Rows.shared(2), weights.cols())
                && is(state, Type.DOUBLE, Rows.shared(1), 2);
        require(fits, "adam", weights, gradient, moments, state);
        weights.device()
                .launch(
                        "adam",
                        call -> Native.mn_adam(
                                call.handle(),
                                call.tensor(weights),
                                call.input(gradient),
                                call.tensor(moments),
                                call.tensor(state),
                                settings.rate,
                                settings.decay1,
                                settings.decay2,
                                settings.epsilon,
                                settings.maxNorm));
    }
}
