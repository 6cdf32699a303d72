package org.metanav.learn.meta;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;

/**
 * A shard on one device, a block of tasks at a time. Tasks meet only in their factors, so only those outlive a block:
 * each sweep recomputes the inner steps that it needs, unless the shard is one block whose graph is kept.
 */
final class BlockSweeps implements Shard {
    /** {@code lasting} holds what has a row for every task, and {@code scratch} one block. */
    record Memory(Arena lasting, Arena scratch, int tasksPerBlock, boolean keepsGraph) {}

    private final Memory memory;
    private final InnerLoop innerLoop;
    private final Parameters initial;
    private final DivisibleBatch batch;
    private final Parameters gradient;
    private final Rows tasks;
    private final List<Tensor> factors = new ArrayList<>();
    private final List<Tensor> cotangents = new ArrayList<>();
    private @Nullable Block kept;

    BlockSweeps(Memory memory, InnerLoop innerLoop, Parameters initial, DivisibleBatch batch, Parameters gradient) {
        this.memory = memory;
        this.innerLoop = innerLoop;
        this.initial = initial;
        this.batch = batch;
        this.gradient = gradient;
        tasks = Rows.each(batch.groups().length, 1);
        gradient.buffer().zero();
    }

    @Override
    public double[] sweep(Sweep sweep) {
        sweep.factors().forEach(pairs -> factors.add(memory.lasting.upload(tasks, 2, pairs)));
        int stage = sweep.stage();
        if (sweep.wantsCosts()) {
            return batch.recordedCosts()
                    .map(known -> stage < innerLoop.steps() ? known.support() : known.query())
                    .orElseGet(() -> measureCosts(stage));
        }
        int earlier = sweep.last() ? 0 : stage;
        while (cotangents.size() < earlier) {
            cotangents.add(memory.lasting.floats(tasks, 2).zero());
        }
        addGradients(stage, memory.lasting.upload(tasks, 2, sweep.seeds()), earlier);
        float[] pairs = earlier == 0 ? new float[0] : cotangents.get(stage - 1).toFloats();
        return IntStream.range(0, pairs.length).mapToDouble(i -> pairs[i]).toArray();
    }

    private double[] measureCosts(int stage) {
        Tensor all = memory.lasting.allocate(Type.DOUBLE, tasks, 1);
        Tensor inOrder = memory.lasting.upload(
                tasks, 1, IntStream.range(0, tasks.tasks()).toArray());
        for (int first = 0; first < tasks.tasks(); first += memory.tasksPerBlock) {
            Block block = blockAt(first);
            Tensor own = block.ownRows(all);
            LinearKernels.select(block.losses(stage).costs(), inOrder.over(own.rows()), own);
        }
        return all.toDoubles();
    }

    /** Adds the derivatives of sum(seeds * the stage's terms), by the initial weights and by the first steps' factors. */
    private void addGradients(int stage, Tensor seeds, int steps) {
        for (int first = 0; first < tasks.tasks(); first += memory.tasksPerBlock) {
            Block block = blockAt(first);
            Var terms = block.losses(stage).terms();
            List<Var> targets = new ArrayList<>(block.shared);
            targets.addAll(block.innerFactors.subList(0, steps));
            List<Tensor> totals = new ArrayList<>(gradient.matrices());
            cotangents.subList(0, steps).forEach(cotangent -> totals.add(block.ownRows(cotangent)));
            List<Var> slopes = Backward.gradients(terms, terms.graph().leaf(block.ownRows(seeds)), targets);
            for (int i = 0; i < slopes.size(); i++) {
                slopes.get(i).addTo(totals.get(i));
            }
        }
    }

    private Block blockAt(int first) {
        if (kept == null || !memory.keepsGraph) {
            kept = new Block(first, Math.min(memory.tasksPerBlock, tasks.tasks() - first));
        }
        return kept;
    }

    /** One block's graph, which grows by a stage when that is first asked for. */
    private final class Block {
        private final int first;
        private final int count;
        private final TaskBatch own;
        private final List<Var> shared;
        private final List<Var> innerFactors = new ArrayList<>();
        private final List<TaskLosses> stages = new ArrayList<>();
        private Weights weights;

        Block(int first, int count) {
            this.first = first;
            this.count = count;
            memory.scratch.reset();
            own = batch.block(first, count);
            shared = Weights.shared(new Graph(memory.scratch), initial).matrices();
            weights = Weights.repeating(shared, count);
        }

        TaskLosses losses(int wanted) {
            for (int stage = stages.size(); stage <= wanted; stage++) {
                if (stage > 0) {
                    int step = stage - 1;
                    innerFactors.add(weights.graph().leaf(ownRows(factors.get(step))));
                    weights = innerLoop.advance(weights, stages.get(step).terms(), innerFactors.get(step));
                }
                stages.add(stage < innerLoop.steps() ? own.support(weights, stage) : own.query(weights));
            }
            return stages.get(wanted);
        }

        Tensor ownRows(Tensor ofAll) {
            return ofAll.view((long) first * ofAll.cols(), Rows.each(count, 1), ofAll.cols());
        }
    }
}
