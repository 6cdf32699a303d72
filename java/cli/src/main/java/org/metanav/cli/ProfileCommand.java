package org.metanav.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Ceilings;
import org.metanav.kernels.Device;
import org.metanav.kernels.Launches;
import org.metanav.kernels.Profiler;
import org.metanav.navigation.replay.RecordedCase;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.world.ActionSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "profile",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Time each kernel of a recorded batch's meta-gradient, or of a training iteration.")
final class ProfileCommand implements Callable<Integer> {
    private static final int REPEAT = 3;

    @Parameters(
            paramLabel = "CASE",
            arity = "0..1",
            description = "A recorded batch (default: train on generated rooms, with the options below).")
    @Nullable
    Path source;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Where to write the Chrome trace (default: metanav-trace.json).")
    Path trace = Path.of("metanav-trace.json");

    @Mixin
    SettingsOptions options;

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        if (source != null) {
            CasePaths.requireApart(source, trace, "trace");
            options.refuseAll("a recorded batch has its own settings");
        }
        try (Device device = common.openDevice()) {
            if (source != null) {
                try (RecordedCase recorded = RecordedCase.read(device, source)) {
                    profile(device, recorded::compute);
                }
            } else {
                TrainingPlan plan = TrainingPlan.on(Scenes.generated())
                        .settings(options.toSettings())
                        .network(options.network)
                        .actions(Objects.requireNonNullElse(options.actions, ActionSet.DEFAULT))
                        .build();
                try (Trainer trainer = plan.trainer(device)) {
                    profile(device, trainer::iterate);
                }
            }
        }
        return 0;
    }

    private void profile(Device device, Runnable work) throws IOException {
        Timing timing = Timing.after(Timing.time(device, work), device, work, REPEAT, done -> {});
        Launches before = device.launches();
        work.run();
        device.synchronize();
        Launches launches = device.launches().since(before);
        List<Profiler.Entry> entries = device.profile(work);
        ChromeTrace.write(trace, entries);
        ProfileTable table = new ProfileTable(device, entries, Ceilings.measure(device), timing, launches);
        common.result(table.json().put("trace", trace.toString()), table.text() + "Trace saved to " + trace);
    }
}
