package org.metanav.learn.meta;

/**
 * Adjacent tasks of one meta-gradient, wherever they are computed. The same sweeps in the same order give the same bits,
 * so a shard that is lost can be made again. Shards that lie side by side are one: join their answers.
 */
@FunctionalInterface
public interface Shard {
    /**
     * Answers with each task's cost, if the sweep has no seeds. Otherwise it adds to the shard's gradient and, unless the
     * sweep is the last, answers with the derivatives by each task's two factors of the step before.
     */
    double[] sweep(Sweep sweep);
}
