package org.metanav.kernels;

import static org.metanav.kernels.Checks.is;
import static org.metanav.kernels.Checks.isLike;
import static org.metanav.kernels.Checks.isPerTask;
import static org.metanav.kernels.Checks.require;

import org.metanav.kernels.binding.Native;

/** The fused actor-critic loss of some steps, to second order. {@code metanav.h} gives the contracts. */
public record LossKernels(Steps steps, Score score, double valueWeight, double entropyWeight) {
    public static final int MAX_ACTIONS = Native.MN_MAX_ACTIONS;

    /** What the advantage multiplies. All three have the same gradient, and differ in their Hessian. */
    public enum Score {
        SURROGATE(Native.MN_SURROGATE),
        LVC(Native.MN_LVC),
        DICE(Native.MN_DICE);

        private final int code;

        Score(int code) {
            this.code = code;
        }
    }

    /** One row for each step, by task and in order of time: its action, advantage, value target and {@link Ending}. */
    public record Steps(Tensor action, Tensor advantage, Tensor target, Tensor ending) {
        public Steps {
            boolean fits = !action.rows().isShared()
                    && is(action, Type.INT, action.rows(), 1)
                    && is(advantage, Type.FLOAT, action.rows(), 1)
                    && isLike(target, advantage)
                    && isLike(ending, action);
            require(fits, "a loss", action, advantage, target, ending);
        }
    }

    public void terms(Tensor heads, Tensor terms, Tensor entropy) {
        require(
                fits(heads, terms) && isPerTask(entropy, Type.FLOAT, heads.rows(), 1),
                "loss",
                heads,
                steps,
                terms,
                entropy);
        heads.device()
                .launch(
                        "loss",
                        call -> Native.mn_loss_terms(
                                call.handle(), describe(call, heads), call.tensor(terms), call.tensor(entropy)));
    }

    public void gradient(Tensor heads, Tensor weights, Tensor gradient) {
        require(fits(heads, weights) && isLike(gradient, heads), "lossGradient", heads, steps, weights, gradient);
        heads.device()
                .launch(
                        "lossGradient",
                        call -> Native.mn_loss_gradient(
                                call.handle(), describe(call, heads), call.input(weights), call.tensor(gradient)));
    }

    public void curvature(Tensor heads, Tensor weights, Tensor direction, Tensor byHeads, Tensor byWeights) {
        boolean fits = fits(heads, weights)
                && isLike(direction, heads)
                && isLike(byHeads, heads)
                && isLike(byWeights, weights);
        require(fits, "lossCurvature", heads, steps, weights, direction, byHeads, byWeights);
        heads.device()
                .launch(
                        "lossCurvature",
                        call -> Native.mn_loss_curvature(
                                call.handle(),
                                describe(call, heads),
                                call.input(weights),
                                call.input(direction),
                                call.tensor(byHeads),
                                call.tensor(byWeights)));
    }

    private boolean fits(Tensor heads, Tensor pairs) {
        return is(heads, Type.FLOAT, steps.action.rows(), heads.cols())
                && heads.cols() >= 2
                && heads.cols() <= MAX_ACTIONS + 1
                && isPerTask(pairs, Type.FLOAT, heads.rows(), 2);
    }

    private Native.mn_loss describe(Call call, Tensor heads) {
        return call.loss
                .heads(call.input(heads))
                .action(call.input(steps.action))
                .advantage(call.input(steps.advantage))
                .target(call.input(steps.target))
                .ending(call.input(steps.ending))
                .value_weight(valueWeight)
                .entropy_weight(entropyWeight)
                .estimator(score.code);
    }
}
