package org.metanav.learn.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.metanav.kernels.Device;
import org.metanav.kernels.Span;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.meta.BlockBudget;

class MetaLearnerTest {
    private static final int[] GROUPS = {7, -1, 7, -1};
    private static final BlockBudget ONE_TASK = new BlockBudget(1, 1, 0);

    private final Device device = Device.cpu(2);
    private final Random random = new Random(1);

    @AfterEach
    void close() {
        device.close();
    }

    /** A network and a loss, each with its twin in plain loops. */
    record Pair(
            String name,
            Flow flow,
            BiFunction<Plain, double[], double[]> twin,
            Loss loss,
            ToDoubleBiFunction<double[], double[]> lossTwin) {
        Pair(String name, Flow flow, BiFunction<Plain, double[], double[]> twin) {
            this(
                    name,
                    flow,
                    twin,
                    Loss.squaredError(),
                    (y, t) -> Plain.sum(y.length, i -> Math.pow(y[i] - t[i], 2)) / y.length);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static Pair between(String name, UnaryOperator<Flow> middle, UnaryOperator<double[]> twin) {
        return new Pair(
                name,
                middle.apply(Flow.input(2).linear("body", 4)).linear("head", 3),
                (w, x) -> w.linear("head", twin.apply(w.linear("body", x))));
    }

    private static Pair mlp() {
        return between("relu", Flow::relu, Plain::relu);
    }

    static Stream<Pair> pairs() {
        return Stream.of(
                between("leaky", h -> h.leakyRelu(0.2), h -> Plain.map(4, i -> Math.max(h[i], 0.2 * h[i]))),
                between("softmax", Flow::softmax, h -> Plain.map(4, i -> Math.exp(Plain.logSoftmax(h)[i]))),
                between("norm", Flow::layerNorm, h -> {
                    double[] centred = Plain.map(4, i -> h[i] - Plain.sum(4, k -> h[k]) / 4);
                    return Plain.map(
                            4, i -> centred[i] / Math.sqrt(Plain.sum(4, k -> centred[k] * centred[k]) / 4 + 1e-5));
                }),
                between(
                        "gate",
                        h -> h.slice(0, 2).times(h.slice(2, 2)).concat(h.sum().plus(0.5)),
                        h -> new double[] {h[0] * h[2], h[1] * h[3], h[0] + h[1] + h[2] + h[3] + 0.5}),
                between(
                        "residual",
                        h -> h.relu().times(-0.5).plus(h).relu(),
                        h -> Plain.map(4, i -> Math.max(0, h[i] / 2))),
                new Pair(
                        "max pool",
                        Flow.image(2, 5).convolution("body", 2, 1).relu().maxPool(2),
                        (w, x) -> Plain.pool(
                                Plain.relu(w.convolution("body", x, 5, 1)),
                                5,
                                pixels -> pixels.max().orElseThrow())),
                new Pair(
                        "mean pool",
                        Flow.image(1, 6)
                                .convolution("body", 2, 0)
                                .averagePool(2)
                                .linear("head", 1),
                        (w, x) -> w.linear(
                                "head", Plain.pool(w.convolution("body", x, 6, 0), 4, pixels -> pixels.sum() / 4))),
                new Pair(
                        "classes",
                        mlp().flow,
                        mlp().twin,
                        Loss.crossEntropy(),
                        (y, t) -> -Plain.sum(3, i -> t[i] * Plain.logSoftmax(y)[i])),
                new Pair(
                        "own loss",
                        mlp().flow,
                        mlp().twin,
                        Loss.of(3, (y, t) -> y.minus(t).squaredNorm().sqrt(0.25)),
                        (y, t) -> Math.sqrt(Plain.sum(3, i -> Math.pow(y[i] - t[i], 2)) + 0.25)));
    }

    @ParameterizedTest
    @EnumSource
    void eachMethodAgreesWithFiniteDifferences(Variant variant) {
        compare(variant, mlp(), false);
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void eachLayerAndLossAgreesToSecondOrder(Pair pair) {
        compare(Variant.THEIL, pair, false);
    }

    @Test
    void theCallersCostsDecideThePenalty() {
        compare(Variant.THEIL, mlp(), true);
        compare(Variant.GLOBAL_FIRST_ORDER, mlp(), true);
    }

    private Examples examples(Pair pair, NeuralNetwork network, int rows) {
        float[] inputs = Plain.noise(random, rows * network.inputs());
        return pair.name.equals("classes")
                ? Examples.labelled(inputs, random.ints(rows, 0, 3).toArray())
                : Examples.of(inputs, Plain.noise(random, rows * network.outputs()));
    }

    private static double plainLoss(Pair pair, NeuralNetwork network, Plain weights, Examples examples) {
        int rows = examples.inputs().length / network.inputs();
        return Plain.sum(
                        rows,
                        row -> pair.lossTwin.applyAsDouble(
                                pair.twin.apply(weights, Plain.row(examples.inputs(), row, network.inputs())),
                                pair.name.equals("classes")
                                        ? Plain.map(3, i -> i == examples.classes()[row] ? 1 : 0)
                                        : Plain.row(examples.targets(), row, network.outputs())))
                / rows;
    }

    private void compare(Variant variant, Pair pair, boolean ownCosts) {
        NeuralNetwork network = NeuralNetwork.of(pair.flow);
        List<SupervisedTask> tasks = IntStream.range(0, GROUPS.length)
                .mapToObj(task -> new SupervisedTask(
                        examples(pair, network, 1 + task % 3), examples(pair, network, 2), GROUPS[task]))
                .toList();
        Loss loss = ownCosts
                ? pair.loss.withCost((task, examples, outputs, value) ->
                        1 + task + Math.abs(outputs[0] * examples.targets()[0]) + value)
                : pair.loss;
        Differences.Tasks plain = new Differences.Tasks() {
            Examples of(int task, int stage) {
                return stage < variant.steps
                        ? tasks.get(task).support()
                        : tasks.get(task).query();
            }

            @Override
            public double[] terms(Plain weights, int task, int stage) {
                return new double[] {plainLoss(pair, network, weights, of(task, stage)), 0};
            }

            @Override
            public double cost(Plain weights, int task, int stage) {
                Examples examples = of(task, stage);
                double first = pair.twin.apply(weights, Plain.row(examples.inputs(), 0, network.inputs()))[0];
                return terms(weights, task, stage)[0]
                        + (ownCosts ? 1 + task + Math.abs(first * examples.targets()[0]) : 0);
            }
        };
        try (MetaLearner whole = variant.settings("head").learner(device, network, loss);
                MetaLearner inBlocks = variant.settings("head").budget(ONE_TASK).learner(device, network, loss)) {
            Map<String, HostTensor> weights = whole.initialWeights(3);
            weights.values().forEach(tensor -> tensor.floats()[0] += 0.05f * random.nextFloat());
            Plain initial = Plain.of(weights);
            Differences differences = new Differences(variant, initial, GROUPS, plain);
            double[] expected = differences.gradient();
            double[] losses = Plain.map(
                    tasks.size(),
                    task -> plain.terms(differences.adapted(initial, task, variant.steps), task, variant.steps)[0]);
            for (MetaLearner learner : List.of(whole, inBlocks)) {
                MetaLearner.Result result = learner.gradient(weights, tasks);
                assertThat(result.gradient().keySet()).containsExactlyElementsOf(weights.keySet());
                Plain.assertClose(Plain.of(result.gradient()).values(), expected);
                Plain.assertClose(result.queryLosses(), losses);
                if (variant == Variant.THEIL && !ownCosts) {
                    assertThat(result.inequality()).isCloseTo(Differences.theil(losses), within(1e-5));
                }
            }
            if (!variant.has("GLOBAL")) {
                Map<String, HostTensor> adapted =
                        whole.adapt(weights, tasks.get(2).support());
                Plain.assertClose(
                        Plain.of(adapted).values(),
                        differences.adapted(initial, 2, variant.steps).values());
                assertThat(whole.loss(adapted, tasks.get(2).query())).isCloseTo(losses[2], within(1e-4));
            }
        }
    }

    /** A wide layer's step stays a sum of outer products, which the rate and the bound must then scale. */
    @Test
    void learnedRatesThatAreAllEqualGiveTheFixedRatesGradientInAWideLayer() {
        NeuralNetwork wide =
                NeuralNetwork.of(Flow.input(300).linear("body", 300).relu().linear("head", 3));
        List<SupervisedTask> tasks = Stream.generate(
                        () -> new SupervisedTask(examples(mlp(), wide, 4), examples(mlp(), wide, 4)))
                .limit(2)
                .toList();
        MetaLearning settings = MetaLearning.maml().innerSteps(2).innerBound(0.05);
        MetaLearner fixed = settings.learner(device, wide, Loss.squaredError());
        MetaLearner learned = settings.learnRates().learner(device, wide, Loss.squaredError());
        Map<String, HostTensor> weights = learned.initialWeights(1);
        double[] expected = Plain.of(fixed.gradient(weights, tasks).gradient()).values();
        Plain.assertClose(
                Arrays.copyOf(
                        Plain.of(learned.gradient(weights, tasks).gradient()).values(), expected.length),
                expected);
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void theKernelsPassesAgreeWithPlainLoops(Pair pair) {
        NeuralNetwork network = NeuralNetwork.of(pair.flow);
        int rows = 3;
        float[] flat = Plain.noise(random, network.weightCount());
        float[] inputs = Plain.noise(random, rows * network.inputs());
        float[] seed = Plain.noise(random, rows * network.outputs());
        Plain weights = Plain.of(network.initialWeights(0)).with(all(flat));
        BiFunction<Plain, double[], double[]> twin = (w, x) -> IntStream.range(0, rows)
                .mapToObj(row ->
                        pair.twin.apply(w, Arrays.copyOfRange(x, row * network.inputs(), (row + 1) * network.inputs())))
                .flatMapToDouble(DoubleStream::of)
                .toArray();
        ToDoubleFunction<double[]> seeded = y -> Plain.sum(y.length, i -> seed[i] * y[i]);
        float[] outputs = new float[seed.length];
        float[] byWeights = new float[flat.length];
        float[] byInputs = new float[inputs.length];
        try (NetworkKernels kernels = new NetworkKernels(device, network)) {
            kernels.setWeights(Span.of(flat));
            kernels.forward(Span.of(inputs), Span.of(outputs))
                    .backward(Span.of(seed), Span.of(byWeights), Span.of(byInputs));
        }
        Plain.assertClose(all(outputs), twin.apply(weights, all(inputs)));
        Plain.assertClose(
                all(byWeights),
                Plain.slopes(
                        weights.values(), 1e-6, w -> seeded.applyAsDouble(twin.apply(weights.with(w), all(inputs)))));
        Plain.assertClose(
                all(byInputs), Plain.slopes(all(inputs), 1e-6, x -> seeded.applyAsDouble(twin.apply(weights, x))));
    }

    private static double[] all(float[] values) {
        return Plain.row(values, 0, values.length);
    }
}
