package org.metanav.benchmarks;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.metanav.kernels.Device;
import org.metanav.kernels.Precision;
import org.metanav.kernels.Span;
import org.metanav.learn.inequality.Incomes;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.inequality.InequalityCalculator;
import org.metanav.learn.io.HostTensor;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;

/** Theil and its gradient through the public API, on the caller's memory and with all checks. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class HostInequalityBenchmark extends DeviceBenchmark {
    /** The caller's two arrays or direct buffers, or an array that is checked first and gets a new one for its gradient. */
    @Param({"arrays", "buffers", "new-array"})
    public String memory;

    @Param({"1000", "10000000"})
    public int count;

    @Override
    Workload workloadOn(Device target) {
        InequalityCalculator calculator = new InequalityCalculator(target);
        double[] values = InequalityWorkload.logNormal(count);
        if (memory.equals("new-array")) {
            return Workload.of(() -> {
                InequalityCalculator.Result result = calculator.withGradient(Inequality.theil(), Incomes.of(values));
                return summary(result.indices()[0], result.gradient()[count - 1]);
            });
        }
        Incomes incomes = Incomes.of(Span.of(allocate().put(0, values)));
        DoubleBuffer gradient = allocate();
        Span slopes = Span.of(gradient);
        return Workload.of(
                () -> summary(calculator.indices(Inequality.theil(), incomes, slopes)[0], gradient.get(count - 1)));
    }

    private DoubleBuffer allocate() {
        return memory.equals("buffers")
                ? ByteBuffer.allocateDirect(count * Double.BYTES)
                        .order(ByteOrder.nativeOrder())
                        .asDoubleBuffer()
                : DoubleBuffer.allocate(count);
    }

    private static Map<String, HostTensor> summary(double index, double lastSlope) {
        return Map.of(
                "index", HostTensor.of(new double[] {index}, 1), "slope", HostTensor.of(new double[] {lastSlope}, 1));
    }

    @Override
    double tolerance(Precision used) {
        return 1e-9;
    }
}
