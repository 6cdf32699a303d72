package org.metanav.cli.study;

import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.world.Task;

/**
 * One trained agent's scores in one task, after adaptation.
 *
 * @param srVariance of that SR, from its episodes' sampling alone; and so for SPL
 */
public record TaskScore(
        String room, String type, String target, double sr, double spl, double srVariance, double splVariance) {
    public static TaskScore of(Task task, Evaluator.Scored scored) {
        return new TaskScore(
                task.room().name(),
                task.room().type().label(),
                task.target(),
                scored.score().sr(),
                scored.score().spl(),
                scored.variance().sr(),
                scored.variance().spl());
    }
}
