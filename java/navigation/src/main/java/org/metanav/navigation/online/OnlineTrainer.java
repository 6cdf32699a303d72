package org.metanav.navigation.online;

import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.EpisodePlan;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.train.Progress;
import org.metanav.navigation.train.Score;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.TaskSampler;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Trains an agent that has a memory: each iteration walks one episode with each agent of a batch, and takes one step. */
public final class OnlineTrainer implements Trainer {
    private static final MetaGradient.Report NO_PENALTY = new MetaGradient.Report(0, 1, 1, 0);

    private final TaskSampler sampler;
    private final Simulator simulator;
    private final Arena arena;
    private final Optimisation state;
    private final Fleet fleet;
    private List<Episode> episodes = List.of();

    public OnlineTrainer(Device device, Agent agent, List<Task> tasks, Settings settings) {
        Settings.requireWithin(
                "tasks times episodes", (long) settings.tasks() * settings.episodes(), 1, Settings.MAX_TASKS);
        sampler = new TaskSampler(tasks, settings);
        agent.words()
                .requireDistinct(tasks.stream().map(Task::target).distinct().toList());
        simulator = new Simulator(device, agent, tasks, World.cacheBytes(device));
        arena = new Arena(device);
        try {
            state = new Optimisation(arena, agent.network().layout(), settings);
            fleet = Fleet.of(agent, settings, state.weights());
        } catch (RuntimeException e) {
            arena.close();
            simulator.close();
            throw e;
        }
    }

    @Override
    public Optimisation optimisation() {
        return state;
    }

    /** The last iteration's meta-gradient, before clipping. */
    public Parameters gradient() {
        return state.gradient();
    }

    /** The last iteration's episodes. */
    public synchronized List<Episode> episodes() {
        return episodes;
    }

    public Simulator simulator() {
        return simulator;
    }

    @Override
    public synchronized Progress iterate() {
        EpisodePlan plan = state.draw(sampler).episodes();
        simulator.admit(plan.tasks());
        episodes = Episode.of(plan, 0, plan.agents());
        state.gradient().buffer().zero();
        fleet.reset(state.weights(), plan.agents());
        fleet.run(simulator, episodes, true, state.gradient());
        double norm = state.advance(episodes.stream().mapToLong(Episode::length).sum());
        Score mean = Score.mean(episodes.stream().map(Episode::score).toList());
        return new Progress(
                state.iterations(),
                state.steps(),
                mean.sr(),
                mean.spl(),
                mean.sr(),
                mean.spl(),
                fleet.entropy(),
                norm,
                NO_PENALTY);
    }

    @Override
    public void close() {
        fleet.close();
        arena.close();
        simulator.close();
    }
}
