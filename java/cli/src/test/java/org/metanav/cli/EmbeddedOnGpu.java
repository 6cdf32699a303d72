package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Pointer;
import org.metanav.kernels.Device;
import org.metanav.kernels.Span;
import org.metanav.kernels.Type;
import org.metanav.learn.api.Environment;
import org.metanav.learn.api.EnvironmentTrainer;
import org.metanav.learn.api.Examples;
import org.metanav.learn.api.Flow;
import org.metanav.learn.api.Loss;
import org.metanav.learn.api.MetaLearner;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.NetworkKernels;
import org.metanav.learn.api.NeuralNetwork;
import org.metanav.learn.api.SupervisedTask;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.inequality.InequalityCalculator;
import org.metanav.learn.io.HostTensor;

/** A program that has its own GPU memory and stream, and compares the public API's results there with the CPU's. */
final class EmbeddedOnGpu {
    private static final NeuralNetwork NETWORK = network();
    private static final int ROWS = 3;

    private final Device cpu = Device.cpu(1);
    private final Device gpu = Device.open("cuda:0", 1);
    private final CUstream_st stream = new CUstream_st();
    private final Random random = new Random(1);
    /** Copies that are under way need their host memory. */
    private final List<ByteBuffer> hostBuffers = new ArrayList<>();

    private static NeuralNetwork network() {
        Flow hidden =
                Flow.image(2, 4).convolution("image", 3, 1).relu().maxPool(2).linear("body", 4);
        return NeuralNetwork.of(hidden.times(hidden.softmax()).linear("head", 3));
    }

    public static void main(String[] args) {
        EmbeddedOnGpu program = new EmbeddedOnGpu();
        assertThat(cudart.cudaStreamCreateWithFlags(program.stream, cudart.cudaStreamNonBlocking))
                .isZero();
        program.inequality();
        program.passes();
        program.wrongPointers();
        program.metaGradient();
        program.trainer();
    }

    private static Pointer allocate(int ordinal, long bytes) {
        Pointer memory = new Pointer();
        assertThat(cudart.cudaSetDevice(ordinal)).isZero();
        assertThat(cudart.cudaMalloc(memory, bytes)).isZero();
        return memory;
    }

    /** It is filled and read on the program's stream alone, so only metanav can order that with its own. */
    private final class Block {
        final ByteBuffer host;
        final Pointer memory;
        final Span span;

        Block(Type type, int length, Consumer<ByteBuffer> filler) {
            host = ByteBuffer.allocateDirect(length * type.bytes()).order(ByteOrder.nativeOrder());
            hostBuffers.add(host);
            filler.accept(host);
            memory = allocate(0, host.capacity());
            assertThat(cudart.cudaMemcpyAsync(
                            memory, new Pointer(host), host.capacity(), cudart.cudaMemcpyDefault, stream))
                    .isZero();
            span = Span.onGpu(memory.address(), type, length, stream.address());
        }

        Block(float[] values) {
            this(Type.FLOAT, values.length, bytes -> bytes.asFloatBuffer().put(values));
        }

        ByteBuffer read() {
            assertThat(cudart.cudaMemcpyAsync(
                            new Pointer(host), memory, host.capacity(), cudart.cudaMemcpyDefault, stream))
                    .isZero();
            assertThat(cudart.cudaStreamSynchronize(stream)).isZero();
            return host;
        }

        float[] floats() {
            float[] values = new float[host.capacity() / Float.BYTES];
            read().asFloatBuffer().get(values);
            return values;
        }
    }

    private float[] noise(int count) {
        float[] values = new float[count];
        IntStream.range(0, count).forEach(i -> values[i] = (float) random.nextGaussian() / 2);
        return values;
    }

    private void inequality() {
        double[] values = random.doubles(1001, 0.1, 3).toArray();
        for (Inequality measure : List.of(Inequality.theil(), Inequality.gini())) {
            for (int[] lengths : new int[][] {{1001}, {1, 1000}}) {
                InequalityCalculator.Result expected = new InequalityCalculator(cpu)
                        .withGradient(measure, Incomes.of(values).splitInto(lengths));
                Block incomes = new Block(
                        Type.DOUBLE,
                        values.length,
                        bytes -> bytes.asDoubleBuffer().put(values));
                Block gradient = new Block(Type.DOUBLE, values.length, bytes -> {});
                assertThat(new InequalityCalculator(gpu)
                                .indices(measure, Incomes.of(incomes.span).splitInto(lengths), gradient.span))
                        .containsExactly(expected.indices(), within(1e-12));
                double[] slopes = new double[values.length];
                gradient.read().asDoubleBuffer().get(slopes);
                assertThat(slopes).containsExactly(expected.gradient(), within(1e-12));
            }
        }
    }

