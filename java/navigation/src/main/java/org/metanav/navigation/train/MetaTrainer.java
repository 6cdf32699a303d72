package org.metanav.navigation.train;

import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Meta-trains an agent's initial weights: UMAML's Algorithms 1 and 2, and their controls. */
public final class MetaTrainer implements Trainer {
    private final Agent agent;
    private final Settings settings;
    private final TaskSampler sampler;
    private final MetaGradient metaGradient;
    private final World world;
    private final Arena arena;
    private final TrainingBatch.Memory batchMemory;
    private final Optimisation state;

    public MetaTrainer(Device device, Agent agent, List<Task> tasks, Settings settings) {
        this(device, agent, tasks, settings, BlockBudget.of(device));
    }

    /** The budget bounds the memory of a block of tasks. */
    public MetaTrainer(Device device, Agent agent, List<Task> tasks, Settings settings, BlockBudget budget) {
        this.agent = agent;
        this.settings = settings;
        EpisodePlan.requireFits(settings.tasks(), settings.episodes(), settings.horizon());
        agent.requireFor(tasks);
        sampler = new TaskSampler(tasks, settings);
        agent.words()
                .requireDistinct(tasks.stream().map(Task::target).distinct().toList());
        metaGradient = new MetaGradient(device, settings.metaObjective(), settings.innerLoop(), budget);
        world = new World(device, tasks, agent.classes(), agent.network().size().features(), World.cacheBytes(device));
        arena = new Arena(device);
        // Only a penalty has blocks computed more than once.
        long keptBytes = settings.method() == Settings.Method.UMAML ? budget.kept() : 0;
        batchMemory = new TrainingBatch.Memory(new Arena(device), new Arena(device), keptBytes);
        state = new Optimisation(arena, agent.network().layout(), settings);
    }

    @Override
    public Optimisation optimisation() {
        return state;
    }

    @Override
    public synchronized Progress iterate() {
        return iterate(nextBatch());
    }

    TrainingBatch nextBatch() {
        List<Task> tasks = sampler.batch(state.iterations(), state.taskSeed());
        world.admit(tasks);
        return new TrainingBatch(agent, world, settings, tasks, state.episodeSeed(), batchMemory);
    }

    Progress iterate(TrainingBatch batch) {
        MetaGradient.Report penalty = metaGradient.compute(state.weights(), batch, state.gradient());
        List<TrainingBatch.Stage> stages = batch.stages();
        double norm = state.advance(stages.stream()
                .mapToLong(stage -> stage.experience().steps().action().rows().capacity())
                .sum());
        Outcome before = outcome(stages, 0);
        Outcome after = outcome(stages, settings.innerLoop().steps());
        double entropy = meanEntropy(stages, settings.innerLoop().steps());
        return new Progress(
                state.iterations(), state.steps(), before.sr, before.spl, after.sr, after.spl, entropy, norm, penalty);
    }

    private record Outcome(double sr, double spl) {}

    /** The means over all blocks of one stage. */
    private Outcome outcome(List<TrainingBatch.Stage> stages, int number) {
        double arrivals = 0;
        double efficiency = 0;
        for (TrainingBatch.Stage stage : stages) {
            if (stage.number() == number) {
                arrivals += stage.arrivals();
                efficiency += stage.efficiency();
            }
        }
        int episodes = settings.tasks() * settings.episodes();
        return new Outcome(arrivals / episodes, efficiency / episodes);
    }

    /** It waits for the device. */
    private double meanEntropy(List<TrainingBatch.Stage> stages, int number) {
        double entropy = 0;
        for (TrainingBatch.Stage stage : stages) {
            if (stage.number() == number) {
                for (float ofTask : stage.entropy().toFloats()) {
                    entropy += ofTask / (double) settings.tasks();
                }
            }
        }
        return entropy;
    }

    World world() {
        return world;
    }

    Parameters gradient() {
        return state.gradient();
    }

    @Override
    public void close() {
        metaGradient.close();
        batchMemory.scratch().close();
        batchMemory.lasting().close();
        arena.close();
        world.close();
    }
}
