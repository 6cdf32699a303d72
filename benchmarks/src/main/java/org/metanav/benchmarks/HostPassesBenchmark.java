package org.metanav.benchmarks;

import java.util.Map;
import java.util.Random;
import org.metanav.kernels.Device;
import org.metanav.kernels.Span;
import org.metanav.learn.api.Examples;
import org.metanav.learn.api.NetworkKernels;
import org.metanav.learn.io.HostTensor;
import org.openjdk.jmh.annotations.Param;

/** A forward and a backward pass through the public API, on the caller's arrays, over a meta-batch's support rows. */
public class HostPassesBenchmark extends DeviceBenchmark {
    @Param({"sine", "wide", "images"})
    public String network;

    @Override
    Workload workloadOn(Device target) {
        HostNetwork host = HostNetwork.of(network);
        Examples rows = host.examples(new Random(1), host.tasks() * host.rows());
        float[] outputs = new float[rows.targets().length];
        float[] gradient = new float[host.network().weightCount()];
        NetworkKernels kernels = new NetworkKernels(target, host.network());
        kernels.setWeights(host.network().initialWeights(1));
        return Workload.of(() -> {
            kernels.forward(Span.of(rows.inputs()), Span.of(outputs))
                    .backward(Span.of(rows.targets()), Span.of(gradient));
            return Map.of(
                    "outputs",
                    HostTensor.of(outputs, outputs.length),
                    "gradient",
                    HostTensor.of(gradient, gradient.length));
        });
    }
}
