package org.metanav.learn.inequality;

import java.nio.ByteBuffer;
import org.metanav.kernels.InequalityKernels.Kind;
import org.metanav.kernels.ValueCheck;

/** One call's check of its incomes. What it has seen may spare a pass over the gradient. */
final class IncomeCheck {
    /** Within these bounds, no ratio of incomes, logarithm of one or quotient of those leaves the doubles. */
    private static final long LEAST_MODERATE = Double.doubleToLongBits(1e-50);

    private static final long MOST_MODERATE = Double.doubleToLongBits(1e50);

    private final Inequality measure;
    private volatile boolean sawAny;
    private volatile boolean sawExtreme;

    IncomeCheck(Inequality measure) {
        this.measure = measure;
    }

    ValueCheck ofIncomes() {
        return new ValueCheck(measure.isDefinedAtZero() ? "0, or " + Incomes.RANGE : Incomes.RANGE, this::firstWrong);
    }

    private int firstWrong(ByteBuffer piece) {
        sawAny = true;
        if (isModerate(piece)) {
            return -1;
        }
        sawExtreme = true;
        boolean mayBeZero = measure.isDefinedAtZero();
        for (int i = 0, count = piece.limit() / Double.BYTES; i < count; i++) {
            double income = piece.getDouble(i * Double.BYTES);
            if (!Incomes.isInRange(income) && !(mayBeZero && income == 0)) {
                return i;
            }
        }
        return -1;
    }

    /** Positive doubles sort as their bits do, so this needs no branch. */
    private static boolean isModerate(ByteBuffer piece) {
        long signs = 0;
        for (int at = 0, end = piece.limit(); at < end; at += Long.BYTES) {
            long bits = piece.getLong(at);
            signs |= (bits - LEAST_MODERATE) | (MOST_MODERATE - bits);
        }
        return signs >= 0;
    }

    /** Ask once the incomes have passed. Those on a GPU are never seen. */
    ValueCheck ofGradient() {
        boolean takesPowers = measure.kind() == Kind.ENTROPY || measure.kind() == Kind.ATKINSON;
        return !sawAny || sawExtreme || takesPowers ? ValueCheck.FINITE_DOUBLES : ValueCheck.NONE;
    }
}
