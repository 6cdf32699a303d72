package org.metanav.cli;

import java.util.List;
import java.util.function.Function;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/** Runs an {@link Evaluator} under a progress bar. */
record Scoring(Common common, Device device, Run run, Evaluator.Protocol protocol) {
    ScoreTable table(Parameters weights, TaskSet tasks, Split split) {
        noteLeftOut(common, tasks, split);
        List<Evaluator.Result> results =
                with(tasks.tasks(), protocol.adaptivity(), evaluator -> evaluator.evaluate(weights, tasks.tasks()));
        return new ScoreTable(
                results,
                results.size() + " tasks in unseen " + Main.spelling(split) + " rooms",
                stages(protocol.adaptivity()));
    }

    /** What the two scores are. */
    String stages(boolean afterEpisodes) {
        Settings.Method method = run.settings().method();
        if (!method.isOnline()) {
            return "before and after up to " + protocol.adaptEpisodes() + " episodes of adaptation";
        }
        if (!method.adaptsWhileWalking()) {
            return "the same before and after, since this method never adapts";
        }
        return "before and after adaptation is switched on"
                + (afterEpisodes
                        ? " and kept over " + protocol.adaptEpisodes() + " earlier episodes in each room"
                        : "");
    }

    <T> T with(List<Task> tasks, boolean afterEpisodes, Function<Evaluator, T> work) {
        Settings.Method method = run.settings().method();
        long scorings = method.isOnline() && !method.adaptsWhileWalking() ? 1 : 2;
        long rooms = afterEpisodes && method.adaptsWhileWalking()
                ? tasks.stream().map(Task::graph).distinct().count()
                : 0;
        long total = tasks.size() * scorings * protocol.episodes()
                + (method.isOnline() ? rooms : tasks.size()) * protocol.adaptEpisodes();
        long[] episodesAndSteps = new long[2];
        try (StepBar bar = new StepBar(common.err(), "scoring", total);
                Evaluator evaluator = run.evaluator(device, protocol, (episodes, steps) -> {
                    episodesAndSteps[0] += episodes;
                    episodesAndSteps[1] += steps;
                    bar.update(Math.min(total, episodesAndSteps[0]), episodesAndSteps[1], "");
                })) {
            T result = work.apply(evaluator);
            bar.update(total, episodesAndSteps[1], "");
            return result;
        }
    }

    static void noteLeftOut(Common common, TaskSet tasks, Split split) {
        if (!tasks.leftOut().isEmpty()) {
            common.note("Left out " + tasks.leftOut().size() + " of the " + Main.spelling(split)
                    + " tasks or episodes, such as "
                    + tasks.leftOut().get(0));
        }
    }
}
