package org.metanav.cli.study;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Quantile;

/** Percentile intervals, from draws of both the seeds and each group's units. Agents are listed by seed. */
record Bootstrap(Grouping grouping, int draws) {
    private static final double TAIL = 0.025;

    /** An estimate, and its 95% interval. */
    record Interval(double value, double low, double high) {}

    Map<Figure, Interval> of(List<List<TaskScore>> agents) {
        return intervals(
                agents.size(),
                (groups, seeds) ->
                        groups.figures(seeds.stream().map(agents::get).toList()));
    }

    /** Both sides get the same draws, from the seeds that both have. */
    Map<Figure, Interval> difference(List<List<TaskScore>> agents, List<List<TaskScore>> baseline) {
        return intervals(Math.min(agents.size(), baseline.size()), (groups, seeds) -> {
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
        return byFigure(
                i -> drawn.stream().mapToDouble(figures -> figures[i]).average().orElseThrow());
    }

    private Map<Figure, Interval> intervals(int seeds, BiFunction<Grouping, List<Integer>, double[]> statistic) {
        double[] values =
                statistic.apply(grouping, IntStream.range(0, seeds).boxed().toList());
        Random random = new Random(0);
        List<double[]> drawn = Stream.generate(() -> statistic.apply(
                        grouping.resampled(random),
                        random.ints(seeds, 0, seeds).boxed().toList()))
                .limit(draws)
                .toList();
        return byFigure(i -> {
            double[] ends = Quantile.withDefaults()
                    .evaluate(drawn.stream().mapToDouble(figures -> figures[i]).toArray(), TAIL, 1 - TAIL);
            return new Interval(values[i], ends[0], ends[1]);
        });
    }

    private static <T> Map<Figure, T> byFigure(IntFunction<T> value) {
        Map<Figure, T> all = new EnumMap<>(Figure.class);
        for (Figure figure : Figure.values()) {
            all.put(figure, value.apply(all.size()));
        }
        return all;
    }
}
