package org.metanav.learn.meta;

import java.util.ArrayList;
import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.InequalityKernels.Groups;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;

/** The gradient of the outer objective by the initial weights, through every task's inner steps. */
public final class MetaGradient implements AutoCloseable {
    /**
     * What the penalty did.
     *
     * @param inequality the outer index of the query costs
     * @param leastWeight the least of the tasks' weights, times the number of tasks, at both levels: 1 without a penalty
     * @param flooredShare the share of those weights that are zero
     */
    public record Report(double inequality, double leastWeight, double greatestWeight, double flooredShare) {}

    /** Each activation is kept with its gradient and, in an inner step, with the derivatives of both. */
    private static final int COPIES_PER_STAGE = 2;

    private final Objective objective;
    private final InnerLoop innerLoop;
    private final BlockBudget budget;
    private final Arena lasting;
    private final Arena scratch;

    public MetaGradient(Device device, Objective objective, InnerLoop innerLoop) {
        this(device, objective, innerLoop, BlockBudget.of(device));
    }

    /** The budget applies to a {@link DivisibleBatch}. It changes the result by rounding only. */
    public MetaGradient(Device device, Objective objective, InnerLoop innerLoop, BlockBudget budget) {
        this.objective = objective;
        this.innerLoop = innerLoop;
        this.budget = budget;
        lasting = new Arena(device);
        scratch = new Arena(device);
    }

    /** Overwrites {@code gradient}. What the batch allocates in the weights' graph lives until the next block or call. */
    public synchronized Report compute(Parameters initial, TaskBatch batch, Parameters gradient) {
        requireOwnBuffer(initial, gradient);
        return lasting.device().phase("meta-gradient", () -> differentiate(initial, batch, gradient));
    }

    /**
     * The batch as a part of a larger one, which another instance {@linkplain #lead leads}. Its sweeps leave its share of
     * the meta-gradient in {@code gradient}. It lives until this instance's next call, and one thread uses it at a time.
     */
    public synchronized Shard shard(Parameters initial, DivisibleBatch batch, Parameters gradient) {
        requireOwnBuffer(initial, gradient);
        lasting.reset();
        return new BlockSweeps(memoryFor(initial, batch), innerLoop, initial, batch, gradient);
    }

    /** Sweeps the shards of a batch whose tasks have these groups. The meta-gradient is then the sum of their shares. */
    public synchronized Report lead(int[] groups, Shard all) {
        Coupling coupling = couple(groups);
        return report(coupling.lead(all), coupling.outer());
    }

    private static void requireOwnBuffer(Parameters initial, Parameters gradient) {
        if (gradient.layout() != initial.layout() || gradient == initial) {
            throw new IllegalArgumentException("the gradient needs a buffer of its own, with the weights' layout");
        }
    }

    private Report differentiate(Parameters initial, TaskBatch batch, Parameters gradient) {
        Coupling coupling = couple(batch.groups());
        if (batch instanceof DivisibleBatch divisible) {
            BlockSweeps.Memory memory = memoryFor(initial, divisible);
            if (memory.tasksPerBlock() < coupling.tasks().tasks()) {
                return report(
                        coupling.lead(new BlockSweeps(memory, innerLoop, initial, divisible, gradient)),
                        coupling.outer());
            }
        }
        return report(inOneGraph(initial, batch, coupling.inner(), coupling.outer(), gradient), coupling.outer());
    }

    private Coupling couple(int[] labels) {
        lasting.reset();
        Rows tasks = Rows.each(labels.length, 1);
        Groups groups = Incomes.upload(lasting, tasks, labels);
        Level inner = Level.inner(lasting, objective, groups, innerLoop.rate());
        Level outer = Level.outer(lasting, objective, groups);
        return new Coupling(lasting, tasks, inner, outer, innerLoop.steps(), hasHessianTerm());
    }

    /** Whether the meta-gradient flows through the inner factors, into the other tasks' costs. */
    private boolean hasHessianTerm() {
        return objective.splitsByGroup() && objective.lambda() > 0 && innerLoop.steps() > 0 && !innerLoop.firstOrder();
    }

    private BlockSweeps.Memory memoryFor(Parameters initial, DivisibleBatch batch) {
        int tasks = batch.groups().length;
        long steps = innerLoop.steps();
        long bytesPerFloat = Float.BYTES * COPIES_PER_STAGE * (2 * steps + 1);
        long activations = bytesPerFloat * batch.activationsPerTask();
        long weights = bytesPerFloat * initial.layout().size();
        // Small blocks cost no extra work if none is computed twice, and none streams the weights to collect data.
        boolean small = batch.recordedCosts().isPresent() && !hasHessianTerm();
        int tasksPerBlock = budget.tasksPerBlock(tasks, activations, weights, small);
        // The Hessian term adds a reverse pass from each inner step to a graph that is kept.
        double growth = hasHessianTerm() ? 1 + steps * steps / (COPIES_PER_STAGE * (2.0 * steps + 1)) : 1;
        boolean keepsGraph = tasksPerBlock == tasks && growth * tasks * (activations + weights) <= budget.most();
        return new BlockSweeps.Memory(lasting, scratch, tasksPerBlock, keepsGraph);
    }

    /** Returns each stage's factors. */
    private List<Tensor> inOneGraph(
            Parameters initial, TaskBatch batch, Level inner, Level outer, Parameters gradient) {
        scratch.reset();
        Graph graph = new Graph(scratch);
        List<Var> shared = initial.matrices().stream().map(graph::leaf).toList();
        List<Var> factors = new ArrayList<>();
        Weights weights = Weights.repeating(shared, batch.groups().length);
        for (int step = 0; step < innerLoop.steps(); step++) {
            TaskLosses support = batch.support(weights, step);
            factors.add(new PenaltyWeights(inner, support).toVar());
            weights = innerLoop.advance(weights, support.terms(), factors.get(step));
        }
        TaskLosses query = batch.query(weights);
        factors.add(new PenaltyWeights(outer, query).toVar());
        List<Var> slopes = Backward.gradients(query.terms(), factors.get(innerLoop.steps()), shared);
        for (int i = 0; i < slopes.size(); i++) {
            slopes.get(i).writeTo(gradient.matrices().get(i));
        }
        return factors.stream().map(Var::value).toList();
    }

    private Report report(List<Tensor> stages, Level outer) {
        boolean innerPenalty = objective.splitsByGroup() && innerLoop.rate() > 0;
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        int floored = 0;
        int count = 0;
        for (Tensor factors : stages.subList(innerPenalty ? 0 : innerLoop.steps(), stages.size())) {
            float[] pairs = factors.toFloats();
            for (int i = 0; i < pairs.length; i += 2) {
                double weight = pairs[i] == 0 ? 0 : pairs[i] / pairs[i + 1];
                least = Math.min(least, weight);
                greatest = Math.max(greatest, weight);
                floored += weight == 0 ? 1 : 0;
                count++;
            }
        }
        return new Report(outer.index().toDoubles()[0], least, greatest, (double) floored / count);
    }

    @Override
    public void close() {
        scratch.close();
        lasting.close();
    }
}
