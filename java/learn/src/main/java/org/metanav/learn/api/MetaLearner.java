package org.metanav.learn.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.host.Handle;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.FlatWeights;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.learn.meta.TaskBatch;
import org.metanav.learn.meta.TaskLosses;

/**
 * Meta-gradients of supervised tasks, for your own optimiser. It keeps no weights between calls. Any thread may call it,
 * and calls run one at a time. A result that isn't finite is an {@link ArithmeticException}, and is never returned.
 */
public final class MetaLearner implements AutoCloseable {
    /** A loss of 0 counts as this cost, since most measures have no gradient at 0. */
    private static final double LEAST_COST = 1e-30;

    /**
     * One meta-gradient.
     *
     * @param gradient with the weights' names and shapes. Reptile's is the weights less the mean adapted weights
     * @param queryLosses of each task, after its inner steps
     * @param inequality the outer index of the query costs
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Result(Map<String, HostTensor> gradient, double[] queryLosses, double inequality) {
        public double meanLoss() {
            return Arrays.stream(queryLosses).average().orElseThrow();
        }
    }

    private final Method method;
    private final NeuralNetwork network;
    private final Loss.Bound loss;
    private final Handle handle;
    private final Arena scratch;
    private final MetaGradient metaGradient;
    private final FlatWeights order;
    private final Parameters initial;
    private final Parameters result;

    MetaLearner(Device device, Method method, Loss loss) {
        this.method = method;
        network = method.network();
        this.loss = loss.new Bound(network.outputs());
        handle = new Handle("learner", device);
        scratch = handle.arena();
        metaGradient = method.metaGradient(device, handle);
        Arena lasting = handle.arena();
        try {
            order = new FlatWeights(method.layout(), lasting);
            initial = new Parameters(method.layout(), lasting);
            result = new Parameters(method.layout(), lasting);
        } catch (RuntimeException | Error e) {
            handle.close();
            throw e;
        }
    }

    /** The network's {@link NeuralNetwork#initialWeights}, and then any learned rates. */
    public Map<String, HostTensor> initialWeights(long seed) {
        return method.layout().initialWeights(seed);
    }

    /** The gradient of the mean query loss and the penalty by these weights, through each task's inner steps. */
    public Result gradient(Map<String, HostTensor> weights, List<SupervisedTask> batch) {
        List<SupervisedTask> tasks = List.copyOf(batch);
        Require.within("the number of tasks", tasks.size(), 1, MetaLearning.MAX_TASKS);
        List<Examples.Checked> supports = new ArrayList<>();
        List<Examples.Checked> queries = new ArrayList<>();
        for (SupervisedTask task : tasks) {
            supports.add(task.support().checked("task " + queries.size() + "'s support", network, loss));
            queries.add(task.query().checked("task " + queries.size() + "'s query", network, loss));
        }
        long rows = Stream.concat(supports.stream(), queries.stream())
                .mapToInt(Examples.Checked::rows)
                .max()
                .orElseThrow();
        double[] queryLosses = new double[tasks.size()];
        return handle.call(() -> {
            order.set(initial, weights);
            TaskBatch all = method.batch(
                    initial,
                    tasks.stream().mapToInt(SupervisedTask::group).toArray(),
                    rows * (network.activationsPerRow() + loss.activationsPerRow()),
                    (first, count) -> new Block(
                            first,
                            supports.subList(first, first + count),
                            queries.subList(first, first + count),
                            queryLosses));
            double inequality = metaGradient.compute(initial, all, result).inequality();
            return new Result(order.named(result, "the gradient of"), queryLosses, inequality);
        });
    }

    /** The weights after the inner steps on one task. */
    public Map<String, HostTensor> adapt(Map<String, HostTensor> weights, Examples support) {
        List<Examples.Checked> task = List.of(support.checked("the support", network, loss));
        return handle.call(() -> {
            Weights start = load(weights);
            ExampleRows rows = new ExampleRows(start.graph(), task);
            result.set(method.innerLoop()
                    .adapt(start, own -> TaskLosses.termsOf(losses(rows, own, rows.outputs(network, own)))));
            return order.named(result, "the adapted");
        });
    }

    /** The mean loss of some examples, without any step. */
    public double loss(Map<String, HostTensor> weights, Examples examples) {
        List<Examples.Checked> task = List.of(examples.checked("the examples", network, loss));
        return handle.call(() -> {
            Weights own = load(weights);
            ExampleRows rows = new ExampleRows(own.graph(), task);
            return (double)
                    losses(rows, own, rows.outputs(network, own)).value().toFloats()[0];
        });
    }

    private Weights load(Map<String, HostTensor> weights) {
        order.set(initial, weights);
        scratch.reset();
        return Weights.repeating(new Graph(scratch), initial, 1);
    }

    private Var losses(ExampleRows rows, Weights weights, Var outputs) {
        Var losses = rows.losses(loss, weights, outputs);
        Require.finiteResult("a task's loss", losses.value().toFloats());
        return losses;
    }

    private final class Block implements Method.Stages {
        private final int first;
        private final List<Examples.Checked> supports;
        private final List<Examples.Checked> queries;
        private final double[] queryLosses;
        /** Steps on the same rows share work. */
        private @Nullable ExampleRows supportRows;

        Block(int first, List<Examples.Checked> supports, List<Examples.Checked> queries, double[] queryLosses) {
            this.first = first;
            this.supports = supports;
            this.queries = queries;
            this.queryLosses = queryLosses;
        }

        @Override
        public TaskLosses at(Weights weights, int stage) {
            boolean isQuery = stage == method.innerLoop().steps();
            List<Examples.Checked> tasks = isQuery ? queries : supports;
            ExampleRows rows = isQuery || stage == 0 || supportRows == null
                    ? new ExampleRows(weights.graph(), tasks)
                    : supportRows;
            supportRows = rows;
            Var outputs = rows.outputs(network, weights);
            Var losses = losses(rows, weights, outputs);
            float[] values = losses.value().toFloats();
            for (int task = 0; isQuery && task < values.length; task++) {
                queryLosses[first + task] = values[task];
            }
            double[] costs =
                    method.readsCostsAt(stage) ? costs(tasks, outputs, values) : Method.unitCosts(values.length);
            return new TaskLosses(
                    TaskLosses.termsOf(losses), weights.graph().arena().upload(losses.rows(), 1, costs));
        }

        private double[] costs(List<Examples.Checked> tasks, Var outputs, float[] losses) {
            Loss.Cost cost = loss.cost();
            double[] costs = new double[losses.length];
            long firstOutput = 0;
            for (int task = 0; task < costs.length; task++) {
                if (cost == null) {
                    costs[task] = losses[task] == 0 ? LEAST_COST : losses[task];
                } else {
                    Tensor own = outputs.value()
                            .view(firstOutput, Rows.shared(tasks.get(task).rows()), outputs.cols());
                    costs[task] = cost.of(first + task, tasks.get(task).given(), own.toFloats(), losses[task]);
                    firstOutput += own.shape().elements();
                }
                Method.checkedCost(cost == null ? "a loss that serves as a cost" : "a task's cost", costs[task]);
            }
            return costs;
        }
    }

    @Override
    public void close() {
        handle.close();
    }
}
