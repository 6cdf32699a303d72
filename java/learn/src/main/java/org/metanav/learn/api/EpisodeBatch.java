package org.metanav.learn.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.TaskLosses;
import org.metanav.learn.rl.ActorCritic;

/** The tasks of one iteration. Every stage gets fresh episodes, which are walked only once. */
final class EpisodeBatch<T> implements Method.Blocks {
    private record Key(int firstTask, int stage) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Collected(StepRows steps, double[] costs) {}

    private final Method method;
    private final Practice practice;
    private final Walker<T> walker;
    private final List<T> tasks;
    private final long seed;
    private final Map<Key, Collected> collected = new HashMap<>();
    private final double[] totalRewards;
    private final float[] entropies;
    private long steps;

    EpisodeBatch(Method method, Practice practice, Walker<T> walker, List<T> tasks, long seed) {
        this.method = method;
        this.practice = practice;
        this.walker = walker;
        this.tasks = tasks;
        this.seed = seed;
        totalRewards = new double[method.innerLoop().steps() + 1];
        entropies = new float[tasks.size()];
    }

    @Override
    public Method.Stages of(int first, int count) {
        return (weights, stage) -> {
            Collected data =
                    collected.computeIfAbsent(new Key(first, stage), key -> collect(weights, first, count, stage));
            ActorCritic.Loss loss = data.steps.loss(method.network(), weights, practice);
            if (stage == method.innerLoop().steps()) {
                System.arraycopy(loss.entropy().toFloats(), 0, entropies, first, count);
            }
            return new TaskLosses(
                    loss.terms(), weights.graph().arena().upload(loss.terms().rows(), 1, data.costs));
        };
    }

    private Collected collect(Weights weights, int first, int count, int stage) {
        long stageSeed = Practice.child(seed, stage);
        int episodes = practice.episodes();
        boolean withCosts = method.readsCostsAt(stage);
        List<Trail> trails = walker.walk(
                weights,
                tasks.subList(first, first + count),
                task -> Practice.child(stageSeed, (long) first + task),
                episodes,
                withCosts);
        for (Trail trail : trails) {
            totalRewards[stage] += trail.totalReward();
            steps += trail.length();
        }
        double[] costs = Method.unitCosts(count);
        for (int task = 0; withCosts && task < count; task++) {
            double mean = trails.subList(task * episodes, (task + 1) * episodes).stream()
                    .mapToDouble(Trail::cost)
                    .average()
                    .orElseThrow();
            costs[task] = Method.checkedCost("a task's mean cost", mean);
        }
        return new Collected(new StepRows(trails, count, method.network().inputs()), costs);
    }

    long steps() {
        return steps;
    }

    double meanReturn(int stage) {
        return totalRewards[stage] / tasks.size() / practice.episodes();
    }

    double meanEntropy() {
        return IntStream.range(0, entropies.length)
                .mapToDouble(task -> entropies[task])
                .average()
                .orElseThrow();
    }
}
