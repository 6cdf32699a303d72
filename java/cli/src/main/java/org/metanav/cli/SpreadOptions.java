package org.metanav.cli;

import org.metanav.kernels.Device;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Trainer;
import picocli.CommandLine.Command;

/** Where the tasks of a meta-batch are computed. */
@Command
final class SpreadOptions {
    Trainer trainer(TrainingPlan plan, Device device) {
        return plan.trainer(device);
    }
}
