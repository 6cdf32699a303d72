package org.metanav.cli.report;

import java.util.List;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.train.Evaluator;

/**
 * What a report shows of one run.
 *
 * @param method as it is typed
 * @param scoring a phrase that says how the results came about
 * @param results empty if there was nothing to score
 */
public record ScoredRun(
        String name,
        String method,
        RunFolder.History history,
        boolean finished,
        Metrics metrics,
        String scoring,
        List<Evaluator.Result> results) {}
