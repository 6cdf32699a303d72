package org.metanav.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Score;
import org.metanav.navigation.train.Summary;

/** Scores before and after adaptation, as JSON and as text. */
final class ScoreTable {
    private static final List<ToDoubleFunction<Score>> FIGURES = List.of(Score::sr, Score::spl, Score::splMetres);

    private final List<Evaluator.Result> results;
    private final Summary before;
    private final Summary after;
    private final String title;

    ScoreTable(List<Evaluator.Result> results, String subject, String stages) {
        this.results = results;
        before = Summary.of(results, Evaluator.Result::before);
        after = Summary.of(results, Evaluator.Result::after);
        title = subject + ", " + stages;
    }

    List<Evaluator.Result> results() {
        return results;
    }

    ObjectNode json() {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        fill(object.putObject("before"), before);
        fill(object.putObject("after"), after);
        return object;
    }

    private static void fill(ObjectNode object, Summary summary) {
        put(object, summary.mean())
                .put("sr_sd", orNull(summary.deviation(Score::sr)))
                .put("spl_sd", orNull(summary.deviation(Score::spl)))
                .put("worst_sr", summary.worst(Score::sr));
        ObjectNode byType = object.putObject("by_type");
        summary.byType().forEach((type, score) -> put(byType.putObject(type.label()), score));
    }

    private static ObjectNode put(ObjectNode object, Score score) {
        return object.put("sr", score.sr()).put("spl", score.spl()).put("spl_metres", score.splMetres());
    }

    private static @Nullable Double orNull(OptionalDouble value) {
        return value.isPresent() ? value.getAsDouble() : null;
    }

    String text() {
        StringBuilder text = new StringBuilder(title).append("\n\n");
        text.append(String.format(Locale.ROOT, "%-12s%17s%17s%17s\n", "", "SR", "SPL", "SPL in metres"));
        text.append(" ".repeat(12))
                .append("    before  after".repeat(FIGURES.size()))
                .append('\n');
        before.byType()
                .keySet()
                .forEach(type -> text.append(row(
                        type.label(),
                        (summary, figure) ->
                                figure.applyAsDouble(summary.byType().get(type)))));
        if (before.byType().size() > 1) {
            text.append(row("mean", (summary, figure) -> figure.applyAsDouble(summary.mean())));
            text.append(row("SD", (summary, figure) -> summary.deviation(figure).orElseThrow()));
            text.append(row("worst", Summary::worst));
        }
        return text.toString();
    }

    private String row(String name, ToDoubleBiFunction<Summary, ToDoubleFunction<Score>> cell) {
        StringBuilder row = new StringBuilder(String.format(Locale.ROOT, "%-12s", name));
        FIGURES.forEach(figure -> row.append(String.format(
                Locale.ROOT, "%10.3f%7.3f", cell.applyAsDouble(before, figure), cell.applyAsDouble(after, figure))));
        return row.append('\n').toString();
    }
}
