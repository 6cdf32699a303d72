package org.metanav.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.metanav.kernels.Device;
import org.metanav.learn.api.Environment;
import org.metanav.learn.api.EnvironmentTrainer;
import org.metanav.learn.api.Flow;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.NeuralNetwork;
import org.metanav.learn.io.HostTensor;
import org.openjdk.jmh.annotations.Param;

/** A training iteration of 16,000 steps in an environment written in Java, which itself takes almost no time. */
public class HostTrainerBenchmark extends DeviceBenchmark {
    private static final int OBSERVATION = 32;
    private static final int ACTIONS = 6;

    @Param({"64", "256"})
    public int hidden;

    /** The clock is seen as a one-hot row, and one action is paid for in each task. No episode ends early. */
    private static final class Levers implements Environment<Integer> {
        @Override
        public int observationSize() {
            return OBSERVATION;
        }

        @Override
        public int actions() {
            return ACTIONS;
        }

        @Override
        public Episodes start(List<Integer> tasks, long[] seeds, float[] observations) {
            return new Episodes() {
                private int time;

                @Override
                public void step(int[] actions, Outcome outcome) {
                    time++;
                    for (int i = 0; i < actions.length; i++) {
                        outcome.rewards()[i] = actions[i] == tasks.get(i) ? 0.01f : 0;
                        outcome.observations()[i * OBSERVATION + time % OBSERVATION] = 1;
                    }
                }

                @Override
                public double cost(int episode, double totalReward) {
                    return 2 - totalReward;
                }
            };
        }
    }

    @Override
    Workload workloadOn(Device target) {
        NeuralNetwork policy = NeuralNetwork.of(Flow.input(OBSERVATION)
                .linear("first", hidden)
                .relu()
                .linear("second", hidden)
                .relu()
                .actorCritic(ACTIONS));
        EnvironmentTrainer<Integer> trainer = MetaLearning.umaml()
                .trainer(
                        target,
                        policy,
                        new Levers(),
                        IntStream.range(0, ACTIONS).boxed().toList());
        return Workload.of(() -> {
            EnvironmentTrainer.Progress progress = trainer.iterate();
            return Map.of(
                    "return", HostTensor.of(new double[] {progress.returnAfter()}, 1),
                    "norm", HostTensor.of(new double[] {progress.gradientNorm()}, 1));
        });
    }
}
