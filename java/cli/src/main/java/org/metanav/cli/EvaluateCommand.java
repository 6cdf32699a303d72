package org.metanav.cli;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.train.Evaluator.Protocol;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.TaskSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "evaluate",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Score a run in unseen rooms, before and after adaptation.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class EvaluateCommand implements Callable<Integer> {
    enum Kind {
        UNSEEN,
        CROSS_SOURCE,
        ADAPTIVITY
    }

    @Mixin
    RunOptions options;

    @Option(
            names = "--protocol",
            paramLabel = "P",
            description = "unseen: rooms of the run's scenes. cross-source: those of --scenes, or else the generated"
                    + " rooms. adaptivity: weights are kept over earlier episodes in each room (default: unseen).")
    Kind kind = Kind.UNSEEN;

    @Spec
    CommandSpec spec;

    @Option(names = "--split", paramLabel = "test|validation", description = "The rooms to score (default: test).")
    Split split = Split.TEST;

    @Option(names = "--targets", paramLabel = "A", split = ",", description = "Objects to find (default: the run's).")
    List<String> targets = List.of();

    @Mixin
    EpisodeOption episodes;

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        try (Device device = common.openDevice()) {
            RunFolder.Stored stored = options.read(new Arena(device), common);
            Protocol protocol = options.protocol(stored.run(), kind == Kind.ADAPTIVITY);
            Settings.Method method = stored.run().settings().method();
            boolean hasEarlierEpisodes = !method.isOnline() || (method.adaptsWhileWalking() && kind == Kind.ADAPTIVITY);
            if (!hasEarlierEpisodes && spec.commandLine().getParseResult().hasMatchedOption("--adapt-episodes")) {
                throw new IllegalArgumentException(
                        "--adapt-episodes would do nothing: --method " + Main.spelling(method)
                                + (method.adaptsWhileWalking()
                                        ? " gets earlier episodes only with --protocol adaptivity"
                                        : " never adapts"));
            }
            Scenes scenes = kind == Kind.CROSS_SOURCE ? otherSource(stored.run()) : options.scenes(stored.run());
            TaskSet tasks =
                    episodes.file == null ? tasksOfSplit(stored.run(), scenes) : tasksOfEpisodes(stored.run(), scenes);
            if (!stored.history().adaptedTo().isEmpty()) {
                common.note("These weights have been adapted to "
                        + String.join(", and to ", stored.history().adaptedTo()));
            }
            if (kind == Kind.CROSS_SOURCE) {
                common.note("Scoring in the other source: " + scenes);
            }
            ScoreTable table =
                    new Scoring(common, device, stored.run(), protocol).table(stored.weights(), tasks, split);
            common.result(table.json(), table.text());
        }
        return 0;
    }

    private TaskSet tasksOfSplit(Run run, Scenes scenes) {
        return requireSome(
                run.tasks(scenes, split, targets),
                "no " + split.label() + " room in " + scenes + " has a task for the run's room types and targets");
    }

    private TaskSet tasksOfEpisodes(Run run, Scenes scenes) throws IOException {
        if (!targets.isEmpty() || spec.commandLine().getParseResult().hasMatchedOption("--split")) {
            throw new IllegalArgumentException(
                    "--test-episodes names its own rooms and targets: leave --split and --targets out");
        }
        return requireSome(run.tasksOfEpisodes(episodes.addTo(scenes)), "none of the episodes can be scored");
    }

    private static TaskSet requireSome(TaskSet tasks, String problem) {
        if (tasks.tasks().isEmpty()) {
            throw new IllegalArgumentException(problem
                    + (tasks.leftOut().isEmpty() ? "" : "; " + tasks.leftOut().get(0)));
        }
        return tasks;
    }

    private Scenes otherSource(Run run) throws IOException {
        if (options.sceneFolder == null && run.sceneFolder() == null) {
            throw new IllegalArgumentException(
                    "the run was trained on the generated rooms: name the other source's folder with --scenes");
        }
        Scenes scenes = options.sceneFolder == null ? Scenes.generated() : options.scenes(run);
        Set<String> known = run.split().values().stream().flatMap(List::stream).collect(Collectors.toSet());
        if (scenes.rooms().stream().anyMatch(room -> known.contains(room.name()))) {
            throw new IllegalArgumentException("the run knows some of its rooms, so " + scenes + " is no other source"
                    + (options.sceneFolder == null ? "" : ": leave --scenes out to score it in the generated rooms"));
        }
        return scenes;
    }
}
