package org.metanav.learn.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Span;
import org.metanav.kernels.Type;
import org.metanav.learn.host.Pass;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.inequality.InequalityCalculator;
import org.metanav.learn.io.HostTensor;

/** Whatever a caller passes gives an exception or a finite result, and leaves the object fit for use. */
@PropertyDefaults(tries = 60)
class MisuseTest {
    private static final NeuralNetwork NETWORK =
            NeuralNetwork.of(Flow.input(3).linear("body", 4).relu().linear("head", 2));

    private final Device device = Device.cpu(2);
    private final Map<String, HostTensor> weights = NETWORK.initialWeights(1);
    private final NetworkKernels kernels = new NetworkKernels(device, NETWORK);
    private final MetaLearner learner = MetaLearning.umaml().learner(device, NETWORK, Loss.squaredError());
    private final Drift drift = new Drift();
    private final EnvironmentTrainer<Integer> trainer = trainer(drift);
    private final Examples good = Examples.of(Plain.noise(new Random(1), 6), Plain.noise(new Random(2), 4));

    private EnvironmentTrainer<Integer> trainer(Drift environment) {
        return MetaLearning.umaml().batch(2, 2).horizon(5).trainer(device, Drift.POLICY, environment, Drift.GOALS);
    }

    @AfterProperty
    void close() {
        device.close();
    }

    @Provide
    Arbitrary<Float> notFinite() {
        return Arbitraries.of(Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY);
    }

    private static void refusedUnless(boolean right, Runnable call) {
        if (right) {
            call.run();
        } else {
            assertThatIllegalArgumentException().isThrownBy(call::run);
        }
    }

    private static Span floats(int count) {
        return Span.of(new float[count]);
    }

    @Property(seed = "1", tries = 300)
    void onlyFittingShapesPass(
            @ForAll @IntRange(max = 7) int inputs,
            @ForAll @IntRange(max = 5) int outputs,
            @ForAll @IntRange(min = -1, max = 1) int surplus) {
        boolean fits = inputs > 0 && inputs % 3 == 0 && outputs == inputs / 3 * 2;
        kernels.setWeights(weights);
        refusedUnless(
                fits && surplus == 0,
                () -> kernels.forward(floats(inputs), floats(outputs))
                        .backward(floats(outputs), floats(NETWORK.weightCount() + surplus)));
        refusedUnless(surplus == 0, () -> kernels.setWeights(floats(NETWORK.weightCount() + surplus)));
        Examples examples = Examples.of(new float[inputs], new float[outputs]);
        refusedUnless(
                fits,
                () -> learner.gradient(
                        weights, List.of(new SupervisedTask(good, good), new SupervisedTask(good, examples))));
        refusedUnless(fits, () -> learner.adapt(weights, examples));
    }

    @Property(seed = "2")
    void onlyClassesThatExistPass(@ForAll int label) {
        try (MetaLearner classifier = MetaLearning.maml().learner(device, NETWORK, Loss.crossEntropy())) {
            refusedUnless(
                    label == 0 || label == 1,
                    () -> classifier.loss(weights, Examples.labelled(new float[3], new int[] {label})));
            refusedUnless(
                    label == 0 || label == 1,
                    () -> classifier.loss(weights, Examples.of(new float[3], new float[] {label, 1f - label})));
        }
    }

    @Property(seed = "3")
    void aNumberThatIsNotFiniteIsRefusedWithItsPosition(
            @ForAll("notFinite") float bad, @ForAll @IntRange(max = 5) int position) {
        float[] six = new float[6];
        six[position] = bad;
        Map<String, HostTensor> broken = NETWORK.initialWeights(1);
        broken.get("head.weight").floats()[position] = bad;
        kernels.setWeights(weights);
        List<ThrowingCallable> calls = List.of(
                () -> kernels.forward(Span.of(six), floats(4)),
                () -> kernels.forward(floats(9), floats(6)).backward(Span.of(six), floats(NETWORK.weightCount())),
                () -> kernels.setWeights(broken),
                () -> kernels.setWeights(Span.of(Arrays.copyOf(six, NETWORK.weightCount()))),
                () -> learner.gradient(broken, List.of(new SupervisedTask(good, good))),
                () -> learner.adapt(weights, Examples.of(six, new float[4])),
                () -> learner.loss(weights, Examples.of(new float[9], six)));
        calls.forEach(call ->
                assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining("position " + position));
    }

