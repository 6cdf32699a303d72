package org.metanav.cli;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.metanav.navigation.run.Budget;
import org.metanav.navigation.run.Checkpoint;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.train.Progress;
import org.metanav.navigation.train.Trainer;

/** Trains to a budget in a locked folder, with a checkpoint at the start, at intervals, on Ctrl-C and at the end. */
record TrainingLoop(
        Common common, RunFolder folder, TrainingPlan plan, Trainer trainer, Budget budget, double interval) {
    /** Training gives up after this many gradients in a row that aren't finite. */
    private static final int MAX_SKIPPED = 20;

    /** Goes on from some seconds of training, and returns those at the end, or nothing if it was interrupted. */
    OptionalDouble run(double secondsBefore) throws IOException {
        Optimisation state = trainer.optimisation();
        double seconds = secondsBefore;
        boolean diverged;
        try (Interruption interruption = new Interruption()) {
            save(seconds);
            int skipped = 0;
            try (MetricsFile metrics = new MetricsFile(folder, state.iterations(), seconds);
                    StepBar bar = new StepBar(common.err(), "training", (long) Math.ceil(budget.total()))) {
                folder.reopen();
                long stepsBefore = state.steps();
                double saved = seconds;
                while (!isSpent(seconds) && skipped < MAX_SKIPPED && !interruption.isRequested()) {
                    Progress progress = trainer.iterate();
                    seconds = secondsBefore + bar.seconds();
                    metrics.add(progress, seconds);
                    bar.update(
                            (long) Math.ceil(budget.used(progress.iteration(), seconds, progress.steps())),
                            progress.steps() - stepsBefore,
                            String.format(Locale.ROOT, ", SR %.2f", progress.srAfter()));
                    skipped = Double.isFinite(progress.gradientNorm()) ? 0 : skipped + 1;
                    if (seconds - saved >= interval) {
                        save(seconds);
                        saved = seconds;
                    }
                }
            }
            save(seconds);
            if (interruption.isRequested()) {
                common.note("Stopped after iteration " + state.iterations() + ". To go on: train --resume "
                        + folder.path());
                return OptionalDouble.empty();
            }
            folder.write(
                    plan.run(), new RunFolder.History(state.iterations(), state.steps(), List.of()), state.trained());
            diverged = skipped == MAX_SKIPPED || skipped == state.iterations();
        }
        if (diverged) {
            throw new ArithmeticException("training stopped at iteration " + state.iterations()
                    + ", since its gradients aren't finite: lower the rates or lambda. The last finite weights are in "
                    + folder.path());
        }
        return OptionalDouble.of(seconds);
    }

    private boolean isSpent(double seconds) {
        Optimisation state = trainer.optimisation();
        return budget.used(state.iterations(), seconds, state.steps()) >= budget.total();
    }

    private void save(double seconds) throws IOException {
        Checkpoint.write(folder.checkpoint(), plan, trainer, budget, seconds);
    }
}
