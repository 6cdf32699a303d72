package org.metanav.navigation.train;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Meta-trains an agent's initial weights: UMAML's Algorithms 1 and 2, and their controls. */
public final class MetaTrainer implements Trainer {
    /** In place of a number of shards. */
    public static final int SHARD_PER_WORKER = 0;

    private final Settings settings;
    private final TaskSampler sampler;
    private final MetaGradient leader;
    private final Arena arena;
    private final Optimisation state;
    private final Workers workers;
    /** The worker on the weights' device, if there is one. It takes a batch that isn't split. */
    private final @Nullable Worker own;

    private long batches;

    public MetaTrainer(Device device, Agent agent, List<Task> tasks, Settings settings) {
        this(device, agent, tasks, settings, BlockBudget.of(device));
    }

    /** The budget bounds the memory of a block of tasks. */
    public MetaTrainer(Device device, Agent agent, List<Task> tasks, Settings settings, BlockBudget budget) {
        this(
                device,
                agent,
                tasks,
                settings,
                () -> new DeviceWorkers(List.of(device), same -> new Worker(same, agent, tasks, settings, budget)),
                1);
    }

    /** Splits each batch over some devices. The first holds the weights too. */
    public MetaTrainer(List<Device> devices, Agent agent, List<Task> tasks, Settings settings, int shards) {
        this(
                firstOf(devices, settings),
                agent,
                tasks,
                settings,
                () -> new DeviceWorkers(
                        devices, each -> new Worker(each, agent, tasks, settings, BlockBudget.of(each))),
                shards);
    }

    /**
     * Splits each batch over any workers of the same agent, tasks and settings. The device holds the weights.
     *
     * @param opener is asked once the other arguments have been checked; this trainer closes what it gives
     */
    public MetaTrainer(
            Device device, Agent agent, List<Task> tasks, Settings settings, Supplier<Workers> opener, int shards) {
        this.settings = settings;
        if (shards != SHARD_PER_WORKER) {
            Settings.requireWithin("shards, of " + settings.tasks() + " tasks,", shards, 1, settings.tasks());
        }
        EpisodePlan.requireFits(settings.tasks(), settings.episodes(), settings.horizon());
        agent.requireFor(tasks);
        sampler = new TaskSampler(tasks, settings);
        agent.words()
                .requireDistinct(tasks.stream().map(Task::target).distinct().toList());
        leader = new MetaGradient(device, settings.metaObjective(), settings.innerLoop());
        arena = new Arena(device);
        workers = opener.get();
        try {
            state = new Optimisation(arena, agent.network().layout(), settings);
            state.splitInto(shards == SHARD_PER_WORKER ? Math.min(workers.count(), settings.tasks()) : shards);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        own = workers instanceof DeviceWorkers local ? local.first() : null;
    }

    private static Device firstOf(List<Device> devices, Settings settings) {
        Settings.requireWithin("devices, for " + settings.tasks() + " tasks,", devices.size(), 1, settings.tasks());
        return devices.get(0);
    }

    @Override
    public Optimisation optimisation() {
        return state;
    }

    @Override
    public synchronized Progress iterate() {
        if (own != null && state.shards() == 1) {
            return iterate(nextBatch());
        }
        List<Task> tasks = state.draw(sampler).tasks();
        int[] groups = TrainingBatch.groupsOf(tasks);
        SpreadBatch batch = new SpreadBatch(workers, batches++, state, groups.length);
        MetaGradient.Report penalty = leader.lead(groups, batch);
        return advance(tasks, batch.sumInto(state.gradient()), penalty);
    }

    TrainingBatch nextBatch() {
        return Objects.requireNonNull(own).batch(state.draw(sampler));
    }

    Progress iterate(TrainingBatch batch) {
        MetaGradient.Report penalty = Objects.requireNonNull(own).compute(state.weights(), batch, state.gradient());
        return advance(batch.tasks(), batch.tally(), penalty);
    }

    private Progress advance(List<Task> tasks, Tally tally, MetaGradient.Report penalty) {
        state.noteIncomes(tasks, tally.incomes());
        double norm = state.advance(tally.steps());
        int episodes = settings.tasks() * settings.episodes();
        return new Progress(
                state.iterations(),
                state.steps(),
                tally.before().arrivals() / episodes,
                tally.before().efficiency() / episodes,
                tally.after().arrivals() / episodes,
                tally.after().efficiency() / episodes,
                tally.entropy(),
                norm,
                penalty);
    }

    World world() {
        return Objects.requireNonNull(own).world();
    }

    Parameters gradient() {
        return state.gradient();
    }

    @Override
    public void close() {
        workers.close();
        leader.close();
        arena.close();
    }
}