    @Property(seed = "4")
    void aGradientIsFiniteOrThrows(@ForAll @IntRange(max = 38) int exponent, @ForAll boolean inTargets) {
        float[] huge = new float[inTargets ? 4 : 6];
        Arrays.fill(huge, (float) Math.pow(10, exponent));
        Examples large = inTargets ? Examples.of(good.inputs(), huge) : Examples.of(huge, good.targets());
        try {
            MetaLearner.Result result = learner.gradient(
                    weights, List.of(new SupervisedTask(large, good), new SupervisedTask(good, large)));
            assertThat(Arrays.stream(Plain.of(result.gradient()).values())).allMatch(Double::isFinite);
            assertThat(exponent).isLessThan(25);
        } catch (ArithmeticException e) {
            assertThat(exponent).isGreaterThan(2);
        }
    }

    /** Each number picks a step and its argument. Most such networks make no sense, and the others must run. */
    @Property(seed = "5", tries = 300)
    void anyChainOfStepsIsRefusedOrRuns(@ForAll @Size(max = 4) List<@IntRange(max = 79) Integer> codes) {
        NeuralNetwork network;
        try {
            Flow flow = Flow.image(2, 4).convolution("first", 2, 1);
            for (int code : codes) {
                int n = new int[] {Integer.MIN_VALUE, -1, 0, 1, 2, 3, 4, Integer.MAX_VALUE}[code % 8];
                flow = switch (code / 8) {
                    case 0 -> flow.linear("linear" + code, n);
                    case 1 -> flow.convolution("wide" + code, n, 1);
                    case 2 -> flow.convolution("padded" + code, 2, n);
                    case 3 -> flow.maxPool(n);
                    case 4 -> flow.averagePool(n);
                    case 5 -> flow.slice(n, 1);
                    case 6 -> flow.asImage(2, n);
                    case 7 -> flow.actorCritic(n);
                    case 8 -> flow.concat(flow.slice(0, n)).layerNorm();
                    default -> flow.times(flow.maxPool(n)).softmax();
                };
            }
            network = NeuralNetwork.of(flow);
        } catch (IllegalArgumentException e) {
            assertThat(codes).isNotEmpty();
            return;
        }
        Examples examples = Examples.of(Plain.noise(new Random(1), 64), new float[2 * network.outputs()]);
        try (MetaLearner any = MetaLearning.umaml().innerBound(1).learner(device, network, Loss.squaredError())) {
            assertThat(any.gradient(any.initialWeights(1), List.of(new SupervisedTask(examples, examples)))
                            .gradient())
                    .containsOnlyKeys(network.shapes().keySet());
        }
    }

