package org.metanav.cli.study;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Quantile;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/**
 * Intervals that cover two kinds of luck, added in squares: that of each group's units, from the percentiles of their
 * draws, and that of the seeds, by Student's t. Draws of so few seeds would be far too alike. Agents are listed by seed.
 */
record Bootstrap(Grouping grouping, int draws) {
    private static final double TAIL = 0.025;
    private static final double NORMAL_QUANTILE = 1.96;
    /** Student's quantile for 1 to 4 degrees of freedom. */
    private static final double[] FIRST_QUANTILES = {12.706, 4.303, 3.182, 2.776};

    /** An estimate, and its 95% interval. */
    record Interval(double value, double low, double high) {}

    Map<Figure, Interval> of(List<List<TaskScore>> agents) {
        return intervals(
                agents.size(),
                0,
                (groups, seeds) ->
                        groups.figures(seeds.stream().map(agents::get).toList()));
    }

    /** Both sides get the same draws, from the seeds that both have. */
    Map<Figure, Interval> difference(List<List<TaskScore>> agents, List<List<TaskScore>> baseline) {
        return intervals(Math.min(agents.size(), baseline.size()), -1, (groups, seeds) -> {
            double[] own = groups.figures(seeds.stream().map(agents::get).toList());
            double[] other = groups.figures(seeds.stream().map(baseline::get).toList());
            Arrays.setAll(own, i -> own[i] - other[i]);
            return own;
        });
    }

    /** Each figure's mean if the units had been dealt to the groups at random. */
    Map<Figure, Double> shuffled(List<List<TaskScore>> agents) {
        Random random = new Random(0);
        List<double[]> drawn = Stream.generate(() -> grouping.shuffled(random).figures(agents))
                .limit(draws)
                .toList();
        return byFigure(i -> Arrays.stream(column(drawn, i)).average().orElseThrow());
    }

    /** The statistic lies between {@code least} and 1. */
    private Map<Figure, Interval> intervals(
            int seeds, double least, BiFunction<Grouping, List<Integer>, double[]> statistic) {
        List<Integer> all = IntStream.range(0, seeds).boxed().toList();
        double[] values = statistic.apply(grouping, all);
        List<double[]> bySeed = all.stream()
                .map(seed -> statistic.apply(grouping, List.of(seed)))
                .toList();
        Random random = new Random(0);
        List<double[]> drawn = Stream.generate(() -> statistic.apply(grouping.resampled(random), all))
                .limit(draws)
                .toList();
        // Draws from few units vary less than new units would.
        int units = grouping.groups().stream().mapToInt(List::size).sum();
        int freedom = Math.max(1, units - grouping.groups().size());
        double widening = Math.sqrt((double) units / freedom) * student(freedom) / NORMAL_QUANTILE;
        return byFigure(i -> {
            double[] ends = Quantile.withDefaults().evaluate(column(drawn, i), TAIL, 1 - TAIL);
            double ofSeeds = seeds == 1
                    ? 0
                    : student(seeds - 1)
                            * StandardDeviation.of(column(bySeed, i)).getAsDouble()
                            / Math.sqrt(seeds);
            DoubleUnaryOperator margin = ofUnits -> Math.hypot(widening * Math.max(0, ofUnits), ofSeeds);
            return new Interval(
                    values[i],
                    Math.max(least, values[i] - margin.applyAsDouble(values[i] - ends[0])),
                    Math.min(1, values[i] + margin.applyAsDouble(ends[1] - values[i])));
        });
    }

    /** The upper end of a 95% interval. The series is within 0.2%. */
    private static double student(int freedom) {
        return freedom <= FIRST_QUANTILES.length
                ? FIRST_QUANTILES[freedom - 1]
                : NORMAL_QUANTILE + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
    }

    private static double[] column(List<double[]> rows, int figure) {
        return rows.stream().mapToDouble(figures -> figures[figure]).toArray();
    }

    private static <T> Map<Figure, T> byFigure(IntFunction<T> value) {
        Map<Figure, T> all = new EnumMap<>(Figure.class);
        for (Figure figure : Figure.values()) {
            all.put(figure, value.apply(all.size()));
        }
        return all;
    }
}
