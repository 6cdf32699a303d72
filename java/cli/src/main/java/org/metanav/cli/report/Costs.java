package org.metanav.cli.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.metanav.kernels.Device;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.inequality.InequalityCalculator;
import org.metanav.navigation.train.Evaluator.Result;
import org.metanav.navigation.train.Evaluator.Scored;

/** How evenly the cost falls on the scored tasks. */
final class Costs {
    private Costs() {}

    static void fill(Section section, List<ScoredRun> runs, Device device) {
        List<Curve.Point> even = List.of(new Curve.Point(0, 0), new Curve.Point(1, 1));
        Chart before = new Chart("Before adaptation");
        Chart after = new Chart("After adaptation");
        List.of(before, after).forEach(chart -> chart.add("equal costs", Pen.solid("#888", 1), even));
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("Run", "Gini", "Theil"));
        try (InequalityCalculator calculator = new InequalityCalculator(device)) {
            for (int i = 0; i < runs.size(); i++) {
                ScoredRun run = runs.get(i);
                double[] first = costs(run, Result::unadapted);
                double[] last = costs(run, Result::adapted);
                if (Arrays.stream(first).sum() > 0 && Arrays.stream(last).sum() > 0) {
                    before.add(run.name(), Pen.numbered(i), lorenz(first));
                    after.add(run.name(), Pen.numbered(i), lorenz(last));
                    Function<Inequality, String> change = measure -> Section.change(
                            calculator.index(measure, Incomes.of(first)), calculator.index(measure, Incomes.of(last)));
                    table.add(List.of(run.name(), change.apply(Inequality.gini()), change.apply(Inequality.theil())));
                }
            }
        }
        section.paragraph(
                "A task's cost is 1 minus the mean return of its scored episodes. The Lorenz curve lies on the"
                        + " grey diagonal if all tasks cost the same, and sags as the cost falls on fewer of them.");
        section.legend(runs);
        Axis x = Axis.ofShares("Share of the tasks, the cheapest first");
        Axis y = Axis.ofShares("Share of the cost");
        section.pictures(List.of(before.picture(x, y), after.picture(x, y)));
        section.table(table);
    }

    private static double[] costs(ScoredRun run, Function<Result, Scored> when) {
        return run.results().stream().map(when).mapToDouble(Scored::cost).toArray();
    }

    /** Points of the Lorenz curve, from (0, 0) to (1, 1). */
    static List<Curve.Point> lorenz(double[] costs) {
        double[] sums = Arrays.stream(costs).sorted().toArray();
        Arrays.parallelPrefix(sums, Double::sum);
        int count = Math.min(sums.length, Curve.MAX_POINTS);
        List<Curve.Point> points = new ArrayList<>(List.of(new Curve.Point(0, 0)));
        for (long i = 1; i <= count; i++) {
            int tasks = (int) (i * sums.length / count);
            points.add(new Curve.Point((double) tasks / sums.length, sums[tasks - 1] / sums[sums.length - 1]));
        }
        return points;
    }
}
