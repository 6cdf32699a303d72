package org.metanav.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.metanav.navigation.train.Evaluator.Result;

/** Floor plans with the walks of a few tasks, which a rule chooses. */
final class Walks {
    private static final Comparator<Result> WORST_FIRST =
            Comparator.comparingDouble((Result result) -> result.after().spl()).thenComparing(Walks::nameOf);

    private Walks() {}

    static void fill(Section section, List<ScoredRun> runs) {
        section.paragraph("A rule chooses these: of each room type, the task with the median SPL after adaptation, and"
                + " then the task with the worst SPL of all."
                + (runs.size() > 1 ? " The first run that scored the tasks ranks them." : "")
                + " Each plan shows the task's first scored episode. A turn is an action, but leaves no trace.");
        List<Element> plans = new ArrayList<>();
        choose(runs).forEach((task, reason) -> {
            List<Element> row = new ArrayList<>();
            for (ScoredRun run : runs) {
                run.results().stream()
                        .filter(result -> nameOf(result).equals(task))
                        .forEach(result -> row.add(figure(runs.size() == 1 ? reason : run.name(), result)));
            }
            if (runs.size() == 1) {
                plans.addAll(row);
            } else {
                section.subheading(reason);
                section.pictures(row);
            }
        });
        if (!plans.isEmpty()) {
            section.pictures(plans);
        }
    }

    /** The chosen tasks' names, and why. A later run chooses only where it scored none of those that are chosen. */
    static Map<String, String> choose(List<ScoredRun> runs) {
        Map<String, String> chosen = new LinkedHashMap<>();
        for (ScoredRun run : runs) {
            boolean sharesNone = run.results().stream().map(Walks::nameOf).noneMatch(chosen::containsKey);
            List<Result> ranked = run.results().stream().sorted(WORST_FIRST).toList();
            Curves.group(ranked, result -> result.task().room().type()).forEach((type, results) -> {
                if (results.stream().map(Walks::nameOf).noneMatch(chosen::containsKey)) {
                    chosen.put(nameOf(results.get((results.size() - 1) / 2)), Scores.nameOf(type) + ", median");
                }
            });
            if (sharesNone && !ranked.isEmpty()) {
                chosen.putIfAbsent(nameOf(ranked.get(0)), "Worst of all");
            }
        }
        return chosen;
    }

    static String nameOf(Result result) {
        return result.task().toString();
    }

    private static Element figure(String caption, Result result) {
        FloorPlan plan = FloorPlan.of(result.task().room());
        if (result.unadapted().first().equals(result.adapted().first())) {
            plan = plan.walk("before and after", result.adapted().first());
        } else {
            plan = plan.walk("before adaptation", result.unadapted().first())
                    .walk("after adaptation", result.adapted().first());
        }
        Element figure = new Element("figure");
        figure.add("figcaption")
                .text(caption + ". The task's SPL: "
                        + Section.change(result.before().spl(), result.after().spl()));
        return figure.append(plan.picture());
    }
}