    @Example
    void whatCannotWorkIsRefusedInWords() {
        Flow input = Flow.input(2);
        List<SupervisedTask> one = List.of(new SupervisedTask(good, good));
        kernels.setWeights(weights);
        Map<String, ThrowingCallable> calls = Map.ofEntries(
                Map.entry("needs a layer", () -> NeuralNetwork.of(input.relu())),
                Map.entry(
                        "exactly one input",
                        () -> NeuralNetwork.of(input.plus(Flow.input(2)).linear("a", 1))),
                Map.entry(
                        "two layers",
                        () -> NeuralNetwork.of(input.linear("a", 2).linear("a", 1))),
                Map.entry(
                        "the depth",
                        () -> Stream.iterate(input, Flow::relu)
                                .skip(Flow.MAX_DEPTH)
                                .findFirst()
                                .orElseThrow()),
                Map.entry("one number", () -> MetaLearning.maml().learner(device, NETWORK, Loss.of(2, Flow::minus))),
                Map.entry(
                        "depend on the output",
                        () -> MetaLearning.maml().learner(device, NETWORK, Loss.of(1, (y, t) -> t))),
                Map.entry(
                        "serves as a cost",
                        () -> MetaLearning.umaml()
                                .learner(
                                        device,
                                        NETWORK,
                                        Loss.of(2, (y, t) -> y.squaredNorm().times(-1)))
                                .gradient(weights, one)),
                Map.entry(
                        "a task's cost",
                        () -> MetaLearning.umaml()
                                .learner(device, NETWORK, Loss.squaredError().withCost((t, e, o, l) -> Double.NaN))
                                .gradient(weights, one)),
                Map.entry(
                        "only one",
                        () -> MetaLearning.umaml().global().trainer(device, Drift.POLICY, drift, List.of(1, -1))),
                Map.entry(
                        "Reptile",
                        () -> MetaLearning.reptile().adaptOnly("head").learner(device, NETWORK, Loss.squaredError())),
                Map.entry("number of tasks", () -> learner.gradient(weights, List.of())),
                Map.entry("lack body.weight", () -> learner.gradient(Map.of(), one)),
                Map.entry(
                        "needs F32 [4, 3]",
                        () -> kernels.setWeights(Map.of("body.weight", HostTensor.of(new float[12], 3, 4)))),
                Map.entry(
                        "read-only",
                        () -> kernels.forward(
                                floats(3), Span.of(FloatBuffer.allocate(2).asReadOnlyBuffer()))),
                Map.entry("of DOUBLE", () -> kernels.forward(Span.of(new double[3]), floats(2))),
                Map.entry("can't be used on cpu", () -> kernels.forward(Span.onGpu(4096, Type.FLOAT, 3, 0), floats(2))),
                Map.entry("needs a policy", () -> MetaLearning.maml().trainer(device, NETWORK, drift, Drift.GOALS)),
                Map.entry("no tasks", () -> MetaLearning.maml().trainer(device, Drift.POLICY, drift, List.of())));
        calls.forEach((words, call) ->
                assertThatIllegalArgumentException().as(words).isThrownBy(call).withMessageContaining(words));
    }

    @Example
    void aPassIsTakenBackOnceAndBeforeTheNext() {
        assertThatIllegalStateException()
                .isThrownBy(() -> kernels.forward(floats(3), floats(2)))
                .withMessageContaining("weights");
        kernels.setWeights(weights);
        Pass replaced = kernels.forward(floats(3), floats(2));
        Pass used = kernels.forward(floats(3), floats(2));
        used.backward(floats(2), floats(NETWORK.weightCount()));
        for (Pass pass : List.of(replaced, used)) {
            assertThatIllegalStateException().isThrownBy(() -> pass.backward(floats(2), floats(NETWORK.weightCount())));
        }
    }

