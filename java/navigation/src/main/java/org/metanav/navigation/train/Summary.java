package org.metanav.navigation.train;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.metanav.navigation.room.RoomType;

/** The mean score of each room type's tasks, or of its fixed episodes. Figures across types give each type the same weight. */
public record Summary(Map<RoomType, Score> byType) {
    public Summary {
        byType = Collections.unmodifiableMap(new EnumMap<>(byType));
    }

    /** {@code when} is {@code Result::before} or {@code Result::after}. */
    public static Summary of(List<Evaluator.Result> results, Function<Evaluator.Result, Score> when) {
        if (results.isEmpty()) {
            throw new IllegalArgumentException("there are no results to summarise");
        }
        return new Summary(results.stream()
                .collect(Collectors.groupingBy(
                        result -> result.task().room().type(),
                        Collectors.collectingAndThen(
                                Collectors.flatMapping(
                                        result -> Collections.nCopies(
                                                Math.max(1, result.task().fixedEpisodes()), when.apply(result))
                                                .stream(),
                                        Collectors.toList()),
                                Score::mean))));
    }

    public Score mean() {
        return Score.mean(List.copyOf(byType.values()));
    }

    public double worst(ToDoubleFunction<Score> figure) {
        return byType.values().stream().mapToDouble(figure).min().orElseThrow();
    }

    /** The sample standard deviation across types, which a single type doesn't have. */
    public OptionalDouble deviation(ToDoubleFunction<Score> figure) {
        double mean = figure.applyAsDouble(mean());
        double squares = byType.values().stream()
                .mapToDouble(figure)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        return byType.size() < 2 ? OptionalDouble.empty() : OptionalDouble.of(Math.sqrt(squares / (byType.size() - 1)));
    }
}
