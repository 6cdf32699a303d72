package org.metanav.learn.api;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.metanav.kernels.Device;
import org.metanav.learn.host.Handle;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.meta.DivisibleBatch;
import org.metanav.learn.meta.InnerLoop;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.meta.Reptile;
import org.metanav.learn.meta.TaskBatch;
import org.metanav.learn.meta.TaskLosses;

/** How a network meta-learns. The layout is the network's, followed by any learned rates. */
record Method(
        NeuralNetwork network,
        Layout layout,
        Objective objective,
        InnerLoop innerLoop,
        boolean reptile,
        BlockBudget budget) {
    /** One block's losses, with each task's own weights. The stages are the inner steps, and then the query. */
    interface Stages {
        TaskLosses at(Weights weights, int stage);
    }

    /** The stages of some adjacent tasks, for one graph. They give the same data whenever they are asked for. */
    interface Blocks {
        Stages of(int first, int count);
    }

    /** Without a penalty nobody reads the costs. */
    boolean readsCosts() {
        return !objective.measure().equals(Inequality.none());
    }

    /** The same for one stage. */
    boolean readsCostsAt(int stage) {
        return stage == innerLoop.steps() ? readsCosts() : objective.splitsByGroup();
    }

    MetaGradient metaGradient(Device device, Handle owner) {
        MetaGradient metaGradient = new MetaGradient(device, objective, innerLoop, budget);
        owner.onClose(metaGradient::close);
        return metaGradient;
    }

    /** For one meta-gradient, where no task has more than about this many activations. */
    TaskBatch batch(Parameters initial, int[] groups, long activationsPerTask, Blocks blocks) {
        requireGroups(groups);
        return new Batch(this, initial, groups, activationsPerTask, blocks, 0, blocks.of(0, groups.length));
    }

    void requireGroups(int[] groups) {
        if (objective.splitsByGroup() && Arrays.stream(groups).allMatch(group -> group == groups[0])) {
            throw new IllegalArgumentException("the Global Model compares groups, and a batch here holds only one");
        }
    }

    static double[] unitCosts(int tasks) {
        return DoubleStream.generate(() -> 1).limit(tasks).toArray();
    }

    static double checkedCost(String what, double cost) {
        return Require.between(what, cost, Incomes.LEAST, Incomes.MOST);
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Batch(
            Method method,
            Parameters initial,
            int[] groups,
            long activationsPerTask,
            Blocks blocks,
            int first,
            Stages stages)
            implements DivisibleBatch {
        @Override
        public TaskBatch block(int from, int count) {
            int[] own = Arrays.copyOfRange(groups, from, from + count);
            return new Batch(
                    method, initial, own, activationsPerTask, blocks, first + from, blocks.of(first + from, count));
        }

        @Override
        public TaskLosses support(Weights weights, int step) {
            return stages.at(weights, step);
        }

        @Override
        public TaskLosses query(Weights weights) {
            TaskLosses query = stages.at(weights, method.innerLoop.steps());
            return method.reptile ? Reptile.inPlaceOf(query, initial, weights) : query;
        }
    }
}
