package org.metanav.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.InequalityKernels;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.Output;
import org.metanav.kernels.Precision;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.conformance.Conformance;

/** The build runs this twice: on a real GPU if there is one, and under the host emulation. */
class CudaDeviceTest {
    @BeforeEach
    void needsAGpu() {
        try {
            Device.gpuCount();
        } catch (DeviceException e) {
            assertThat(System.getProperty("metanav.cuda.kernels"))
                    .as(e.getMessage())
                    .isNull();
            abort("skipped: " + e.getMessage());
        }
    }

    private static List<Long> run(Device device, String prefix) {
        return Conformance.cases().stream()
                .filter(check -> check.toString().startsWith(prefix))
                .map(check -> check.run(device))
                .toList();
    }

    @Test
    void replaysOneGraphOnBatchesOfOtherLengthsUnlessGraphsAreOff() {
        try (Device device = Device.open("cuda", 1)) {
            run(device, "replay");
            assertThat(device.launches().replayed()).isEqualTo(4 * (4 + 6));
        }
        System.setProperty("metanav.cuda.graphs", "false");
        try (Device device = Device.open("cuda", 1)) {
            run(device, "replay");
            assertThat(device.launches().kernels()).isPositive();
            assertThat(device.launches().replayed()).isZero();
        } finally {
            System.clearProperty("metanav.cuda.graphs");
        }
    }

    @ParameterizedTest
    @CsvSource({"CUBLAS, product, FP32", "CUDNN, convolve, FP32"})
    void aLibraryPassesTheCasesOfOurOwnKernels(Feature library, String cases, Precision precision) {
        try (Device device = Device.open("cuda", 1)) {
            assumeTrue(
                    device.notes().stream().noneMatch(note -> note.contains(library + ": the library was not found")),
                    "skipped: no " + library);
        }
        try (Device device = Device.over(CudaBackend.open(Gpu.at(0), precision, Set.of(library), 0))) {
            run(device, cases);
            assertThat(device.launches().libraryCalls()).isGreaterThan(10);
        }
    }

    /** A GPU uses one of the two, so the other is asked for here. The cases are too fine for one TF32 product. */
    @Test
    void bothWaysOfMultiplyingFloat32Pass() {
        Gpu gpu = Gpu.at(0);
        Gpu other = new Gpu(0, gpu.name(), 2, !gpu.splitsFloats());
        try (Device device = Device.over(CudaBackend.open(other, Precision.FP32, Set.of(), 0))) {
            assertThat(run(device, "product sparse")).hasSizeGreaterThan(10);
            assertThat(run(device, "convolve FORWARD [")).isNotEmpty();
            assertThat(run(device, "convolve INPUT_GRADIENT [")).isNotEmpty();
            assertThat(run(device, "convolve WEIGHT_GRADIENT [")).isNotEmpty();
        }
    }

    @Test
    void eachGpuWorksFromAnyThreadAndRepeatsItsBits() {
        try (Device first = Device.open("cuda:0", 1);
                Device last = Device.open("cuda:" + (Device.gpuCount() - 1), 1)) {
            List<Long> bits = run(first, "loss");
            List<Long> lastBits = run(last, "loss");
            List<CompletableFuture<Void>> threads = IntStream.range(0, 3)
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> {
                                assertThat(run(last, "loss")).isEqualTo(lastBits);
                                assertThat(run(first, "loss")).isEqualTo(bits);
                            },
                            task -> new Thread(task).start()))
                    .toList();
            threads.forEach(CompletableFuture::join);
        }
    }

    @Test
    void aGpuThatIsNotThereIsNamed() {
        assertThatThrownBy(() -> Device.open("cuda:" + Device.gpuCount(), 1))
                .isInstanceOf(DeviceException.class)
                .hasMessageContainingAll("cuda:" + Device.gpuCount() + " is not available", "cuda:0");
    }

    /** The request is within the device's total, so it is CUDA that refuses it. */
    @Test
    void runningOutOfMemoryGivesTheSizesAndLeavesTheDeviceUsable() {
        try (Device device = Device.open("cuda", 1);
                Arena arena = new Arena(device)) {
            Tensor kept = arena.upload(Rows.shared(1), 2, new float[] {3, 4});
            int mebibytes = (int) ((device.memoryBytes() - device.allocatedBytes()) >> 20);
            assertThatThrownBy(() -> arena.allocate(Type.BYTE, Rows.shared(mebibytes), 1 << 20))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageMatching(
                            "out of memory on cuda:0 .*: [\\d,]+ MiB more are needed, and 4 of [\\d,]+ MiB are in use by metanav");
            assertThat(kept.toFloats()).containsExactly(3, 4);
            assertThat(run(device, "long segment sum")).hasSize(1);
        }
    }

    @Test
    void transfersLargerThanThePinnedMemoryArriveWholeAndInOrder() {
        try (Device device = Device.open("cuda", 1);
                Arena arena = new Arena(device)) {
            int[] values = new Random(1).ints(5_000_001).toArray();
            Tensor large = arena.upload(Rows.shared(values.length), 1, values);
            Tensor small = arena.upload(Rows.shared(1), 1, new float[] {1});
            Tensor sum = arena.floats(Rows.shared(1), 1).zero();
            for (int i = 2; i <= 4; i++) {
                LinearKernels.repeat(small, null, new Output(sum, sum, null, false));
                small.set(new float[] {i});
            }
            assertThat(sum.toFloats()).containsExactly(1 + 2 + 3);
            assertThat(large.toInts()).isEqualTo(values);
        }
    }

    /** The sort needs more scratch space than a device starts with. Gini of 1 to n is (n - 1) / 3n. */
    @Test
    void giniOfAMillionValues() {
        int count = 1_000_000;
        try (Device device = Device.open("cuda", 1);
                Arena arena = new Arena(device)) {
            double[] incomes = IntStream.range(0, count)
                    .mapToDouble(i -> 1 + i * 7919L % count)
                    .toArray();
            Tensor index = arena.allocate(Type.DOUBLE, Rows.shared(1), 1);
            new InequalityKernels(InequalityKernels.Kind.GINI, 0, null)
                    .reduce(arena.upload(Rows.shared(count), 1, incomes), null, index, null, null);
            assertThat(index.toDoubles()[0]).isCloseTo((count - 1.0) / (3.0 * count), within(1e-12));
        }
    }

    @Test
    void closingWithWorkWaitingFreesTheMemory() {
        for (int round = 0; round < 3; round++) {
            Device device = Device.open("cuda", 1);
            Arena arena = new Arena(device);
            Tensor most = arena.allocate(Type.BYTE, Rows.shared((int) (device.memoryBytes() * 2 / 5 >> 20)), 1 << 20);
            most.over(Rows.shared(1)).zero();
            device.close();
            device.close();
            arena.close();
            assertThatThrownBy(most::zero).isInstanceOf(IllegalStateException.class);
        }
    }
}
