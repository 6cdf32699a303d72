package org.metanav.navigation.train;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * What some tasks' episodes came to in one iteration, before and after the inner steps.
 *
 * @param entropy their share of the batch's mean
 * @param incomes each one's in the outer step, before smoothing
 */
record Tally(long steps, Outcome before, Outcome after, double entropy, List<Double> incomes) implements Serializable {
    /** Sums over episodes: of those that arrived, and of their terms of SPL. */
    record Outcome(double arrivals, double efficiency) implements Serializable {
        Outcome plus(Outcome other) {
            return new Outcome(arrivals + other.arrivals, efficiency + other.efficiency);
        }
    }

    Tally plus(Tally other) {
        return new Tally(
                steps + other.steps,
                before.plus(other.before),
                after.plus(other.after),
                entropy + other.entropy,
                Stream.concat(incomes.stream(), other.incomes.stream()).toList());
    }
}
