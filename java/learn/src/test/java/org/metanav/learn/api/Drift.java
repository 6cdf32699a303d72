package org.metanav.learn.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A walk on a line, towards the task's goal. It ends in all three ways, and keeps each episode. */
final class Drift implements Environment<Integer> {
    static final List<Integer> GOALS = List.of(-2, -1, 1, 2);
    static final NeuralNetwork POLICY =
            NeuralNetwork.of(Flow.input(2).linear("body", 3).relu().actorCritic(3));

    /** It has one more observation than actions. */
    static final class Log {
        final List<double[]> observations = new ArrayList<>();
        final List<Integer> actions = new ArrayList<>();
        final List<Double> rewards = new ArrayList<>();
        int goal;
        boolean terminated;

        double total() {
            return rewards.stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    /** For each call of {@link #start}. */
    final List<List<Log>> batches = new ArrayList<>();

    /** Runs after every step. */
    BiConsumer<int[], Outcome> mischief = (actions, outcome) -> {};

    ToDoubleFunction<Double> costOfReturn = total -> 2 - total;
    int open;

    @Override
    public int observationSize() {
        return 2;
    }

    @Override
    public int actions() {
        return 3;
    }

    @Override
    public int group(Integer goal) {
        return Math.abs(goal);
    }

    @Override
    public Episodes start(List<Integer> goals, long[] seeds, float[] observations) {
        List<Log> logs = Stream.generate(Log::new).limit(goals.size()).toList();
        List<SplittableRandom> randoms =
                Arrays.stream(seeds).mapToObj(SplittableRandom::new).toList();
        int[] places = new int[goals.size()];
        BiConsumer<Integer, float[]> observe = (i, into) -> {
            into[2 * i] = places[i] / 2f;
            into[2 * i + 1] = randoms.get(i).nextFloat();
            logs.get(i).observations.add(Plain.row(into, i, 2));
        };
        for (int i = 0; i < places.length; i++) {
            logs.get(i).goal = goals.get(i);
            observe.accept(i, observations);
        }
        batches.add(logs);
        open++;
        return new Episodes() {
            @Override
            public void step(int[] actions, Outcome outcome) {
                for (int i = 0; i < actions.length; i++) {
                    if (actions[i] != OVER) {
                        Log log = logs.get(i);
                        places[i] += actions[i] - 1;
                        log.terminated = places[i] == log.goal;
                        outcome.terminated()[i] = log.terminated;
                        outcome.truncated()[i] = places[i] * log.goal < -1;
                        outcome.rewards()[i] = log.terminated ? 1 : -0.125f;
                        log.actions.add(actions[i]);
                        log.rewards.add((double) outcome.rewards()[i]);
                        observe.accept(i, outcome.observations());
                    }
                }
                mischief.accept(actions, outcome);
            }

            @Override
            public double cost(int episode, double totalReward) {
                return costOfReturn.applyAsDouble(totalReward);
            }

            @Override
            public void close() {
                open--;
            }
        };
    }
}
