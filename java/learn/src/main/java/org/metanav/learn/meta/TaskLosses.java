package org.metanav.learn.meta;

import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;

/**
 * Each task's loss on some data.
 *
 * @param terms [tasks, 2]: the term that the inequality penalty weights, and the rest of the loss
 * @param costs positive doubles [tasks, 1]: the incomes that the penalty measures, which move as the first term does
 */
public record TaskLosses(Var terms, Tensor costs) {
    private static final ColumnMap AS_FIRST_TERM = ColumnMap.shifting(1, 2, 0);

    /** The terms of a loss [tasks, 1] that the penalty weights whole. */
    public static Var termsOf(Var losses) {
        return AS_FIRST_TERM.apply(losses).linear();
    }
}
