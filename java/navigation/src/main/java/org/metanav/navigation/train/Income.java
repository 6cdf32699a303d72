package org.metanav.navigation.train;

import java.util.Objects;

/**
 * What UMAML's penalty compares between tasks. Whatever its value, it has the derivatives of the task's policy term.
 *
 * @param smoothing from 0 to 0.999: the share of an income that is its room type's running mean, and the share of that
 *     mean that outlasts an iteration
 */
public record Income(Kind kind, double smoothing) {
    public static final Income PAPER = new Income(Kind.COST, 0);

    /** Before smoothing. */
    public enum Kind {
        /** 1 minus the mean return. */
        COST,
        /** The return that is lost against the shortest path, and one step more, which keeps it positive. */
        EXCESS
    }

    public Income {
        Objects.requireNonNull(kind, "income");
        Settings.requireWithin("the smoothing", smoothing, 0, 0.999);
    }

    /** Each task's, from every agent's return. */
    double[] measured(EpisodePlan plan, double[] returns) {
        double[] incomes = new double[plan.tasks().size()];
        for (int agent = 0; agent < returns.length; agent++) {
            double best = kind == Kind.COST
                    ? 1
                    : Rewards.of(true, plan.taskOf(agent).shortest(plan.startOf(agent)) - 1, plan.horizon());
            incomes[agent / plan.episodes()] += Math.max(-Rewards.STEP, best - returns[agent]) / plan.episodes();
        }
        return incomes;
    }

    /** A running mean of 0 has seen no income yet. */
    double smoothed(double measured, double runningMean) {
        return runningMean == 0 ? measured : smoothing * runningMean + (1 - smoothing) * measured;
    }
}
