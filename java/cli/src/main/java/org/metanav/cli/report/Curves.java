package org.metanav.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.metanav.learn.meta.Adaptation;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Evaluator.Result;

/** The learning and adaptation curves of some runs. */
final class Curves {
    /** A chart with more rooms than this, over all runs, shows their mean alone. */
    private static final int MOST_ROOMS = 20;

    private static final String EPISODES = "Episodes of adaptation";
    private static final String RETURN = "Mean return";

    private Curves() {}

    static void learning(Section section, List<ScoredRun> runs) {
        List<Element> pictures = new ArrayList<>();
        boolean showsBefore = false;
        for (String figure : List.of("sr", "spl")) {
            String name = figure.toUpperCase(Locale.ROOT);
            Chart chart = new Chart(name + " in the training rooms");
            for (int i = 0; i < runs.size(); i++) {
                ScoredRun run = runs.get(i);
                List<Curve.Point> before = run.metrics().curve(figure + "_before");
                List<Curve.Point> after = run.metrics().curve(figure + "_after");
                if (runs.size() == 1 && !before.equals(after)) {
                    showsBefore = true;
                    chart.add("before the inner steps", Pen.numbered(i).faint(), before);
                }
                chart.add(run.name(), Pen.numbered(i), after);
            }
            if (!chart.isEmpty()) {
                pictures.add(chart.picture(
                        Axis.around("Steps taken in training", chart.values(Curve.Point::x)), Axis.ofShares(name)));
            }
        }
        if (!pictures.isEmpty()) {
            section.paragraph("The training episodes"
                    + (showsBefore ? ", after the inner steps and (faint) before them" : ", after any inner steps")
                    + ". In a long run, a point is the mean of a stretch of iterations.");
            section.legend(runs);
            section.pictures(pictures);
        }
        for (ScoredRun run : runs) {
            if (run.metrics().curve("sr_after").isEmpty()) {
                section.paragraph(run.name() + " holds no metrics of training.");
            }
        }
    }

    static void adaptation(Section section, List<ScoredRun> runs) {
        Chart all = new Chart("All tasks");
        Chart stored = new Chart("The adaptation that made the run");
        Map<RoomType, Chart> byType = new EnumMap<>(RoomType.class);
        for (int i = 0; i < runs.size(); i++) {
            ScoredRun run = runs.get(i);
            Pen pen = Pen.numbered(i);
            List<Result> adapted = run.results().stream()
                    .filter(result -> !result.rounds().isEmpty())
                    .toList();
            all.add(run.name(), pen, meanReturns(adapted));
            stored.add(run.name(), pen, run.metrics().curve("mean_return"));
            group(adapted, result -> result.task().room().type()).forEach((type, results) -> {
                Chart chart = byType.computeIfAbsent(type, unused -> new Chart(Scores.nameOf(type)));
                Map<String, List<Result>> rooms =
                        group(results, result -> result.task().room().name());
                if (rooms.size() * runs.size() <= MOST_ROOMS) {
                    rooms.forEach((room, own) -> chart.add(room, pen.faint(), meanReturns(own)));
                }
                chart.add(run.name(), pen, meanReturns(results));
            });
        }
        List<Chart> charts = new ArrayList<>(byType.values());
        if (charts.size() > 1) {
            charts.add(0, all);
        }
        if (!stored.isEmpty()) {
            charts.add(stored);
        }
        if (!charts.isEmpty()) {
            section.paragraph("The return of each round of episodes in the scored rooms, as a mean over tasks. Faint"
                    + " lines are single rooms. An episode earns 1 on arrival, less 0.01 a step, and a failure counts as the longest episode. A task that has stopped"
                    + " adapting counts with its last round that was not undone.");
            section.legend(runs);
            Axis x = Axis.around(EPISODES, charts.stream().flatMapToDouble(chart -> chart.values(Curve.Point::x)));
            Axis y = Axis.around(RETURN, charts.stream().flatMapToDouble(chart -> chart.values(Curve.Point::y)));
            section.pictures(charts.stream().map(chart -> chart.picture(x, y)).toList());
        }
        String without = runs.stream()
                .filter(run -> run.results().stream()
                        .allMatch(result -> result.rounds().isEmpty()))
                .map(ScoredRun::name)
                .collect(Collectors.joining(", "));
        if (!without.isEmpty()) {
            section.paragraph(without + " walked no episodes of adaptation before the scored ones. A method that"
                    + " adapts while it walks gets them with report --protocol adaptivity.");
        }
    }

    static <K extends Comparable<K>> Map<K, List<Result>> group(List<Result> results, Function<Result, K> key) {
        return results.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }

    /** All tasks of a run have rounds of the same sizes, until they stop. */
    static List<Curve.Point> meanReturns(List<Result> results) {
        List<Adaptation.Round> longest = results.stream()
                .map(Result::rounds)
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of());
        double[] sums = new double[longest.size()];
        for (Result result : results) {
            double standing = 0;
            for (int i = 0; i < sums.length; i++) {
                if (i < result.rounds().size()) {
                    Adaptation.Round round = result.rounds().get(i);
                    standing = round.kept() ? round.meanReturn() : standing;
                    sums[i] += round.meanReturn();
                } else {
                    sums[i] += standing;
                }
            }
        }
        Curve curve = new Curve();
        for (int i = 0; i < sums.length; i++) {
            curve.add(longest.get(i).episodes(), sums[i] / results.size());
        }
        return curve.points();
    }
}
