package org.metanav.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.metanav.cli.report.Metrics;
import org.metanav.cli.report.Report;
import org.metanav.cli.report.ScoredRun;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.TaskSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Score runs, and write one HTML page of their curves, scores and walks.")
final class ReportCommand implements Callable<Integer> {
    /** A run that has been read, and is yet to be scored. */
    private record Opened(RunFolder folder, RunFolder.Stored stored, Metrics metrics, TaskSet tasks, Scoring scoring) {}

    @Mixin
    RunOptions options;

    @Parameters(index = "1..*", paramLabel = "RUN2", description = "More runs, to compare on the same axes.")
    List<Path> others = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FILE", description = "The page to write (default: ${DEFAULT-VALUE}).")
    Path out = Path.of("report.html");

    @Option(names = "--force", description = "Replace --out even if it is not a report.")
    boolean force;

    @Option(
            names = "--split",
            paramLabel = "validation|test",
            description = "The rooms to score (default: validation).")
    Split split = Split.VALIDATION;

    @Option(
            names = "--protocol",
            paramLabel = "unseen|adaptivity",
            description = "As in evaluate. With adaptivity, methods that adapt while they walk get adaptation curves"
                    + " (default: unseen).")
    EvaluateCommand.Kind kind = EvaluateCommand.Kind.UNSEEN;

    @Option(names = "--targets", paramLabel = "A", split = ",", description = "Objects to find (default: each run's).")
    List<String> targets = List.of();

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        if (kind == EvaluateCommand.Kind.CROSS_SOURCE) {
            throw new IllegalArgumentException(
                    "a report has no --protocol cross-source: name other rooms with --scenes");
        }
        Report.requireRuns(1 + others.size());
        requireReplaceable();
        try (Device device = common.openDevice()) {
            List<ScoredRun> runs = open(device).stream().map(this::score).toList();
            requireReplaceable();
            new Report(runs, split).write(out, device);
        }
        common.result(JsonNodeFactory.instance.objectNode().put("report", out.toString()), "Saved to " + out);
        return 0;
    }

    private void requireReplaceable() throws IOException {
        if (Files.isDirectory(out)) {
            throw new BadFileException(out, "is a directory; name a file, such as " + new RunFolder(out).report());
        }
        if (!Files.isDirectory(out.toAbsolutePath().resolveSibling("."))) {
            throw new BadFileException(out, "its directory does not exist");
        }
        if (!force && Files.exists(out) && !Report.isReport(out)) {
            throw new BadFileException(out, "is not a report: name another file with --out, or give --force");
        }
    }

    /** Every run is read before any is scored, so that a wrong one is refused quickly. */
    private List<Opened> open(Device device) throws IOException {
        List<Path> paths = new ArrayList<>(List.of(options.folder));
        paths.addAll(others);
        Arena arena = new Arena(device);
        Map<Optional<Path>, Scenes> sources = new HashMap<>();
        List<Opened> opened = new ArrayList<>();
        for (Path path : paths) {
            RunFolder folder = new RunFolder(path);
            RunFolder.Stored stored = folder.read(arena);
            Run run = stored.run();
            Optional<Path> source = Optional.ofNullable(options.sceneFolder == null ? run.sceneFolder() : null);
            Scenes scenes = sources.containsKey(source) ? sources.get(source) : options.scenes(run);
            sources.put(source, scenes);
            Evaluator.Protocol protocol = options.protocol(run, kind == EvaluateCommand.Kind.ADAPTIVITY);
            opened.add(new Opened(
                    folder,
                    stored,
                    Metrics.read(folder, stored.history()),
                    tasksOf(path, run, scenes),
                    new Scoring(common, device, run, protocol)));
        }
        return opened;
    }

    private TaskSet tasksOf(Path path, Run run, Scenes scenes) throws BadFileException {
        try {
            return run.tasks(scenes, split, targets);
        } catch (IllegalArgumentException e) {
            throw new BadFileException(path, String.valueOf(e.getMessage()), e);
        }
    }

    private ScoredRun score(Opened run) {
        List<Evaluator.Result> results = List.of();
        if (run.tasks.tasks().isEmpty()) {
            common.note(run.folder.path() + " has no " + split.label() + " tasks, so it is not scored");
        } else {
            common.note("Scoring " + run.folder.path());
            results = run.scoring.table(run.stored.weights(), run.tasks, split).results();
        }
        return scored(run.folder, run.stored.history(), run.metrics, run.scoring, results);
    }

    private static ScoredRun scored(
            RunFolder folder,
            RunFolder.History history,
            Metrics metrics,
            Scoring scoring,
            List<Evaluator.Result> results) {
        Evaluator.Protocol protocol = scoring.protocol();
        String episodes = results.stream().anyMatch(result -> result.task().fixedEpisodes() > 0)
                ? "its fixed episodes"
                : protocol.episodes() + " episodes";
        return new ScoredRun(
                folder.path().toString(),
                Main.spelling(scoring.run().settings().method()),
                history,
                folder.isFinished(),
                metrics,
                results.size() + " tasks, each scored on " + episodes + " of up to " + protocol.horizon() + " steps, "
                        + scoring.stages(protocol.adaptivity()),
                results);
    }

    /** Leaves a page in a run that has just been trained and saved. A failure is only noted. */
    static void leaveIn(RunFolder folder, Optimisation state, Scoring scoring, List<Evaluator.Result> validation) {
        Path page = folder.report();
        try {
            RunFolder.History history = new RunFolder.History(state.iterations(), state.steps(), List.of());
            ScoredRun run = scored(folder, history, Metrics.read(folder, history), scoring, validation);
            new Report(List.of(run), Split.VALIDATION).write(page, scoring.device());
            scoring.common().note("Curves, scores and walks: " + page);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            scoring.common().note("The run is saved, but its report is not: " + e.getMessage());
        }
    }
}
