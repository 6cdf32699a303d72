package org.metanav.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.cli.study.Comparison;
import org.metanav.cli.study.Row;
import org.metanav.cli.study.Setting;
import org.metanav.cli.study.TaskScore;
import org.metanav.kernels.Device;
import org.metanav.learn.io.AtomicFile;
import org.metanav.navigation.run.Budget;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Jobs;
import org.metanav.navigation.world.Split;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "study",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Train methods over several seeds on equal budgets, and compare them. Run it again to go on.")
final class StudyCommand implements Callable<Integer> {
    private static final long STEPS = 3_000_000;
    private static final int MAX_SEEDS = 1000;
    private static final long QUICK_STEPS = 500_000;
    private static final int QUICK_SEEDS = 3;
    private static final int QUICK_EPISODES = 20;
    private static final List<String> QUICK_ROWS = List.of(
            Row.RANDOM, Comparison.BASELINE, Row.DEFAULT, "theil", "gini", "theil-printed", "plain", "recurrent");

    @Mixin
    SceneOptions source;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The study's folder (default: runs/study, or runs/quick-study).")
    @Nullable
    Path out;

    @Option(names = "--quick", description = "A few rows, with three short runs of each.")
    boolean quick;

    @Option(
            names = "--steps",
            paramLabel = "N",
            description = "Steps in the rooms for each run (default: " + STEPS + ").")
    @Nullable
    Long steps;

    @Option(
            names = "--seeds",
            paramLabel = "N",
            description = "Runs of each row (default: 5 for MAML and UMAML, and 3 for the rest).")
    @Nullable
    Integer seeds;

    @Option(
            names = "--tables",
            paramLabel = "T",
            split = ",",
            description = "Some of local, global and hard (default: all).")
    List<Setting> settings = List.of(Setting.values());

    @Option(names = "--rows", paramLabel = "NAME", split = ",", description = "Only these of the usual rows.")
    List<String> chosen = List.of();

    @Option(
            names = "--row",
            paramLabel = "'NAME=OPTIONS'",
            description = "A row of your own, from options of train. It may be repeated.")
    List<Row> own = List.of();

    @Option(names = "--with", paramLabel = "'OPTIONS'", description = "Options of train for every row.")
    String shared = "";

    @Option(
            names = "--split",
            paramLabel = "test|validation",
            description = "The rooms to score (default: validation, so that you can tune).")
    Split part = Split.VALIDATION;

    @Option(names = "--episodes", paramLabel = "N", description = "Episodes scored in a task (default: 100).")
    @Nullable
    Integer episodes;

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        Path folder = Objects.requireNonNullElse(out, Path.of("runs", quick ? "quick-study" : "study"));
        Budget budget = Budget.ofSteps(Objects.requireNonNullElse(steps, quick ? QUICK_STEPS : STEPS));
        int scored =
                Objects.requireNonNullElse(episodes, quick ? QUICK_EPISODES : Evaluator.Protocol.STANDARD.episodes());
        Settings.requireWithin("--episodes", scored, 2, Settings.MAX_EPISODES);
        List<String> options =
                shared.isBlank() ? List.of() : List.of(shared.strip().split("\\s+"));
        List<StudyCell> cells = cells(new StudyCell.Frame(folder, source.read(), budget, part, scored, options));
        Map<StudyCell, List<TaskScore>> scores = scoresOf(cells);
        if (scores.size() < cells.size()) {
            common.note("Stopped. The same command goes on from here");
            return TrainCommand.INTERRUPTED;
        }
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("study", folder.toString())
                .put("split", part.label())
                .put("steps", budget.steps());
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "# Study\n\nScores in the %s rooms after adaptation, in points of a hundred. Each run took %,d steps, and was scored on %d episodes a task.\n\n",
                part.label(),
                budget.steps(),
                scored));
        cells.stream()
                .collect(Collectors.groupingBy(
                        cell -> cell.setting,
                        LinkedHashMap::new,
                        Collectors.groupingBy(
                                cell -> cell.row.name(),
                                LinkedHashMap::new,
                                Collectors.mapping(scores::get, Collectors.toList()))))
                .forEach((setting, rows) -> {
                    Comparison comparison = new Comparison(setting, rows);
                    json.set(setting.label(), comparison.json());
                    text.append(comparison.markdown());
                });
        Path file = Files.createDirectories(folder).resolve("study-" + part.label() + ".md");
        AtomicFile.write(file, stream -> stream.write(text.toString().getBytes(StandardCharsets.UTF_8)));
        common.note("Saved to " + file);
        common.result(json, text.toString());
        return 0;
    }

    private List<StudyCell> cells(StudyCell.Frame frame) {
        List<Row> rows = rows();
        List<StudyCell> cells = new ArrayList<>();
        for (Setting setting : settings.stream().distinct().toList()) {
            for (Row row : rows) {
                int count = Objects.requireNonNullElse(seeds, quick ? QUICK_SEEDS : row.seeds());
                Settings.requireWithin("--seeds", count, 2, MAX_SEEDS);
                for (int seed = 1;
                        seed <= count && (row.settings().contains(setting) || chosen.contains(row.name()));
                        seed++) {
                    cells.add(new StudyCell(frame, setting, row, seed));
                }
            }
        }
        return cells;
    }

    private List<Row> rows() {
        List<String> usual = Row.usual().stream().map(Row::name).toList();
        for (String name : chosen) {
            if (!usual.contains(name)) {
                throw new IllegalArgumentException(
                        "there is no row '" + name + "'; the rows are " + String.join(", ", usual));
            }
        }
        Set<String> taken = new HashSet<>(usual);
        for (Row row : own) {
            if (!taken.add(row.name())) {
                throw new IllegalArgumentException("there is a row named " + row.name() + " already");
            }
        }
        List<String> wanted = !chosen.isEmpty() ? chosen : quick ? QUICK_ROWS : usual;
        return Stream.concat(Row.usual().stream().filter(row -> wanted.contains(row.name())), own.stream())
                .toList();
    }

    /** On a CPU each thread takes runs of its own, which is faster than sharing each run, and changes no result. */
    private Map<StudyCell, List<TaskScore>> scoresOf(List<StudyCell> cells) throws IOException {
        Queue<StudyCell> waiting = new ConcurrentLinkedQueue<>(cells);
        Map<StudyCell, List<TaskScore>> scores = new ConcurrentHashMap<>();
        try (Device device = common.openDevice()) {
            common.note("A study of " + cells.size() + " runs, on " + device);
            int workers = device.isGpu() ? 1 : Math.min(device.threads(), cells.size());
            Jobs.await(IntStream.range(0, workers)
                    .mapToObj(worker -> CompletableFuture.runAsync(
                            () -> {
                                try (Device part = workers == 1
                                        ? null
                                        : Device.open("cpu", device.threads() / workers, device.precision())) {
                                    work(waiting, part == null ? device : part, scores, cells.size());
                                } finally {
                                    waiting.clear();
                                }
                            },
                            task -> new Thread(task).start()))
                    .toList());
        }
        return scores;
    }

    private void work(Queue<StudyCell> waiting, Device device, Map<StudyCell, List<TaskScore>> scores, int total) {
        for (StudyCell cell = waiting.poll(); cell != null; cell = waiting.poll()) {
            try {
                Optional<List<TaskScore>> tasks = cell.scores(device);
                if (tasks.isEmpty()) {
                    return;
                }
                scores.put(cell, tasks.get());
                common.note(scores.size() + " of " + total + ": " + cell);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
