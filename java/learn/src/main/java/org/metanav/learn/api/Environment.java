package org.metanav.learn.api;

import java.util.List;

/**
 * Your own world, in which many episodes are stepped at once. Each array has an entry or a row for every episode. A
 * trainer calls it from the thread that calls the trainer.
 *
 * @param <T> whatever tells one task from another
 */
public interface Environment<T> {
    /** The action of an episode that is over. Its results are ignored. */
    int OVER = -1;

    /** The numbers in an observation. */
    int observationSize();

    /** How many actions there are, from 1 to 32. They are numbered from 0. */
    int actions();

    /** Any label. The Global Model compares the groups. */
    default int group(T task) {
        return 0;
    }

    /**
     * Starts an episode in each of these tasks, which repeat, and writes its first observation over zeros. A run can be
     * repeated if each episode's randomness comes from its seed alone.
     */
    Episodes start(List<T> tasks, long[] seeds, float[] observations);

    /** Episodes that are under way. */
    interface Episodes extends AutoCloseable {
        /** Takes each action that isn't {@link #OVER}, and writes what follows over zeros. */
        void step(int[] actions, Outcome outcome);

        /**
         * A finished episode's cost: a number that falls as its return rises, and stays above 0 even for the best. A task's
         * income is the mean of these. Only an inequality penalty asks for it.
         */
        default double cost(int episode, double totalReward) {
            throw new IllegalStateException(
                    "the penalty needs each episode's cost: implement Episodes.cost, or use maml()");
        }

        /** Called once, after an exception too. */
        @Override
        default void close() {}
    }

    /**
     * What one step did to each episode.
     *
     * @param terminated whether nothing can follow
     * @param truncated whether it was cut short, so that the value of its new observation counts, as at the horizon
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Outcome(float[] observations, float[] rewards, boolean[] terminated, boolean[] truncated) {}
}
