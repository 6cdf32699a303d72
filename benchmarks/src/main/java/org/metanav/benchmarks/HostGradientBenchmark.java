package org.metanav.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.metanav.kernels.Device;
import org.metanav.learn.api.Loss;
import org.metanav.learn.api.MetaLearner;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.SupervisedTask;
import org.metanav.learn.io.HostTensor;
import org.openjdk.jmh.annotations.Param;

/** A second-order meta-gradient with a Theil penalty, from the caller's named weights to the named gradient. */
public class HostGradientBenchmark extends DeviceBenchmark {
    @Param({"sine", "wide", "images"})
    public String network;

    @Override
    Workload workloadOn(Device target) {
        HostNetwork host = HostNetwork.of(network);
        Random random = new Random(1);
        List<SupervisedTask> tasks = Stream.generate(() ->
                        new SupervisedTask(host.examples(random, host.rows()), host.examples(random, host.rows())))
                .limit(host.tasks())
                .toList();
        MetaLearner learner = MetaLearning.umaml().learner(target, host.network(), Loss.squaredError());
        Map<String, HostTensor> weights = learner.initialWeights(1);
        return Workload.of(() -> learner.gradient(weights, tasks).gradient());
    }
}
