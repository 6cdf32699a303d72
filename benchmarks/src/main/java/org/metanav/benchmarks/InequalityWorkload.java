package org.metanav.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.InequalityKernels;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;

/** An index and its gradient, of log-normal incomes. The parts of Theil see them in two groups. */
final class InequalityWorkload implements SharedWorkload {
    private final String name;
    private final InequalityKernels kernels;
    private final Tensor incomes;
    private final Tensor index;
    private final Tensor gradient;

    InequalityWorkload(Device device, String name, int count) {
        this.name = name;
        Inequality measure = switch (name) {
            case "theil-within" -> Inequality.theilWithin();
            case "theil-between" -> Inequality.theilBetween();
            default -> Inequality.parse(name);
        };
        Arena arena = new Arena(device);
        Rows rows = Rows.each(1, count);
        incomes = arena.upload(rows, 1, logNormal(count));
        index = arena.allocate(Type.DOUBLE, Rows.each(1, 1), 1);
        gradient = arena.allocate(Type.DOUBLE, rows, 1);
        kernels = measure.kernels(
                measure.kind().needsGroups()
                        ? Incomes.upload(
                                arena,
                                rows,
                                IntStream.range(0, count).map(i -> i % 2).toArray())
                        : null);
    }

    static double[] logNormal(int count) {
        SplittableRandom random = new SplittableRandom(1);
        return DoubleStream.generate(() -> StrictMath.exp(random.nextGaussian()))
                .limit(count)
                .toArray();
    }

    @Override
    public Map<String, HostTensor> firstResult() {
        run();
        return Map.of("inequality", download(index), "gradient", download(gradient));
    }

    @Override
    public void run() {
        kernels.reduce(incomes, null, index, gradient, null);
    }

    @Override
    public void writeInputs(Path file) throws IOException {
        Safetensors.write(file, Map.of("incomes", download(incomes)), Map.of("measure", name));
    }

    private static HostTensor download(Tensor column) {
        return HostTensor.of(column.toDoubles(), column.rows().capacity());
    }
}
