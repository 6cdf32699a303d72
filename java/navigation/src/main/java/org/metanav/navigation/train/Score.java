package org.metanav.navigation.train;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;

/** Success rate, and success weighted by path length: counted in actions, turns included, and in metres. */
public record Score(double sr, double spl, double splMetres) {
    /** Scores one episode from its start frame and its actions. Arrival or a Done ends it, and what follows is not counted. */
    public static Score ofWalk(Task task, int start, int[] actions) {
        if (task.actionsToGo(start) == RoomGraph.UNREACHABLE) {
            throw new IllegalArgumentException(task + " can't be reached from frame " + start);
        }
        int frame = start;
        double metres = 0;
        int taken = 0;
        int last = RoomGraph.FORWARD;
        while (taken < actions.length && last != task.graph().actions().done() && !task.succeeds(frame, last)) {
            last = actions[taken++];
            int next = task.graph().next(frame, last);
            metres += task.graph().metres(frame, next);
            frame = next;
        }
        if (!task.succeeds(frame, last)) {
            return new Score(0, 0, 0);
        }
        return new Score(1, efficiency(task.shortest(start), taken), efficiency(task.metresToGo(start), metres));
    }

    static double efficiency(double shortest, double taken) {
        return taken <= shortest ? 1 : shortest / taken;
    }

    public static Score mean(List<Score> scores) {
        return new Score(mean(scores, Score::sr), mean(scores, Score::spl), mean(scores, Score::splMetres));
    }

    /** Each figure's squared standard error: 0 for a single score. */
    static Score varianceOfMean(List<Score> scores) {
        return new Score(
                varianceOfMean(scores, Score::sr),
                varianceOfMean(scores, Score::spl),
                varianceOfMean(scores, Score::splMetres));
    }

    private static double varianceOfMean(List<Score> scores, ToDoubleFunction<Score> figure) {
        double mean = mean(scores, figure);
        return mean(scores, score -> Math.pow(figure.applyAsDouble(score) - mean, 2)) / Math.max(1, scores.size() - 1);
    }

    private static double mean(List<Score> scores, ToDoubleFunction<Score> figure) {
        return scores.stream().mapToDouble(figure).average().orElseThrow();
    }
}
