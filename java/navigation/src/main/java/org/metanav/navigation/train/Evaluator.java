package org.metanav.navigation.train;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.Adaptation;
import org.metanav.navigation.world.Task;

/**
 * Scores an agent before and after adaptation. A task's scored episodes depend only on the names of its room and target,
 * so they are the same for every method.
 */
public interface Evaluator extends AutoCloseable {
    /**
     * How much is walked.
     *
     * @param adaptEpisodes that adaptation may use before the scored ones
     * @param episodes scored in each task
     * @param horizon the most steps of either
     * @param adaptivity whether an agent that adapts while it walks gets those earlier episodes. Others always do
     */
    record Protocol(int adaptEpisodes, int episodes, int horizon, boolean adaptivity) {
        public static final Protocol STANDARD = new Protocol(100, 100, 100);

        public Protocol {
            Settings.requireWithin("adaptation episodes", adaptEpisodes, 0, 100_000_000);
            Settings.requireWithin("scored episodes", episodes, 1, Settings.MAX_EPISODES);
            Settings.requireWithin("horizon", horizon, 1, Settings.MAX_HORIZON);
        }

        public Protocol(int adaptEpisodes, int episodes, int horizon) {
            this(adaptEpisodes, episodes, horizon, false);
        }
    }

    /**
     * A task's scored episodes, with one set of weights.
     *
     * @param variance of each figure of that mean score, from the sampling of the episodes
     * @param cost 1 minus their mean return, as in training
     * @param first the first of them
     */
    record Scored(Score score, Score variance, double cost, Walk first) {
        /** From a walk for each agent of a plan. */
        public static List<Scored> byTask(EpisodePlan plan, List<Walk> walks) {
            List<Score> scores = walks.stream().map(Walk::score).toList();
            List<Score> means = plan.meansByTask(scores);
            List<Scored> scored = new ArrayList<>();
            for (int task = 0; task < means.size(); task++) {
                int first = task * plan.episodes();
                // Whole passes over a task's fixed episodes give each the same weight.
                int pass = Math.max(1, plan.tasks().get(task).fixedEpisodes());
                double meanReturn = IntStream.range(first, first + plan.episodes() / pass * pass)
                        .mapToDouble(i -> Rewards.of(
                                scores.get(i).sr() > 0, walks.get(i).actions().size(), plan.horizon()))
                        .average()
                        .orElseThrow();
                scored.add(new Scored(
                        means.get(task),
                        Score.varianceOfMean(scores.subList(first, first + plan.episodes())),
                        1 - meanReturn,
                        walks.get(first)));
            }
            return scored;
        }
    }

    /** One task's episodes before and after adaptation, and how that went. */
    record Result(Task task, Scored unadapted, Scored adapted, List<Adaptation.Round> rounds) {
        public Score before() {
            return unadapted.score();
        }

        public Score after() {
            return adapted.score();
        }
    }

    /** Told of each finished batch of episodes. */
    interface Listener {
        void walked(long episodes, long steps);
    }

    List<Result> evaluate(Parameters initial, List<Task> tasks);

    /** Evaluates one task, and writes the weights that it adapted. */
    Result adapt(Parameters initial, Task task, Parameters adapted);

    @Override
    void close();
}
