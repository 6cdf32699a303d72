package org.metanav.cli.report;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.metanav.kernels.Device;
import org.metanav.learn.io.AtomicFile;
import org.metanav.navigation.train.Evaluator.Result;
import org.metanav.navigation.train.Score;
import org.metanav.navigation.train.Summary;
import org.metanav.navigation.world.Split;

/** One HTML page about some runs, which loads nothing and runs nothing. */
public record Report(List<ScoredRun> runs, Split split) {
    /** More can't be told apart in a chart. */
    public static final int MAX_RUNS = Pen.DISTINCT;

    /** Every report starts so, and is known by it. */
    private static final String SIGNATURE = "<!DOCTYPE html><!-- metanav report -->";

    private static final String STYLE = """
            body { font: 16px/1.45 sans-serif; color: #222; background: #fff; overflow-wrap: anywhere;
              max-width: 1260px; margin: 0 auto; padding: 12px }
            h2 { margin: 1.6em 0 .4em; border-bottom: 1px solid #ddd }
            p { max-width: 50em }
            figure { margin: 0 }
            figcaption { font-size: 14px; color: #555; padding-left: 10px }
            summary { cursor: pointer; color: #0072b2 }
            .pictures { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 16px 24px; margin: 12px 0 }
            .pictures svg, .pictures figure { width: 400px; max-width: 100%; height: auto }
            .legend { display: flex; flex-wrap: wrap; gap: 2px 20px; list-style: none; padding: 0; font-size: 14px }
            .legend svg { margin-right: 6px }
            .table { overflow-x: auto }
            table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
            th, td { padding: 4px 16px 4px 0; text-align: left; white-space: nowrap; border-bottom: 1px solid #ddd }
            """;

    public Report {
        requireRuns(runs.size());
        runs = List.copyOf(runs);
    }

    public static void requireRuns(int count) {
        if (count < 1 || count > MAX_RUNS) {
            throw new IllegalArgumentException("a report shows 1 to " + MAX_RUNS + " runs, not " + count);
        }
    }

    /** Whether {@link #write} made this file. */
    public static boolean isReport(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        byte[] signature = SIGNATURE.getBytes(StandardCharsets.UTF_8);
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(signature.length), signature);
        }
    }

    /** Replaces the file. The device computes the measures of inequality. */
    public void write(Path file, Device device) throws IOException {
        byte[] bytes = (SIGNATURE + page(device).markup() + "\n").getBytes(StandardCharsets.UTF_8);
        AtomicFile.write(file, out -> out.write(bytes));
    }

    private Element page(Device device) {
        Element html = new Element("html").set("lang", "en");
        Element head = html.add("head");
        head.add("meta").set("charset", "utf-8");
        head.add("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1");
        head.add("meta")
                .set("http-equiv", "Content-Security-Policy")
                .set("content", "default-src 'none'; style-src 'unsafe-inline'");
        head.add("title").text("metanav: " + runs.stream().map(ScoredRun::name).collect(Collectors.joining(", ")));
        head.add("style").text(STYLE.replace('\n', ' '));
        Element body = html.add("body");
        body.add("h1").text("metanav report");
        overview(new Section(body, "runs", "In the " + split.label() + " rooms"));
        Curves.learning(new Section(body, "learning", "Learning"), runs);
        if (runs.stream().anyMatch(run -> !run.results().isEmpty())) {
            Curves.adaptation(new Section(body, "adaptation", "Adaptation"), runs);
            new Scores(runs).fill(new Section(body, "scores", "Scores by type and room"));
            Costs.fill(new Section(body, "costs", "Inequality of the tasks' costs"), runs, device);
            Walks.fill(new Section(body, "walks", "Walks"), runs);
        }
        return html;
    }

    private void overview(Section section) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("Run", "SR", "SPL", "Worst type's SR", "SD of SPL", "Method", "Iterations", "Steps"));
        for (ScoredRun run : runs) {
            List<String> row = new ArrayList<>(List.of(run.name()));
            row.addAll(figures(run.results()));
            row.add(run.method());
            row.add(String.format(Locale.ROOT, "%,d", run.history().iterations()));
            row.add(String.format(Locale.ROOT, "%,d", run.history().steps()));
            table.add(row);
        }
        section.table(table);
        section.paragraph("Figures are before → after adaptation. SR is the share of episodes that succeed. SPL weighs"
                + " each success by the shortest path's actions over those taken. Means and SD are across room types.");
        runs.forEach(run -> section.paragraph(run.name() + ": " + describe(run)));
        long taskSets = runs.stream()
                .map(run -> run.results().stream()
                        .map(result ->
                                result.task() + " " + result.task().graph().actions())
                        .collect(Collectors.toSet()))
                .distinct()
                .count();
        if (taskSets > 1) {
            section.paragraph(
                    "These runs were not scored on the same tasks with the same actions, so their scores don't compare.");
        }
    }

    private static List<String> figures(List<Result> results) {
        if (results.isEmpty()) {
            return List.of("–", "–", "–", "–");
        }
        Summary before = Summary.of(results, Result::before);
        Summary after = Summary.of(results, Result::after);
        OptionalDouble spread = before.deviation(Score::spl);
        return List.of(
                Section.change(before.mean().sr(), after.mean().sr()),
                Section.change(before.mean().spl(), after.mean().spl()),
                Section.change(before.worst(Score::sr), after.worst(Score::sr)),
                spread.isEmpty()
                        ? "–"
                        : Section.change(
                                spread.getAsDouble(),
                                after.deviation(Score::spl).orElseThrow()));
    }

    private String describe(ScoredRun run) {
        List<String> adaptedTo = run.history().adaptedTo();
        return (run.results().isEmpty() ? "no " + split.label() + " room has a task." : run.scoring() + ".")
                + (run.finished() ? "" : " The run is not finished: this is its latest checkpoint.")
                + (adaptedTo.isEmpty()
                        ? ""
                        : " Its weights have been adapted to " + String.join(", and to ", adaptedTo) + ".");
    }
}
