package org.metanav.learn.meta;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One pass over the tasks of a {@link Shard}, up to a stage: an inner step, or after those the outer step. It carries all
 * that the tasks need to know of the others. Each array has two numbers for each task.
 *
 * @param factors of those inner steps that no earlier sweep has brought, in order
 * @param seeds by which the stage's loss terms are differentiated; empty if only its costs are wanted
 * @param last whether the gradient is complete after it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Sweep(int stage, List<float[]> factors, float[] seeds, boolean last) implements Serializable {
    public Sweep {
        factors = List.copyOf(factors);
    }

    /** The same sweep, for some adjacent tasks. */
    public Sweep of(int first, int count) {
        UnaryOperator<float[]> own = pairs -> Arrays.copyOfRange(pairs, 2 * first, 2 * (first + count));
        return new Sweep(stage, factors.stream().map(own).toList(), wantsCosts() ? seeds : own.apply(seeds), last);
    }

    boolean wantsCosts() {
        return seeds.length == 0;
    }
}
