package org.metanav.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Evaluator.Result;
import org.metanav.navigation.train.Score;
import org.metanav.navigation.train.Summary;

/** SR and SPL by room type and by room, as dots on a common scale, and as tables. */
final class Scores {
    private static final int MOST_ROOMS = 50;

    private static final double LEFT = 128;
    private static final double RIGHT = Svg.WIDTH - 20;
    private static final double TOP = 26;
    private static final double MARK_HEIGHT = 9;

    private record Mark(int run, Score before, Score after) {}

    private record Row(String name, List<Mark> marks) {
        double worst() {
            return marks.stream().mapToDouble(mark -> mark.after.spl()).min().orElseThrow();
        }

        double height() {
            return (marks.size() + 1) * MARK_HEIGHT;
        }
    }

    private final List<ScoredRun> runs;

    Scores(List<ScoredRun> runs) {
        this.runs = runs;
    }

    static String nameOf(RoomType type) {
        return type.name().charAt(0) + type.label().substring(1).replace('_', ' ');
    }

    void fill(Section section) {
        section.paragraph("A ring is the score before adaptation, and a dot the score after it."
                + (runs.size() > 1 ? " Within a row, the runs stand in the legend's order." : ""));
        section.legend(runs);
        show(section, "room type", rows(result -> result.task().room().type(), Scores::nameOf));
        List<Row> rooms = rows(result -> result.task().room().name(), name -> name);
        rooms.sort(Comparator.comparingDouble(Row::worst));
        int shown = Math.min(rooms.size(), MOST_ROOMS);
        section.paragraph("The rooms are in order of their SPL after adaptation, the worst first."
                + (shown < rooms.size() ? " Of " + rooms.size() + ", the first " + shown + " are shown." : ""));
        show(section, "room", rooms.subList(0, shown));
    }

    private <K extends Comparable<K>> List<Row> rows(Function<Result, K> key, Function<K, String> name) {
        Map<K, Row> rows = new TreeMap<>();
        for (int i = 0; i < runs.size(); i++) {
            int run = i;
            Curves.group(runs.get(run).results(), key)
                    .forEach((group, results) -> rows.computeIfAbsent(
                                    group, unused -> new Row(name.apply(group), new ArrayList<>()))
                            .marks
                            .add(new Mark(
                                    run,
                                    Summary.of(results, Result::before).mean(),
                                    Summary.of(results, Result::after).mean())));
        }
        return new ArrayList<>(rows.values());
    }

    private void show(Section section, String group, List<Row> rows) {
        section.pictures(List.of(plot("SR", group, rows, Score::sr), plot("SPL", group, rows, Score::spl)));
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("", "Run", "SR", "SPL", "SPL in metres"));
        for (Row row : rows) {
            row.marks.forEach(mark -> table.add(List.of(
                    row.name,
                    runs.get(mark.run).name(),
                    Section.change(mark.before.sr(), mark.after.sr()),
                    Section.change(mark.before.spl(), mark.after.spl()),
                    Section.change(mark.before.splMetres(), mark.after.splMetres()))));
        }
        section.foldedTable("The figures by " + group, table);
    }

    private Element plot(String name, String group, List<Row> rows, ToDoubleFunction<Score> figure) {
        double bottom = TOP + rows.stream().mapToDouble(Row::height).sum();
        Element svg = Svg.picture(bottom + 44, name + " by " + group);
        Svg.text(svg, LEFT, 12, "start", name + " by " + group).set("font-weight", "bold");
        Axis axis = Axis.ofShares(name);
        axis.drawAcross(svg, LEFT, RIGHT, TOP, bottom);
        double top = TOP;
        for (Row row : rows) {
            Svg.text(svg, LEFT - 8, top + row.height() / 2, "end", Svg.shortened(row.name, (LEFT - 12) / Svg.FONT))
                    .add("title")
                    .text(row.name);
            Pen.solid(Svg.GRID, 1).draw(svg, Svg.line(0, top, RIGHT, top));
            for (Mark mark : row.marks) {
                top += MARK_HEIGHT;
                String colour = Pen.numbered(mark.run).colour();
                double before = axis.place(figure.applyAsDouble(mark.before), LEFT, RIGHT);
                double after = axis.place(figure.applyAsDouble(mark.after), LEFT, RIGHT);
                Element marks = svg.add("g").set("stroke", colour).set("fill", colour);
                marks.add("title").text(runs.get(mark.run).name());
                marks.add("path").set("d", Svg.line(before, top, after, top));
                Svg.circle(marks, before, top, 4).set("fill", "#fff");
                Svg.circle(marks, after, top, 3);
            }
            top += MARK_HEIGHT;
        }
        return svg;
    }
}