    @Property(seed = "6")
    void anEnvironmentThatMisbehavesCostsOnlyTheCall(
            @ForAll @IntRange(max = 6) int fault,
            @ForAll @IntRange(max = 3) int atStep,
            @ForAll("notFinite") float bad) {
        Drift faulty = new Drift();
        try (EnvironmentTrainer<Integer> victim = trainer(faulty);
                EnvironmentTrainer<Integer> control = trainer(new Drift())) {
            AtomicInteger steps = new AtomicInteger();
            faulty.mischief = (actions, outcome) -> {
                Arrays.fill(outcome.terminated(), false);
                Arrays.fill(outcome.truncated(), false);
                Arrays.fill(actions, 1 << 20);
                switch (steps.getAndIncrement() == atStep ? fault : -1) {
                    case 0 -> outcome.rewards()[1] = bad;
                    case 1 -> outcome.observations()[5] = bad;
                    case 2 -> throw new IllegalStateException("the simulator broke");
                    case 3 -> victim.iterate();
                    case 4 -> victim.close();
                    case 5 -> faulty.costOfReturn = total -> bad;
                    case 6 -> faulty.costOfReturn = total -> 0;
                    default -> {}
                }
            };
            assertThatThrownBy(victim::iterate)
                    .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class);
            assertThat(faulty.open).isZero();
            faulty.mischief = drift.mischief;
            faulty.costOfReturn = drift.costOfReturn;
            assertThat(victim.iterate()).isEqualTo(control.iterate());
        }
    }

    /** Otherwise a run would fail only once it had become good enough for all of a task's episodes to cost nothing. */
    @Example
    void theFirstEpisodeThatCostsNothingIsRefused() {
        AtomicInteger episodes = new AtomicInteger();
        drift.costOfReturn = total -> episodes.getAndIncrement();
        assertThatIllegalArgumentException().isThrownBy(trainer::iterate).withMessageContaining("an episode's cost");
    }

    /** The memory that is taken away is never touched. */
    @Example
    void whatDoesNotFitLeavesNoMemoryBehind() {
        NeuralNetwork large =
                NeuralNetwork.of(Flow.input(2).linear("body", 200_000).actorCritic(3));
        while (device.memoryBytes() - device.allocatedBytes() > 20 << 20) {
            long spare = device.memoryBytes() - device.allocatedBytes() - (16 << 20);
            new Arena(device).allocate(Type.BYTE, Rows.shared(1), (int) Math.min(spare, 1 << 30));
        }
        long before = device.allocatedBytes();
        List<ThrowingCallable> calls = List.of(
                () -> new NetworkKernels(device, large),
                () -> MetaLearning.maml().learner(device, large, Loss.squaredError()),
                () -> MetaLearning.maml().trainer(device, large, drift, Drift.GOALS));
        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call).isInstanceOf(DeviceException.class);
            assertThat(device.allocatedBytes()).isEqualTo(before);
        }
    }

    @Example
    void aGradientThatIsNotFiniteNeverReachesTheWeights() {
        double[] before = Plain.of(trainer.weights()).values();
        drift.mischief = (actions, outcome) -> Arrays.fill(outcome.rewards(), Float.MAX_VALUE);
        drift.costOfReturn = total -> 1;
        assertThat(Double.isFinite(trainer.iterate().gradientNorm())).isFalse();
        assertThat(Plain.of(trainer.weights()).values()).isEqualTo(before);
    }

    /** The threads' calls overlap each other, and the closing of one object or of the device. */
    @Property(seed = "7", tries = 10)
    void manyThreadsGetTheRightResultOrHearThatItIsClosed(@ForAll @IntRange(max = 4) int closing) throws Exception {
        Device shared = Device.cpu(2);
        NetworkKernels passes = new NetworkKernels(shared, NETWORK);
        passes.setWeights(weights);
        MetaLearner gradients = MetaLearning.umaml().learner(shared, NETWORK, Loss.squaredError());
        EnvironmentTrainer<Integer> walks =
                MetaLearning.maml().horizon(4).trainer(shared, Drift.POLICY, new Drift(), Drift.GOALS);
        InequalityCalculator calculator = new InequalityCalculator(shared);
        Incomes incomes = Incomes.of(new Random(1).doubles(300_000).toArray());
        List<Supplier<Object>> calls = List.of(
                () -> {
                    float[] outputs = new float[4];
                    passes.forward(Span.of(good.inputs()), Span.of(outputs));
                    return outputs;
                },
                () -> Plain.of(gradients
                                .gradient(weights, List.of(new SupervisedTask(good, good)))
                                .gradient())
                        .values(),
                () -> Plain.of(walks.adapt(1, 20)).values(),
                () -> Arrays.hashCode(
                        calculator.withGradient(Inequality.theil(), incomes).gradient()));
        List<Object> expected = calls.stream().map(Supplier::get).toList();
        AutoCloseable victim =
                List.of(passes, gradients, walks, calculator, shared).get(closing);
        ExecutorService pool = Executors.newFixedThreadPool(8);
        try (shared) {
            List<Future<Object>> results = pool.invokeAll(IntStream.range(0, 40)
                    .<Callable<Object>>mapToObj(i -> () -> {
                        if (i == 20) {
                            victim.close();
                        }
                        return calls.get(i % 4).get();
                    })
                    .toList());
            for (int i = 0; i < results.size(); i++) {
                try {
                    assertThat(results.get(i).get()).isEqualTo(expected.get(i % 4));
                } catch (ExecutionException e) {
                    assertThat(e.getCause())
                            .isInstanceOf(IllegalStateException.class)
                            .hasMessageContaining("closed");
                    assertThat(closing).isIn(i % 4, 4);
                }
            }
            victim.close();
            assertThatIllegalStateException()
                    .isThrownBy(calls.get(closing % 4)::get)
                    .withMessageContaining("closed");
        } finally {
            pool.shutdown();
        }
    }
}
