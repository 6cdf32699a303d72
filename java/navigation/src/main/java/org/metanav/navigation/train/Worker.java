package org.metanav.navigation.train;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.learn.meta.Shard;
import org.metanav.learn.meta.Sweep;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/**
 * One device's part in meta-training: it holds the scenes, and sweeps shards of each batch. Its answer depends on the
 * order and the weights alone, so any worker can stand in for another. One thread uses it at a time.
 */
public final class Worker implements AutoCloseable {
    /** Some shards of one batch, each with all its sweeps so far. The newest is to be answered. */
    public static final class Order implements Serializable {
        private static final long serialVersionUID = 1;

        private final Assignment assignment;
        private final List<List<Sweep>> sweeps;

        Order(Assignment assignment, List<List<Sweep>> sweeps) {
            this.assignment = assignment;
            this.sweeps = sweeps.stream().map(List::copyOf).toList();
        }

        private int rounds() {
            return sweeps.get(0).size();
        }
    }

    /** What each shard of an order gave. */
    public static final class Answer implements Serializable {
        private static final long serialVersionUID = 1;

        final List<double[]> numbers = new ArrayList<>();
        /** Empty until the last sweep. */
        final List<Share> shares = new ArrayList<>();

        private Answer() {}
    }

    /** Adjacent tasks, or shards, of a batch. */
    record Span(int first, int count) implements Serializable {
        <T> List<T> of(List<T> all) {
            return List.copyOf(all.subList(first, first + count));
        }
    }

    /** The serial number tells apart two tries at one iteration. */
    record Assignment(long serial, long iteration, Map<RoomType, Double> runningIncomes, List<Span> shards)
            implements Serializable {}

    @SuppressWarnings("ArrayRecordComponent")
    record Share(float[] gradient, Tally tally) implements Serializable {}

    /** The memory of one shard. */
    private record Slot(MetaGradient metaGradient, TrainingBatch.Memory memory) {}

    private record Held(TrainingBatch batch, Parameters gradient, Shard shard) {}

    private final Agent agent;
    private final Settings settings;
    private final BlockBudget budget;
    private final TaskSampler sampler;
    private final World world;
    private final Arena arena;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Held> held = new ArrayList<>();
    private @Nullable Assignment assignment;
    private int roundsDone;

    /** The tasks are all that batches are drawn from. The budget bounds the memory of a block of tasks. */
    public Worker(Device device, Agent agent, List<Task> tasks, Settings settings, BlockBudget budget) {
        this.agent = agent;
        this.settings = settings;
        this.budget = budget;
        sampler = new TaskSampler(tasks, settings);
        world = new World(device, tasks, agent.classes(), agent.network().size().features(), World.cacheBytes(device));
        arena = new Arena(device);
    }

    /** Whether it has done some of the order's sweeps, and so needs no weights. */
    public boolean isAt(Order order) {
        return order.assignment.equals(assignment) && roundsDone < order.rounds();
    }

    /** Does those of the order's sweeps that it hasn't done yet. */
    public Answer answer(Order order, Supplier<float[]> weights) {
        boolean goesOn = isAt(order);
        // A failure in the middle of a sweep leaves nothing to go on from.
        assignment = null;
        if (!goesOn) {
            begin(order.assignment, weights.get());
        }
        Answer answer = new Answer();
        for (int i = 0; i < held.size(); i++) {
            Held own = held.get(i);
            List<Sweep> sweeps = order.sweeps.get(i);
            sweeps.subList(roundsDone, sweeps.size() - 1).forEach(own.shard::sweep);
            Sweep newest = sweeps.get(sweeps.size() - 1);
            answer.numbers.add(own.shard.sweep(newest));
            if (newest.last()) {
                answer.shares.add(new Share(own.gradient.buffer().toFloats(), own.batch.tally()));
            }
        }
        assignment = order.assignment;
        roundsDone = order.rounds();
        return answer;
    }

    private void begin(Assignment next, float[] values) {
        held.clear();
        roundsDone = 0;
        arena.reset();
        Layout layout = agent.network().layout();
        Parameters weights = new Parameters(layout, arena.upload(Rows.shared(1), layout.size(), values));
        Optimisation.Draw draw =
                Optimisation.Draw.of(sampler, settings, next.iteration).after(next.runningIncomes);
        world.admit(next.shards.stream()
                .flatMap(span -> span.of(draw.tasks()).stream())
                .toList());
        for (Span span : next.shards) {
            Slot slot = slot(held.size());
            TrainingBatch batch = new TrainingBatch(agent, world, draw, span.first, span.count, slot.memory);
            Parameters gradient = new Parameters(layout, arena);
            held.add(new Held(batch, gradient, slot.metaGradient.shard(weights, batch, gradient)));
        }
    }

    /** All of a draw's tasks, for {@link #compute}. */
    TrainingBatch batch(Optimisation.Draw draw) {
        world.admit(draw.tasks());
        return new TrainingBatch(agent, world, draw, 0, draw.tasks().size(), slot(0).memory);
    }

    /** The meta-gradient of a batch that isn't split. The weights are on this worker's device. */
    MetaGradient.Report compute(Parameters weights, TrainingBatch batch, Parameters gradient) {
        return slot(0).metaGradient.compute(weights, batch, gradient);
    }

    private Slot slot(int number) {
        if (number == slots.size()) {
            Device device = world.device();
            // Only a penalty has blocks computed more than once.
            long keptBytes = settings.method() == Settings.Method.UMAML ? budget.kept() : 0;
            slots.add(new Slot(
                    new MetaGradient(device, settings.metaObjective(), settings.innerLoop(), budget),
                    new TrainingBatch.Memory(new Arena(device), new Arena(device), keptBytes)));
        }
        return slots.get(number);
    }

    World world() {
        return world;
    }

    @Override
    public void close() {
        for (Slot slot : slots) {
            slot.metaGradient.close();
            slot.memory.close();
        }
        arena.close();
        world.close();
    }
}