    private void passes() {
        List<float[]> arrays = IntStream.of(NETWORK.weightCount(), ROWS * NETWORK.inputs(), ROWS * NETWORK.outputs())
                .flatMap(length -> IntStream.of(length, length))
                .mapToObj(this::noise)
                .toList();
        List<Block> blocks = arrays.stream().map(Block::new).toList();
        bothPasses(cpu, arrays.stream().map(Span::of).toList());
        bothPasses(gpu, blocks.stream().map(block -> block.span).toList());
        for (int i = 0; i < arrays.size(); i++) {
            assertThat(blocks.get(i).floats()).containsExactly(arrays.get(i), within(1e-4f));
        }
    }

    /** The weights, the inputs and the outputs, each followed by its gradient. */
    private static void bothPasses(Device device, List<Span> spans) {
        NetworkKernels kernels = new NetworkKernels(device, NETWORK);
        kernels.setWeights(spans.get(0));
        kernels.forward(spans.get(2), spans.get(4)).backward(spans.get(5), spans.get(1), spans.get(3));
    }

    private void wrongPointers() {
        long own = allocate(0, 800).address();
        Pointer freed = allocate(0, 800);
        Map<Long, String> refused = new HashMap<>(Map.of(
                8L,
                "not in a GPU's memory",
                new Pointer(hostBuffers.get(0)).address(),
                "not in a GPU's memory",
                freed.address(),
                "not in a GPU's memory",
                own + 8,
                "don't lie in one allocation"));
        if (Device.gpuCount() > 1) {
            refused.put(allocate(1, 800).address(), "is on cuda:1");
        }
        assertThat(cudart.cudaSetDevice(0)).isZero();
        assertThat(cudart.cudaFree(freed)).isZero();
        InequalityCalculator calculator = new InequalityCalculator(gpu);
        refused.forEach((address, words) -> assertThatIllegalArgumentException()
                .isThrownBy(() -> calculator.index(
                        Inequality.theil(), Incomes.of(Span.onGpu(address, Type.DOUBLE, 100, stream.address()))))
                .withMessageContaining(words));
    }

    private void metaGradient() {
        List<SupervisedTask> tasks = IntStream.range(1, 4)
                .mapToObj(rows -> new SupervisedTask(
                        Examples.labelled(
                                noise(rows * NETWORK.inputs()),
                                random.ints(rows, 0, 3).toArray()),
                        Examples.labelled(noise(NETWORK.inputs()), new int[] {1})))
                .toList();
        for (MetaLearning settings : List.of(
                MetaLearning.umaml().learnRates().adaptOnly("image", "head"),
                MetaLearning.reptile().innerSteps(2))) {
            MetaLearner reference = settings.learner(cpu, NETWORK, Loss.crossEntropy());
            Map<String, HostTensor> weights = reference.initialWeights(1);
            Map<String, HostTensor> actual = settings.learner(gpu, NETWORK, Loss.crossEntropy())
                    .gradient(weights, tasks)
                    .gradient();
            reference
                    .gradient(weights, tasks)
                    .gradient()
                    .forEach((name, expected) -> assertThat(actual.get(name).floats())
                            .as(name)
                            .containsExactly(expected.floats(), within(1e-5f)));
        }
    }

    /** An episode ends with the action that its task names. */
    private static final class Guessing implements Environment<Integer> {
        @Override
        public int observationSize() {
            return 1;
        }

        @Override
        public int actions() {
            return 2;
        }

        @Override
        public Episodes start(List<Integer> tasks, long[] seeds, float[] observations) {
            Arrays.fill(observations, 1);
            return (actions, outcome) -> IntStream.range(0, actions.length).forEach(i -> {
                outcome.terminated()[i] = actions[i] == tasks.get(i);
                outcome.rewards()[i] = -0.25f;
                outcome.observations()[i] = actions[i];
            });
        }
    }

    private void trainer() {
        NeuralNetwork policy =
                NeuralNetwork.of(Flow.input(1).linear("body", 4).relu().actorCritic(2));
        MetaLearning settings = MetaLearning.maml().batch(3, 2).horizon(4);
        EnvironmentTrainer.Progress expected =
                settings.trainer(cpu, policy, new Guessing(), List.of(0, 1)).iterate();
        EnvironmentTrainer.Progress actual =
                settings.trainer(gpu, policy, new Guessing(), List.of(0, 1)).iterate();
        assertThat(actual.steps()).isEqualTo(expected.steps());
        assertThat(actual.gradientNorm()).isCloseTo(expected.gradientNorm(), within(1e-5));
    }
}
