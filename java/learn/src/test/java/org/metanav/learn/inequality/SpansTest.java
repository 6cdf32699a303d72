package org.metanav.learn.inequality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import org.metanav.kernels.Device;
import org.metanav.kernels.Span;
import org.metanav.kernels.Type;

/** Inequality on the caller's buffers, of every kind. */
class SpansTest {
    private static final double GUARD = -7;

    private final Device device = Device.cpu(2);
    private final InequalityCalculator calculator = new InequalityCalculator(device);

    enum Memory {
        HEAP,
        HEAP_BYTES,
        DIRECT,
        SWAPPED,
        UNALIGNED;

        /** With a guard on either side of its remaining elements. */
        DoubleBuffer holding(double[] values) {
            int bytes = (values.length + 2) * Double.BYTES;
            ByteOrder swapped =
                    ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
            DoubleBuffer buffer = this == HEAP
                    ? DoubleBuffer.allocate(values.length + 2)
                    : (this == HEAP_BYTES ? ByteBuffer.allocate(bytes + 1) : ByteBuffer.allocateDirect(bytes + 1))
                            .position(this == UNALIGNED ? 1 : 0)
                            .order(this == SWAPPED ? swapped : ByteOrder.nativeOrder())
                            .asDoubleBuffer();
            return buffer.put(GUARD).put(values).put(GUARD).position(1).limit(values.length + 1);
        }
    }

    @AfterProperty
    void close() {
        device.close();
    }

    private static double[] incomes(int count) {
        return new Random(count).doubles(count, 0.1, 3).toArray();
    }

    @Property(seed = "1", tries = 40)
    void everyKindOfBufferGivesTheFormulasValues(
            @ForAll Memory in,
            @ForAll Memory out,
            @ForAll @IntRange(min = 1, max = 19) int power,
            @ForAll boolean inPlace) {
        double[] values = incomes((1 << power) - 1);
        DoubleBuffer given = in.holding(values);
        DoubleBuffer gradient = inPlace ? given : out.holding(new double[values.length]);
        double index = calculator
                .indices(Inequality.theil(), Incomes.of(Span.of(given.asReadOnlyBuffer())), Span.of(gradient))[0];
        double total = Arrays.stream(values).sum();
        double mean = total / values.length;
        assertThat(index)
                .isCloseTo(
                        Arrays.stream(values)
                                .map(y -> y / total * Math.log(y / mean))
                                .sum(),
                        within(1e-12));
        assertThat(gradient.position()).isOne();
        double worst = IntStream.range(0, values.length)
                .mapToDouble(i -> Math.abs(gradient.get(i + 1) * total - (Math.log(values[i] / mean) - index)))
                .max()
                .orElseThrow();
        assertThat(worst).isLessThan(1e-12);
        assertThat(List.of(gradient.clear().get(0), gradient.get(values.length + 1)))
                .containsOnly(GUARD);
    }

    @Property(seed = "2", tries = 25)
    void eachCallFindsTheFirstWrongIncome(
            @ForAll Memory in, @ForAll @IntRange(max = 299_998) int position, @ForAll @IntRange(max = 3) int fault) {
        DoubleBuffer given = in.holding(incomes(300_000));
        Incomes incomes = Incomes.of(Span.of(given));
        given.put(position + 1, new double[] {0, -1, Double.NaN, 1e300}[fault]).put(300_000, -1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> calculator.index(Inequality.logVariance(), incomes))
                .withMessageContaining("position " + position + " ");
    }

    @Example
    void aGradientThatIsNotFiniteOrDoesNotFitThrows() {
        for (Memory memory : Memory.values()) {
            Incomes withZero = Incomes.of(Span.of(memory.holding(new double[] {1, 0})));
            assertThatThrownBy(() ->
                            calculator.indices(Inequality.theil(), withZero, Span.of(memory.holding(new double[2]))))
                    .isInstanceOf(ArithmeticException.class);
            for (DoubleBuffer wrong : List.of(
                    memory.holding(new double[1]), memory.holding(new double[2]).asReadOnlyBuffer())) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> calculator.indices(Inequality.gini(), withZero, Span.of(wrong)));
            }
        }
    }

    /** Incomes in a middle range have their gradient trusted, unread. */
    @Property(seed = "4", tries = 300)
    void aGradientIsFiniteOrThrows(
            @ForAll @Size(min = 1, max = 5) List<@IntRange(min = -4, max = 4) Integer> sizes,
            @ForAll @IntRange(max = 7) int kind) {
        double[] choices = {0, 1e-290, 1e-150, 1e-50, 1, 3, 1e50, 1e150, 1e290};
        double[] values = sizes.stream().mapToDouble(size -> choices[size + 4]).toArray();
        Inequality measure = List.of(
                        Inequality.none(),
                        Inequality.theil(),
                        Inequality.theilWithin(),
                        Inequality.theilBetween(),
                        Inequality.gini(),
                        Inequality.logVariance(),
                        Inequality.entropy(-3),
                        Inequality.atkinson(9))
                .get(kind);
        Incomes incomes = Incomes.of(values)
                .groupedBy(IntStream.range(0, values.length).map(i -> i % 2).toArray());
        try {
            assertThat(Arrays.stream(calculator.withGradient(measure, incomes).gradient()))
                    .allMatch(Double::isFinite);
        } catch (ArithmeticException e) {
            assertThat(kind > 5 || sizes.stream().anyMatch(size -> size < -1 || size > 2))
                    .isTrue();
        }
    }

    @Example
    void aBufferThatAnotherThreadKeepsChangingDoesNoHarm() throws InterruptedException {
        DoubleBuffer given = Memory.DIRECT.holding(incomes(100_000));
        AtomicBoolean done = new AtomicBoolean();
        Thread writer = new Thread(() -> {
            for (Random random = new Random(1); !done.get(); ) {
                given.put(1 + random.nextInt(100_000), Math.scalb(1.0, random.nextInt(-500, 500)));
            }
        });
        Incomes incomes = Incomes.of(Span.of(given));
        writer.start();
        try {
            for (int call = 0; call < 20; call++) {
                assertThat(calculator.index(Inequality.gini(), incomes)).isBetween(0.0, 1.0);
            }
        } finally {
            done.set(true);
            writer.join();
        }
    }

    @Property(seed = "3", tries = 200)
    void noRangeOnAGpuReachesTheCpusKernels(
            @ForAll long address, @ForAll long length, @ForAll @IntRange(min = -1, max = 3) int stream) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> calculator.index(
                        Inequality.theil(), Incomes.of(Span.onGpu(address, Type.DOUBLE, length, stream))));
    }
}
