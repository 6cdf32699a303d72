package org.metanav.kernels;

import static org.metanav.kernels.Checks.is;
import static org.metanav.kernels.Checks.isLike;
import static org.metanav.kernels.Checks.isPerTask;
import static org.metanav.kernels.Checks.require;

import org.jspecify.annotations.Nullable;
import org.metanav.kernels.binding.Native;

/** The fused reductions of one inequality measure. {@code metanav.h} gives their contracts. */
public record InequalityKernels(
        Kind kind, double parameter, @Nullable Groups groups) {
    /** The measures that the kernels know. */
    public enum Kind {
        NONE(Native.MN_EQUAL),
        THEIL(Native.MN_THEIL),
        THEIL_WITHIN(Native.MN_THEIL_WITHIN),
        THEIL_BETWEEN(Native.MN_THEIL_BETWEEN),
        GINI(Native.MN_GINI),
        LOG_VARIANCE(Native.MN_LOG_VARIANCE),
        ENTROPY(Native.MN_ENTROPY),
        ATKINSON(Native.MN_ATKINSON);

        private final int code;

        Kind(int code) {
            this.code = code;
        }

        public boolean needsGroups() {
            return this == THEIL_WITHIN || this == THEIL_BETWEEN;
        }
    }

    /** The group, from 0 to {@code count - 1}, of each income. */
    public record Groups(Tensor labels, int count) {}

    /** A positive ratio floor chooses the objective that divides by the index. */
    public record Penalty(double strength, boolean floorAtZero, double ratioFloor) {}

    public void reduce(
            Tensor incomes,
            @Nullable Tensor direction,
            Tensor index,
            @Nullable Tensor gradient,
            @Nullable Tensor product) {
        boolean fits = fits(incomes)
                && isPerTask(index, Type.DOUBLE, incomes.rows(), 1)
                && isLike(direction, incomes)
                && isLike(gradient, incomes)
                && isLike(product, incomes)
                && (direction == null) == (product == null);
        require(fits, "inequality", this, incomes, direction, index, gradient, product);
        incomes.device()
                .launch(
                        "inequality",
                        call -> Native.mn_inequality(
                                call.handle(),
                                describe(call),
                                call.input(incomes),
                                call.input(direction),
                                call.tensor(index),
                                call.tensor(gradient),
                                call.tensor(product)));
    }

    /** The costs and the groups have one row for each task. */
    public void taskWeights(
            Penalty penalty, Tensor costs, double scale, @Nullable Tensor cotangent, Tensor index, Tensor out) {
        boolean fits = fits(costs)
                && isPerTask(costs, Type.DOUBLE, costs.rows(), 1)
                && is(index, Type.DOUBLE, Rows.shared(1), 1)
                && is(out, Type.FLOAT, costs.rows(), 2)
                && isLike(cotangent, out)
                && (cotangent == null || penalty.ratioFloor <= 0);
        require(fits, "taskWeights", this, penalty, costs, cotangent, index, out);
        costs.device()
                .launch(
                        "taskWeights",
                        call -> Native.mn_task_weights(
                                call.handle(),
                                call.penalty
                                        .measure(describe(call))
                                        .strength(penalty.strength)
                                        .ratio_floor(penalty.ratioFloor)
                                        .floor_at_zero(penalty.floorAtZero ? 1 : 0),
                                call.input(costs),
                                scale,
                                call.input(cotangent),
                                call.tensor(index),
                                call.tensor(out)));
    }

    private boolean fits(Tensor incomes) {
        return is(incomes, Type.DOUBLE, incomes.rows(), 1)
                && (groups == null
                        ? !kind.needsGroups()
                        : groups.count > 0 && is(groups.labels, Type.INT, incomes.rows(), 1));
    }

    private Native.mn_measure describe(Call call) {
        return call.measure
                .groups(call.input(groups == null ? null : groups.labels))
                .group_count(groups == null ? 0 : groups.count)
                .parameter(parameter)
                .kind(kind.code);
    }
}
