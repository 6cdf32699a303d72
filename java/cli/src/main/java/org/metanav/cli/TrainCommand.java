package org.metanav.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.meta.Objective;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.run.Budget;
import org.metanav.navigation.run.Checkpoint;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.RunLock;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TaskRules;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.world.Arrival;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

@Command(
        name = "train",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Meta-train a policy, and score it in the validation rooms before and after adaptation.")
final class TrainCommand implements Callable<Integer> {
    /** The status of a process that Ctrl-C has ended. */
    static final int INTERRUPTED = 130;

    /** With the settings' own, these options say what a run is, and not where or how long it trains. */
    private static final List<String> OF_THE_TASKS =
            List.of("--words", "--targets", "--room-type", "--arrival", "--score-horizon");

    @Option(
            names = Preset.OPTION,
            paramLabel = "umaml-paper|log-paper",
            description = "A paper's experiment. Other options override it.")
    @Nullable
    Preset preset;

    @Mixin
    SceneOptions source;

    @Option(
            names = "--words",
            paramLabel = "FILE",
            description = "Word vectors of GloVe, word2vec or SAVN (default: a hash of each word).")
    @Nullable
    Path words;

    @Option(
            names = "--targets",
            paramLabel = "A",
            split = ",",
            description = "Objects to find, in every room that holds them (default: four for each room type).")
    List<String> targets = List.of();

    @Option(
            names = "--room-type",
            paramLabel = "TYPE",
            description = "Only kitchen, living-room, bedroom, bathroom or building.")
    @Nullable
    RoomType roomType;

    @Option(
            names = "--arrival",
            paramLabel = "in-view|nearest",
            description =
                    "In Matterport3D: the target is in view, or in view from its nearest viewpoint (default: in-view).")
    Arrival arrival = TaskRules.USUAL.arrival();

    @Option(
            names = "--score-horizon",
            paramLabel = "N",
            description = "The most steps of a scored episode, here and in evaluate (default: ${DEFAULT-VALUE}).")
    int scoringHorizon = TaskRules.USUAL.horizon();

    @Option(
            names = "--iterations",
            paramLabel = "N",
            description = "Outer steps to take, in all (default: 4000, or what a resumed run was given).")
    @Nullable
    Integer iterations;

    @Option(names = "--minutes", paramLabel = "M", description = "Train for this long in all, instead.")
    @Nullable
    Double minutes;

    @Option(names = "--steps", paramLabel = "N", description = "Train for this many steps in the rooms, instead.")
    @Nullable
    Long steps;

    @Option(
            names = "--out",
            paramLabel = "RUN",
            description = "A new or empty folder (default: the first free runs/N).")
    @Nullable
    Path out;

    @Option(names = "--force", description = "Replace the run that --out holds.")
    boolean force;

    @Option(names = "--resume", paramLabel = "RUN", description = "Go on from a run's checkpoint, with its settings.")
    @Nullable
    Path resume;

    @Option(
            names = "--checkpoint-seconds",
            paramLabel = "S",
            description = "The time between checkpoints (default: ${DEFAULT-VALUE}).")
    double checkpointSeconds = 60;

    @Option(
            names = OptionsFile.OPTION,
            paramLabel = "FILE",
            description = "A JSON object of these options, by name. The command line overrides it.")
    @Nullable
    Path optionsFile;

    @Mixin
    SettingsOptions options;

    @Mixin
    SpreadOptions spread;

    @Mixin
    Common common;

    /** Parses options that describe a run. A later one overrides an earlier, and the command prints nothing. */
    static TrainCommand describedBy(List<String> arguments, String source) {
        CommandLine silent =
                Main.commandLine().setErr(new PrintWriter(Writer.nullWriter())).setOverwrittenOptionsAllowed(true);
        try {
            ParseResult parsed = silent.parseArgs(Stream.concat(Stream.of("train"), arguments.stream())
                            .toArray(String[]::new))
                    .subcommand();
            TrainCommand command = parsed.commandSpec().commandLine().getCommand();
            for (OptionSpec option : parsed.matchedOptions()) {
                String name = option.longestName();
                if (!OF_THE_TASKS.contains(name) && command.options.own.findOption(name) == null) {
                    throw new IllegalArgumentException("can't take " + name);
                }
            }
            if (parsed.hasMatchedOption("--targets")) {
                List<String> lists = parsed.matchedOption("--targets").originalStringValues();
                command.targets = Arrays.asList(lists.get(lists.size() - 1).split(",", -1));
            }
            command.options.toSettings();
            return command;
        } catch (ParameterException | IllegalArgumentException e) {
            throw new IllegalArgumentException(source + ": " + e.getMessage(), e);
        }
    }

    @Override
    public Integer call() throws IOException {
        Optional<Budget> budget = budget();
        if (!(checkpointSeconds >= 0)) {
            throw new IllegalArgumentException("--checkpoint-seconds must be 0 or more, not " + checkpointSeconds);
        }
        return resume == null ? start(budget.orElse(Budget.DEFAULT)) : resume(new RunFolder(resume), budget);
    }

    private Optional<Budget> budget() {
        if (Stream.of(iterations, minutes, steps).filter(Objects::nonNull).count() > 1) {
            throw new IllegalArgumentException("give --iterations or --minutes or --steps, not several");
        }
        return Optional.ofNullable(iterations)
                .map(Budget::ofIterations)
                .or(() -> Optional.ofNullable(minutes).map(Budget::ofMinutes))
                .or(() -> Optional.ofNullable(steps).map(Budget::ofSteps));
    }

    /** The new run that these options describe. */
    TrainingPlan planIn(Scenes scenes) throws IOException {
        return TrainingPlan.on(scenes)
                .settings(options.toSettings())
                .network(options.network)
                .actions(Objects.requireNonNullElse(options.actions, scenes.usualActions()))
                .arrival(arrival)
                .scoringHorizon(scoringHorizon)
                .targets(targets)
                .roomType(roomType)
                .words(words)
                .build();
    }

    private int start(Budget budget) throws IOException {
        options.toSettings(); // Bad options are refused before any scene is read.
        if (out == null) {
            options.refuse(List.of("--force"), "without --out, a run gets a new folder");
        } else if (!force) {
            new RunFolder(out).requireUnused();
        }
        try (Device device = common.openDevice()) {
            Scenes scenes = source.read();
            TrainingPlan plan = planIn(scenes);
            try (Trainer trainer = spread.trainer(plan, device)) {
                RunFolder folder = out == null ? RunFolder.numberedIn(Path.of("runs")) : new RunFolder(out);
                RunLock lock = folder.claim(force);
                try (lock) {
                    SceneOptions.noteLeftOut(common, scenes);
                    notePlan(plan, trainer, scenes);
                    return trainFirst(
                            new TrainingLoop(common, folder, plan, trainer, budget, checkpointSeconds), scenes);
                }
            }
        }
    }

    /** A batch that is too large for the device leaves the folder free for the next try. */
    private int trainFirst(TrainingLoop loop, Scenes scenes) throws IOException {
        try {
            return train(loop, 0, scenes);
        } catch (RuntimeException | OutOfMemoryError e) {
            if (loop.trainer().optimisation().iterations() == 0) {
                loop.folder().clear();
            }
            throw e;
        }
    }

    private int resume(RunFolder folder, Optional<Budget> given) throws IOException {
        String reason = "a resumed run keeps its own settings and folder";
        options.refuse(List.of(Preset.OPTION, "--split-file", "--out", "--force"), reason);
        options.refuse(OF_THE_TASKS, reason);
        options.refuseAll(reason);
        RunLock lock = folder.claimToResume();
        try (lock) {
            Checkpoint checkpoint = Checkpoint.read(folder.checkpoint());
            Checkpoint.Course course = checkpoint.course();
            Budget budget = given.orElse(course.budget());
            long done = checkpoint.history().iterations();
            if (budget.iterations() > 0 && budget.iterations() < done) {
                throw new IllegalArgumentException(
                        "--iterations counts those of the whole run, which has taken " + done);
            }
            Scenes scenes = source.source == null ? checkpoint.run().readScenes() : source.read();
            TrainingPlan plan = checkpoint.planIn(scenes);
            try (Device device = common.openDevice(course.precision());
                    Trainer trainer = spread.trainer(plan, device)) {
                checkpoint.restore(folder.checkpoint(), trainer);
                common.note("Resuming after iteration " + done + ", on " + placeOf(trainer));
                return train(
                        new TrainingLoop(common, folder, plan, trainer, budget, checkpointSeconds),
                        course.seconds(),
                        scenes);
            }
        }
    }

    private int train(TrainingLoop loop, double secondsBefore, Scenes scenes) throws IOException {
        OptionalDouble seconds = loop.run(secondsBefore);
        if (seconds.isEmpty()) {
            return INTERRUPTED;
        }
        Optimisation state = loop.trainer().optimisation();
        ObjectNode result = JsonNodeFactory.instance
                .objectNode()
                .put("run", loop.folder().path().toString())
                .put("iterations", state.iterations())
                .put("steps", state.steps())
                .put("seconds", seconds.getAsDouble());
        String text = "Saved to " + loop.folder().path();
        Run run = loop.plan().run();
        TaskSet unseen = run.tasks(scenes, Split.VALIDATION, List.of());
        Scoring scoring =
                new Scoring(common, loop.trainer().device(), run, run.rules().protocol());
        List<Evaluator.Result> scores = List.of();
        if (unseen.tasks().isEmpty()) {
            common.note("There are no validation tasks, so nothing is scored");
        } else {
            ScoreTable table = scoring.table(state.trained(), unseen, Split.VALIDATION);
            scores = table.results();
            result.setAll(table.json());
            text += "\n\n" + table.text();
        }
        ReportCommand.leaveIn(loop.folder(), state, scoring, scores);
        common.result(result, text);
        return 0;
    }

    private static String placeOf(Trainer trainer) {
        int shards = trainer.optimisation().shards();
        return trainer.device() + (shards > 1 ? ", in " + shards + " shards" : "");
    }

    private void notePlan(TrainingPlan plan, Trainer trainer, Scenes scenes) {
        List<Task> tasks = plan.tasks().tasks();
        common.note("Training on " + tasks.size() + " tasks"
                + (scenes.recorded().isPresent() ? "" : " and their mirror images") + ", on " + placeOf(trainer));
        Scoring.noteLeftOut(common, plan.tasks(), Split.TRAIN);
        Settings settings = plan.run().settings();
        long types = tasks.stream().map(task -> task.room().type()).distinct().count();
        if (settings.method() == Settings.Method.UMAML
                && settings.model() == Objective.Model.GLOBAL
                && settings.measure().equals(Inequality.theil())
                && settings.tasks() <= types) {
            common.note("A batch holds no two tasks of one room type, so the inner penalty is zero: --tasks "
                    + 2 * types + " gives two of each");
        }
    }
}
