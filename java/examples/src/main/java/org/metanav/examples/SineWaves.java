package org.metanav.examples;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.metanav.kernels.Device;
import org.metanav.learn.api.Examples;
import org.metanav.learn.api.Flow;
import org.metanav.learn.api.Loss;
import org.metanav.learn.api.MetaLearner;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.NeuralNetwork;
import org.metanav.learn.api.SupervisedTask;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.inequality.InequalityCalculator;
import org.metanav.learn.io.HostTensor;

/** MAML on sine waves, with a Theil penalty on the waves' errors. metanav gives gradients to the program's optimiser. */
public final class SineWaves {
    private static final NeuralNetwork NETWORK = NeuralNetwork.of(
            Flow.input(1).linear("first", 40).relu().linear("second", 40).relu().linear("head", 1));

    /** Over unseen waves: the mean squared error before and after learning from 10 points, and the latter's Theil index. */
    public record Scores(double before, double after, double theil) {}

    private SineWaves() {}

    public static void main(String[] args) {
        System.out.println("MAML:       " + run(MetaLearning.maml(), 4000));
        System.out.println("with Theil: " + run(MetaLearning.umaml().lambda(1), 4000));
    }

    /** Trains for some iterations, and scores the result. */
    public static Scores run(MetaLearning method, int iterations) {
        Random random = new Random(1);
        try (Device device = Device.best();
                MetaLearner learner = method.innerRate(0.01).learner(device, NETWORK, Loss.squaredError());
                InequalityCalculator calculator = new InequalityCalculator(device)) {
            Map<String, HostTensor> weights = learner.initialWeights(1);
            Map<String, float[]> squares = new HashMap<>();
            for (int iteration = 0; iteration < iterations; iteration++) {
                float rate = 0.004f * (iterations - iteration) / iterations;
                learner.gradient(weights, waves(random, 16, 10))
                        .gradient()
                        .forEach((name, gradient) -> descend(
                                Objects.requireNonNull(weights.get(name)).floats(),
                                gradient.floats(),
                                squares.computeIfAbsent(name, unused -> new float[gradient.length()]),
                                rate));
            }
            List<SupervisedTask> unseen = waves(new Random(2), 300, 100);
            double[] after = unseen.stream()
                    .mapToDouble(wave -> learner.loss(learner.adapt(weights, wave.support()), wave.query()))
                    .toArray();
            return new Scores(
                    unseen.stream()
                            .mapToDouble(wave -> learner.loss(weights, wave.query()))
                            .average()
                            .orElseThrow(),
                    Arrays.stream(after).average().orElseThrow(),
                    calculator.index(Inequality.theil(), Incomes.of(after)));
        }
    }

    /** RMSProp. */
    private static void descend(float[] weights, float[] gradient, float[] squares, float rate) {
        for (int i = 0; i < weights.length; i++) {
            squares[i] += 0.05f * (gradient[i] * gradient[i] - squares[i]);
            weights[i] -= rate * gradient[i] / ((float) Math.sqrt(squares[i]) + 1e-8f);
        }
    }

    private static List<SupervisedTask> waves(Random random, int count, int queryPoints) {
        List<SupervisedTask> waves = new ArrayList<>();
        for (int wave = 0; wave < count; wave++) {
            double amplitude = random.nextDouble(0.1, 5);
            double phase = random.nextDouble(Math.PI);
            waves.add(new SupervisedTask(
                    points(random, amplitude, phase, 10), points(random, amplitude, phase, queryPoints)));
        }
        return waves;
    }

    private static Examples points(Random random, double amplitude, double phase, int count) {
        float[] x = new float[count];
        float[] y = new float[count];
        for (int i = 0; i < count; i++) {
            x[i] = random.nextFloat(-5, 5);
            y[i] = (float) (amplitude * StrictMath.sin(x[i] + phase));
        }
        return Examples.of(x, y);
    }
}
