package org.metanav.navigation.train;

import java.util.List;
import java.util.stream.IntStream;
import org.metanav.kernels.KeyTable;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Task;

/** The same number of episodes in each of some tasks. A task's seed fixes its episodes' starts and random draws. */
public record EpisodePlan(List<Task> tasks, List<Long> seeds, int episodes, int horizon, Use use) {
    public static final String SCORING = "scoring";

    /** What the episodes are for, which decides where they start. */
    public enum Use {
        TRAINING,
        ADAPTATION,
        SCORING
    }

    public EpisodePlan {
        requireFits(tasks.size(), episodes, horizon);
    }

    /** For training. */
    public EpisodePlan(List<Task> tasks, List<Long> seeds, int episodes, int horizon) {
        this(tasks, seeds, episodes, horizon, Use.TRAINING);
    }

    /** Episodes that depend on nothing but their purpose, and the names of their rooms and targets. A task's fixed episodes are scored in turn, each at least once. */
    public static EpisodePlan fixed(List<Task> tasks, String purpose, int episodes, int horizon) {
        List<Long> seeds =
                tasks.stream().map(task -> Seeds.child(0, purpose + " " + task)).toList();
        if (!purpose.equals(SCORING)) {
            return new EpisodePlan(tasks, seeds, episodes, horizon, Use.ADAPTATION);
        }
        int most = tasks.stream().mapToInt(Task::fixedEpisodes).reduce(episodes, Math::max);
        return new EpisodePlan(tasks, seeds, most, horizon, Use.SCORING);
    }

    /** From a score for each agent. */
    public List<Score> meansByTask(List<Score> walks) {
        return IntStream.range(0, tasks.size())
                .mapToObj(task -> meanOf(tasks.get(task), walks.subList(task * episodes, (task + 1) * episodes)))
                .toList();
    }

    /** Each fixed episode counts once, however often it was walked. */
    private static Score meanOf(Task task, List<Score> walks) {
        int fixed = task.fixedEpisodes();
        return Score.mean(
                fixed == 0
                        ? walks
                        : IntStream.range(0, fixed)
                                .mapToObj(first ->
                                        Score.mean(IntStream.iterate(first, i -> i < walks.size(), i -> i + fixed)
                                                .mapToObj(walks::get)
                                                .toList()))
                                .toList());
    }

    static void requireFits(int tasks, int episodes, int horizon) {
        if ((double) tasks * episodes * (horizon + 1) > KeyTable.MAX_CAPACITY) {
            throw new IllegalArgumentException(tasks + " tasks x " + episodes + " episodes x " + horizon
                    + " steps is more than the " + KeyTable.MAX_CAPACITY + " steps that one batch holds");
        }
    }

    public int agents() {
        return tasks.size() * episodes;
    }

    public Task taskOf(int agent) {
        return tasks.get(agent / episodes);
    }

    /** The agent's first frame, within its room. */
    public int startOf(int agent) {
        long seed = Seeds.child(seeds.get(agent / episodes), 2L * (agent % episodes));
        Task task = taskOf(agent);
        if (use == Use.SCORING && task.fixedEpisodes() > 0) {
            return task.fixedStart(agent % episodes % task.fixedEpisodes());
        }
        return use == Use.TRAINING ? task.trainingStart(seed) : task.start(seed);
    }

    public long actionSeedOf(int agent) {
        return Seeds.child(seeds.get(agent / episodes), 2L * (agent % episodes) + 1);
    }
}
