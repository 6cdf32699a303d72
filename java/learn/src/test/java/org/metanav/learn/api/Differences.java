package org.metanav.learn.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A meta-gradient by finite differences of inner steps that are finite differences themselves. */
final class Differences {
    /** Each task's data. A stage is first asked for with the weights that the task really had in it. */
    interface Tasks {
        /** The term that the penalty weights, and the rest. */
        double[] terms(Plain weights, int task, int stage);

        double cost(Plain weights, int task, int stage);
    }

    private final Variant variant;
    private final Tasks tasks;
    private final int[] groups;
    private final Plain initial;
    private final List<String> names;
    /** By stage and task, at the unmoved weights: the penalty's weights, and the inner gradients. */
    private final List<double[]> emphasis = new ArrayList<>();

    private final Map<List<Integer>, double[]> slopes = new HashMap<>();

    Differences(Variant variant, Plain initial, int[] groups, Tasks tasks) {
        this.variant = variant;
        this.initial = initial;
        this.groups = groups;
        this.tasks = tasks;
        names = IntStream.range(0, initial.values().length)
                .mapToObj(initial::nameAt)
                .toList();
        for (int stage = 0; stage <= variant.steps; stage++) {
            int now = stage;
            double[] costs = Plain.map(groups.length, task -> tasks.cost(adapted(initial, task, now), task, now));
            double total = Arrays.stream(costs).sum();
            double[] byCosts = Plain.slopes(costs, 1e-6, moved -> index(moved, now == variant.steps));
            emphasis.add(Plain.map(costs.length, task -> Math.max(0, 1 + Variant.LAMBDA * total * byCosts[task])));
        }
    }

    private double index(double[] costs, boolean outer) {
        double[] means = Plain.map(
                costs.length,
                task -> IntStream.range(0, costs.length)
                        .filter(other -> groups[other] == groups[task])
                        .mapToDouble(other -> costs[other])
                        .average()
                        .orElseThrow());
        if (variant.has("GLOBAL")) {
            return outer ? theil(means) : theil(costs) - theil(means);
        }
        return outer && variant.isPenalised() ? theil(costs) : 0;
    }

    static double theil(double[] costs) {
        double mean = Arrays.stream(costs).average().orElseThrow();
        return Plain.sum(costs.length, i -> costs[i] / mean * Math.log(costs[i] / mean)) / costs.length;
    }

    private double loss(Plain weights, int task, int stage) {
        double[] terms = tasks.terms(weights, task, stage);
        return emphasis.get(stage)[task] * terms[0] + terms[1];
    }

    Plain adapted(Plain start, int task, int steps) {
        Plain weights = start;
        for (int step = 0; step < steps; step++) {
            Plain at = weights;
            int stage = step;
            Supplier<double[]> gradient =
                    () -> Plain.slopes(at.values(), 1e-5, moved -> loss(at.with(moved), task, stage));
            double[] slope = variant.has("FIRST_ORDER")
                    ? slopes.computeIfAbsent(List.of(task, step), key -> gradient.get())
                    : gradient.get();
            double[] move = Plain.map(slope.length, i -> -rate(start, names.get(i)) * slope[i]);
            double shortening =
                    Math.min(1, variant.bound() / Math.sqrt(Plain.sum(move.length, i -> move[i] * move[i])));
            weights = at.with(Plain.map(move.length, i -> at.values()[i] + shortening * move[i]));
        }
        return weights;
    }

    private double rate(Plain start, String name) {
        if (name.startsWith("rate.") || (variant.has("ANIL") && name.startsWith("body"))) {
            return 0;
        }
        return variant.has("LEARNED") ? start.at("rate." + name.replace("value", "policy"), 0) : Variant.RATE;
    }

    double[] gradient() {
        int count = groups.length;
        if (variant.has("REPTILE")) {
            List<Plain> ends = IntStream.range(0, count)
                    .mapToObj(task -> adapted(initial, task, variant.steps))
                    .toList();
            double[] weight = emphasis.get(variant.steps);
            return Plain.map(
                    names.size(),
                    i -> Plain.sum(
                                    count,
                                    task -> weight[task]
                                            * (initial.values()[i]
                                                    - ends.get(task).values()[i]))
                            / count);
        }
        return Plain.slopes(
                initial.values(),
                1e-5,
                moved -> Plain.sum(
                                count,
                                task -> loss(adapted(initial.with(moved), task, variant.steps), task, variant.steps))
                        / count);
    }
}
