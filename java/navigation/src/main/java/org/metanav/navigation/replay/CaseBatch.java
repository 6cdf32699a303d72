package org.metanav.navigation.replay;

import static org.metanav.navigation.policy.NetworkSize.HISTORY;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LossKernels.Steps;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.DivisibleBatch;
import org.metanav.learn.meta.TaskBatch;
import org.metanav.learn.meta.TaskLosses;
import org.metanav.learn.rl.ActorCritic;
import org.metanav.navigation.policy.FramePool;
import org.metanav.navigation.policy.FrameTable;
import org.metanav.navigation.policy.Observations;
import org.metanav.navigation.policy.PolicyNetwork;

/** The tasks of a recorded case, for use with one graph. Its plain arrays are uploaded when they are first needed. */
final class CaseBatch implements DivisibleBatch {
    /** What all tasks have in common. */
    record Model(PolicyNetwork network, FrameTable table, ActorCritic loss, int innerSteps) {}

    private record Stage(Observations seen, Var features, Steps steps, Tensor costs) {}

    private record Uploaded(Tensor words, Stage support, Stage query) {}

    private final Model model;
    private final int[] groups;
    private final float[] words;
    private final CaseFile.Part support;
    private final CaseFile.Part query;
    private @Nullable Uploaded uploaded;

    CaseBatch(Model model, int[] groups, float[] words, CaseFile.Part support, CaseFile.Part query) {
        this.model = model;
        this.groups = groups;
        this.words = words;
        this.support = support;
        this.query = query;
    }

    @Override
    public int[] groups() {
        return groups;
    }

    @Override
    public long activationsPerTask() {
        long steps = Math.max(support.action().length, query.action().length) / groups.length;
        return model.network.activations(Math.min(steps, tableFrames() / groups.length + 1), steps);
    }

    @Override
    public TaskBatch block(int first, int count) {
        int end = first + count;
        int word = model.network.size().word();
        return new CaseBatch(
                model,
                Arrays.copyOfRange(groups, first, end),
                Arrays.copyOfRange(words, first * word, end * word),
                support.ofTasks(first, end),
                query.ofTasks(first, end));
    }

    @Override
    public Optional<Costs> recordedCosts() {
        return Optional.of(new Costs(support.cost(), query.cost()));
    }

    @Override
    public TaskLosses support(Weights weights, int step) {
        Uploaded data = uploadedTo(weights.graph());
        return losses(weights, data.words, data.support);
    }

    @Override
    public TaskLosses query(Weights weights) {
        Uploaded data = uploadedTo(weights.graph());
        return losses(weights, data.words, data.query);
    }

    private TaskLosses losses(Weights weights, Tensor targets, Stage stage) {
        Observations seen = stage.seen;
        Var heads = model.network.forward(
                weights,
                stage.features,
                weights.graph().select(model.table.classMaps(), seen.frames()),
                targets,
                seen.states());
        return new TaskLosses(
                model.loss.of(PolicyNetwork.perStep(heads, seen), stage.steps).terms(), stage.costs);
    }

    private Uploaded uploadedTo(Graph graph) {
        if (uploaded == null) {
            // All searches for distinct frames are under way before the host first waits for one.
            Supplier<Stage> pendingSupport = upload(graph, support);
            Supplier<Stage> pendingQuery = upload(graph, query);
            FramePool pool = model.innerSteps > 0 && FramePool.suits(model.network.size())
                    ? new FramePool(graph, model.table, wholeHistory(graph.arena()))
                    : null;
            Stage before = pendingSupport.get();
            Stage after = pendingQuery.get();
            if (pool != null && pool.savesWork((long) model.innerSteps * framesOf(before) + framesOf(after))) {
                before = pooled(before, pool);
                after = pooled(after, pool);
            }
            Tensor targets = graph.arena()
                    .upload(Rows.each(groups.length, 1), model.network.size().word(), words);
            uploaded = new Uploaded(targets, before, after);
        }
        return uploaded;
    }

    private Supplier<Stage> upload(Graph graph, CaseFile.Part part) {
        Arena arena = graph.arena();
        Rows rows = Rows.ragged(arena, part.counts());
        Supplier<Observations> pending =
                Observations.later(arena, arena.upload(rows, HISTORY, part.frames()), tableFrames());
        arena.device().submit();
        Steps steps = new Steps(
                arena.upload(rows, 1, part.action()),
                arena.upload(rows, 1, part.advantage()),
                arena.upload(rows, 1, part.target()),
                arena.allocate(Type.INT, rows, 1).zero());
        Tensor costs = arena.upload(Rows.each(groups.length, 1), 1, part.cost());
        return () -> {
            Observations seen = pending.get();
            return new Stage(seen, graph.select(model.table.features(), seen.frames()), steps, costs);
        };
    }

    /** Each task's support steps, and then its query steps. */
    private Tensor wholeHistory(Arena arena) {
        int[] counts = new int[groups.length];
        int[] frames = new int[Math.addExact(support.frames().length, query.frames().length)];
        for (int task = 0, before = 0, after = 0; task < counts.length; task++) {
            int ofSupport = HISTORY * support.counts()[task];
            int ofQuery = HISTORY * query.counts()[task];
            System.arraycopy(support.frames(), before, frames, before + after, ofSupport);
            before += ofSupport;
            System.arraycopy(query.frames(), after, frames, before + after, ofQuery);
            after += ofQuery;
            counts[task] = support.counts()[task] + query.counts()[task];
        }
        return arena.upload(Rows.ragged(arena, counts), HISTORY, frames);
    }

    private static int framesOf(Stage stage) {
        return stage.seen.frames().rows().capacity();
    }

    private static Stage pooled(Stage stage, FramePool pool) {
        return new Stage(stage.seen, pool.features(stage.seen.frames()), stage.steps, stage.costs);
    }

    private int tableFrames() {
        return model.table.features().rows().capacity();
    }
}
