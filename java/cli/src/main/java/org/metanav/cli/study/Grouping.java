package org.metanav.cli.study;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table's tasks, as groups of units: room types of rooms, or rooms of targets. A unit is what could have been drawn
 * otherwise, so it is what gets resampled or shuffled.
 *
 * @param groups by group and unit: the positions of its tasks
 */
record Grouping(List<String> names, List<List<int[]>> groups) {
    static Grouping of(List<TaskScore> tasks, Function<TaskScore, String> group, Function<TaskScore, String> unit) {
        Map<String, Map<String, List<Integer>>> positions = IntStream.range(0, tasks.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> group.apply(tasks.get(i)),
                        LinkedHashMap::new,
                        Collectors.groupingBy(i -> unit.apply(tasks.get(i)), LinkedHashMap::new, Collectors.toList())));
        return new Grouping(
                List.copyOf(positions.keySet()),
                positions.values().stream()
                        .map(units -> units.values().stream()
                                .map(own ->
                                        own.stream().mapToInt(Integer::intValue).toArray())
                                .toList())
                        .toList());
    }

    /** Each group's units, drawn with replacement. */
    Grouping resampled(Random random) {
        return new Grouping(
                names,
                groups.stream()
                        .map(units -> random.ints(units.size(), 0, units.size())
                                .mapToObj(units::get)
                                .toList())
                        .toList());
    }

    /** The units dealt out anew, as if groups made no difference. */
    Grouping shuffled(Random random) {
        List<int[]> all = groups.stream().flatMap(List::stream).collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(all, random);
        List<List<int[]>> dealt = new ArrayList<>();
        int first = 0;
        for (List<int[]> units : groups) {
            dealt.add(all.subList(first, first + units.size()));
            first += units.size();
        }
        return new Grouping(names, dealt);
    }

    /** Each group's mean over its tasks. */
    double[] means(List<TaskScore> tasks, ToDoubleFunction<TaskScore> score) {
        double[] means = new double[groups.size()];
        for (int group = 0; group < means.length; group++) {
            for (int[] unit : groups.get(group)) {
                for (int task : unit) {
                    means[group] += score.applyAsDouble(tasks.get(task));
                }
            }
            means[group] /= tasksOf(group);
        }
        return means;
    }

    private int tasksOf(int group) {
        return groups.get(group).stream().mapToInt(unit -> unit.length).sum();
    }

    /** The root mean square of the SD across groups that are truly equal, given each task's variance. */
    double noise(List<TaskScore> tasks, ToDoubleFunction<TaskScore> variance) {
        double[] means = means(tasks, variance);
        return Math.sqrt(IntStream.range(0, means.length)
                .mapToDouble(group -> means[group] / tasksOf(group))
                .average()
                .orElseThrow());
    }

    /** Each {@link Figure}'s mean over some agents. */
    double[] figures(List<List<TaskScore>> agents) {
        double[] figures = new double[Figure.values().length];
        for (List<TaskScore> tasks : agents) {
            double[] sr = means(tasks, TaskScore::sr);
            double[] spl = means(tasks, TaskScore::spl);
            int at = 0;
            for (Figure figure : Figure.values()) {
                figures[at++] += figure.of(sr, spl) / agents.size();
            }
        }
        return figures;
    }
}
