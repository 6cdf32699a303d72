package org.metanav.navigation.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;
import org.metanav.kernels.Device;
import org.metanav.kernels.Span;
import org.metanav.learn.host.Pass;
import org.metanav.learn.io.HostTensor;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyKernels;

class PolicyKernelsTest {
    private static final NetworkSize SIZE = new NetworkSize(5, 3, List.of(2, 3, 2, 3), 2, 6, 7, 8, 4);
    private static final int FRAMES = 3;

    private final Random random = new Random(1);
    private final Device device = Device.cpu(1);
    private final PolicyKernels kernels = new PolicyKernels(device, SIZE);
    private final Map<String, HostTensor> weights = kernels.initialWeights(2);
    private final float[] features = noise(FRAMES * SIZE.features());
    private final byte[] classMaps = new byte[FRAMES * NetworkSize.MAP_CELLS];
    private final float[] word = noise(SIZE.word());
    private final int[] states = {2, 0, 0, 1, 1, 2, 2, 2};
    private final float[] outputs = new float[2 * (SIZE.actions() + 1)];

    @AfterProperty
    void close() {
        device.close();
    }

    private float[] noise(int count) {
        float[] values = new float[count];
        IntStream.range(0, count).forEach(i -> values[i] = (float) random.nextGaussian());
        return values;
    }

    private static double[] widened(float[] values) {
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }

    private Pass forward(byte[] maps, int[] histories) {
        kernels.setWeights(weights);
        return kernels.forward(
                new PolicyKernels.Inputs(Span.of(features), Span.of(maps), Span.of(word), Span.of(histories)),
                Span.of(outputs));
    }

    @Example
    void bothPassesAgreeWithTheTwin() {
        IntStream.range(0, classMaps.length).forEach(i -> classMaps[i] = (byte) random.nextInt(SIZE.classes()));
        Map<String, Value> variables = new LinkedHashMap<>();
        weights.forEach((name, tensor) -> variables.put(name, Value.variable(widened(tensor.floats()))));
        Value[] heads = new TwinNetwork(SIZE, new Batch(features, classMaps, word, new int[1], List.of()), variables)
                .heads(0, states);
        Value expected = heads[0].sumInto(outputs.length, i -> i / 4 * 5 + i % 4)
                .plus(heads[1].sumInto(outputs.length, i -> i * 5 + 4));
        float[] seed = noise(outputs.length);
        float[] gradient = new float[kernels.weightCount()];
        forward(classMaps, states).backward(Span.of(seed), Span.of(gradient));
        assertThat(widened(outputs)).containsExactly(expected.data, within(1e-5));
        List<Value> slopes = expected.gradients(Value.constant(widened(seed)), List.copyOf(variables.values()));
        assertThat(widened(gradient)).containsExactly(Value.join(slopes).data, within(1e-5));
    }

    @Property(seed = "1", tries = 50)
    void anIndexOutOfRangeIsRefusedWithItsPosition(@ForAll int index, @ForAll @IntRange(max = 7) int position) {
        int[] histories = states.clone();
        histories[position] = index >= 0 && index < FRAMES ? FRAMES : index;
        byte[] maps = classMaps.clone();
        maps[position] = (byte) (SIZE.classes() + Math.floorMod(index, 256 - SIZE.classes()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> forward(classMaps, histories))
                .withMessageContaining("states: the value at position " + position);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> forward(maps, states))
                .withMessageContaining("maps: the value at position " + position);
    }
}
