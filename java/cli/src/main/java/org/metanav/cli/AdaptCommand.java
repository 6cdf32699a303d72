package org.metanav.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.RunLock;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Task;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "adapt",
        sortOptions = false,
        description = "Adapt a run to one room and target, and save the result as a new run.")
@SuppressWarnings("NullAway.Init") // picocli sets the required options.
final class AdaptCommand implements Callable<Integer> {
    @Option(
            names = "--scene",
            paramLabel = "NAME",
            required = true,
            description = "The room, such as FloorPlan22 or Kitchen22.")
    String scene;

    @Option(
            names = "--target",
            paramLabel = "WORD",
            required = true,
            description = "The object to find, such as Fridge.")
    String target;

    @Option(names = "--out", paramLabel = "RUN2", required = true, description = "A new or empty folder.")
    Path out;

    @Mixin
    RunOptions options;

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        RunFolder folder = new RunFolder(out);
        folder.requireUnused();
        try (Device device = common.openDevice()) {
            Arena arena = new Arena(device);
            RunFolder.Stored stored = options.read(arena, common);
            Settings.Method method = stored.run().settings().method();
            if (method.isOnline() && !method.adaptsWhileWalking()) {
                throw new IllegalArgumentException("a run of --method " + Main.spelling(method) + " never adapts");
            }
            Scenes scenes = options.scenes(stored.run());
            Run run = stored.run().in(scenes);
            Task task = run.task(scenes, scene, target);
            Parameters adapted = new Parameters(stored.weights().layout(), arena);
            Scoring scoring = new Scoring(common, device, run, options.protocol(run, true));
            Evaluator.Result result =
                    scoring.with(List.of(task), true, evaluator -> evaluator.adapt(stored.weights(), task, adapted));
            RunLock lock = folder.claim(false);
            try (lock) {
                MetricsFile.writeRounds(folder, result.rounds());
                folder.write(run, stored.history().adaptedTo(task.toString()), adapted);
            }
            ScoreTable table = new ScoreTable(List.of(result), task.toString(), scoring.stages(true));
            common.result(table.json().put("run", out.toString()), "Saved to " + out + "\n\n" + table.text());
        }
        return 0;
    }
}
