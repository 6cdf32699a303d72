package org.metanav.navigation.train;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** The benchmarks' way to the trainer's episodes, which are private to this package. */
public final class Episodes {
    public static final double STEP_REWARD = Rewards.STEP;

    private final Agent agent;
    private final Settings settings;
    private final List<Task> tasks;
    private final TaskSampler sampler;

    public Episodes(Agent agent, List<Task> tasks, Settings settings) {
        this.agent = agent;
        this.settings = settings;
        this.tasks = tasks;
        sampler = new TaskSampler(tasks, settings);
    }

    /** Walks the first episodes of an iteration, and returns each one's return. */
    public double[] walk(World world, Weights weights, long iteration, Arena scratch) {
        return new Rollout(agent, world, weights, plan(iteration, 0), scratch).returns();
    }

    /** Each task's word, and the tasks, starts and random draws of a trainer's first iterations. */
    public Map<String, HostTensor> export(int iterations) {
        int stages = settings.innerSteps() + 1;
        int agents = settings.tasks() * settings.episodes();
        int[] chosen = IntStream.range(0, iterations)
                .flatMap(iteration -> plan(iteration, 0).tasks().stream().mapToInt(tasks::indexOf))
                .toArray();
        int[] starts = new int[iterations * stages * agents];
        float[] draws = new float[starts.length * settings.horizon()];
        for (int batch = 0; batch < iterations * stages; batch++) {
            EpisodePlan plan = plan(batch / stages, batch % stages);
            for (int walker = 0; walker < agents; walker++) {
                int episode = batch * agents + walker;
                starts[episode] = plan.startOf(walker);
                for (int time = 0; time < settings.horizon(); time++) {
                    long bits = Seeds.child(plan.actionSeedOf(walker), time);
                    draws[episode * settings.horizon() + time] = (bits >>> 40) * 0x1p-24f;
                }
            }
        }
        return Map.of(
                "tasks.word",
                HostTensor.of(agent.wordsOf(tasks), tasks.size(), agent.words().size()),
                "plan.task",
                HostTensor.of(chosen, iterations, settings.tasks()),
                "plan.start",
                HostTensor.of(starts, iterations, stages, settings.tasks(), settings.episodes()),
                "plan.draw",
                HostTensor.of(draws, iterations, stages, settings.tasks(), settings.episodes(), settings.horizon()));
    }

    private EpisodePlan plan(long iteration, int stage) {
        return Optimisation.Draw.of(sampler, settings, iteration).episodes(stage, 0, settings.tasks());
    }
}
