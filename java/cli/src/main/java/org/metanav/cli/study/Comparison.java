package org.metanav.cli.study;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.metanav.cli.study.Bootstrap.Interval;

/** One setting's rows side by side, as JSON and as Markdown. */
public final class Comparison {
    /** The row that the others are compared with. */
    public static final String BASELINE = "maml";

    private static final int DRAWS = 2000;

    /** The SD of SR and of SPL across groups. */
    private record Spread(double sr, double spl) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Line(
            String name,
            int seeds,
            double[] sr,
            double[] spl,
            Map<Figure, Interval> figures,
            Map<Figure, Interval> difference,
            Spread byEpisodes,
            Spread byShuffling) {}

    private final Setting setting;
    private final Grouping grouping;
    private final List<Line> lines = new ArrayList<>();

    /** Each row has its agents' scores, by seed. All must be of the same tasks, in the same order, and of two groups or more. */
    public Comparison(Setting setting, Map<String, List<List<TaskScore>>> rows) {
        this.setting = setting;
        List<TaskScore> tasks = rows.values().iterator().next().get(0);
        grouping = setting == Setting.LOCAL
                ? Grouping.of(tasks, TaskScore::room, TaskScore::target)
                : Grouping.of(tasks, TaskScore::type, TaskScore::room);
        Bootstrap bootstrap = new Bootstrap(grouping, DRAWS);
        List<List<TaskScore>> baseline = rows.get(BASELINE);
        rows.forEach((name, agents) -> {
            if (agents.stream().anyMatch(own -> !namesOf(own).equals(namesOf(tasks)))) {
                throw new IllegalArgumentException(
                        "the row " + name + " was scored on other tasks than the first row, so they can't be compared");
            }
            Map<Figure, Double> shuffled = bootstrap.shuffled(agents);
            lines.add(new Line(
                    name,
                    agents.size(),
                    groupMeans(agents, TaskScore::sr),
                    groupMeans(agents, TaskScore::spl),
                    bootstrap.of(agents),
                    baseline == null || name.equals(BASELINE) ? Map.of() : bootstrap.difference(agents, baseline),
                    new Spread(noise(agents, TaskScore::srVariance), noise(agents, TaskScore::splVariance)),
                    new Spread(shuffled.getOrDefault(Figure.SR_SD, 0.0), shuffled.getOrDefault(Figure.SPL_SD, 0.0))));
        });
    }

    private static List<List<String>> namesOf(List<TaskScore> tasks) {
        return tasks.stream().map(task -> List.of(task.room(), task.target())).toList();
    }

    private double[] groupMeans(List<List<TaskScore>> agents, ToDoubleFunction<TaskScore> score) {
        List<double[]> each =
                agents.stream().map(tasks -> grouping.means(tasks, score)).toList();
        return IntStream.range(0, grouping.names().size())
                .mapToDouble(group -> each.stream()
                        .mapToDouble(means -> means[group])
                        .average()
                        .orElseThrow())
                .toArray();
    }

    private double noise(List<List<TaskScore>> agents, ToDoubleFunction<TaskScore> variance) {
        return agents.stream()
                .mapToDouble(tasks -> grouping.noise(tasks, variance))
                .average()
                .orElseThrow();
    }

    public ObjectNode json() {
        ObjectNode rows = JsonNodeFactory.instance.objectNode();
        for (Line line : lines) {
            ObjectNode row = rows.putObject(line.name).put("seeds", line.seeds);
            put(row, line.figures);
            if (!line.difference.isEmpty()) {
                put(row.putObject("minus_" + BASELINE), line.difference);
            }
            ObjectNode groups = row.putObject("groups");
            for (int group = 0; group < line.sr.length; group++) {
                groups.putObject(grouping.names().get(group))
                        .put("sr", line.sr[group])
                        .put("spl", line.spl[group]);
            }
            row.putObject("episode_noise").put("sr_sd", line.byEpisodes.sr).put("spl_sd", line.byEpisodes.spl);
            row.putObject("shuffled").put("sr_sd", line.byShuffling.sr).put("spl_sd", line.byShuffling.spl);
        }
        return rows;
    }

    private static void put(ObjectNode row, Map<Figure, Interval> figures) {
        figures.forEach((figure, interval) -> row.putObject(figure.key())
                .put("value", interval.value())
                .put("low", interval.low())
                .put("high", interval.high()));
    }

    /** In points of a hundred. */
    public String markdown() {
        List<String> titles =
                Arrays.stream(Figure.values()).map(figure -> figure.title).toList();
        StringBuilder text =
                new StringBuilder("## " + setting.title() + "\n\nSR / SPL, and their SD across these columns:\n\n");
        table(
                text,
                Stream.concat(
                                grouping.names().stream().map(Comparison::asText),
                                Stream.of("SD", "from episodes", "shuffled"))
                        .toList(),
                lines,
                line -> Stream.concat(
                        IntStream.range(0, line.sr.length).mapToObj(group -> pair(line.sr[group], line.spl[group])),
                        Stream.of(spreadOf(line), line.byEpisodes, line.byShuffling)
                                .map(spread -> pair(spread.sr, spread.spl))));
        text.append("Means over the seeds, with 95% intervals. Chance alone gives an SD above zero:\n\n");
        table(
                text,
                Stream.concat(Stream.of("seeds"), titles.stream()).toList(),
                lines,
                line -> Stream.concat(
                        Stream.of(String.valueOf(line.seeds)),
                        line.figures.values().stream().map(interval -> format("%.1f", interval))));
        List<Line> paired =
                lines.stream().filter(line -> !line.difference.isEmpty()).toList();
        if (!paired.isEmpty()) {
            text.append("Paired differences from `" + BASELINE
                    + "`, over the seeds that both have. Those whose interval leaves out zero are bold:\n\n");
            table(
                    text,
                    titles,
                    paired,
                    line -> line.difference.values().stream()
                            .map(interval -> format(
                                    interval.low() > 0 || interval.high() < 0 ? "**%+.1f**" : "%+.1f", interval)));
        }
        return text.toString();
    }

    private static Spread spreadOf(Line line) {
        return new Spread(
                Objects.requireNonNull(line.figures.get(Figure.SR_SD)).value(),
                Objects.requireNonNull(line.figures.get(Figure.SPL_SD)).value());
    }

    private static void table(
            StringBuilder text, List<String> columns, List<Line> lines, Function<Line, Stream<String>> cells) {
        text.append("| row | ")
                .append(String.join(" | ", columns))
                .append(" |\n|")
                .append("---|".repeat(columns.size() + 1))
                .append('\n');
        lines.forEach(line ->
                text.append(cells.apply(line).collect(Collectors.joining(" | ", "| `" + line.name + "` | ", " |\n"))));
        text.append('\n');
    }

    private static String pair(double sr, double spl) {
        return String.format(Locale.ROOT, "%.1f / %.1f", 100 * sr, 100 * spl);
    }

    private static String format(String value, Interval interval) {
        return String.format(
                Locale.ROOT,
                value + " (%.1f, %.1f)",
                100 * interval.value(),
                100 * interval.low(),
                100 * interval.high());
    }

    /** Keeps a room's name from being read as markup. */
    private static String asText(String name) {
        return name.replaceAll("\\p{Cntrl}", " ").replaceAll("[\\\\`*\\[\\]<>|&~$]", "\\\\$0");
    }
}
