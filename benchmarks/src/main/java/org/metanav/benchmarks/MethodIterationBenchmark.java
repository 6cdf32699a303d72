package org.metanav.benchmarks;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.metanav.kernels.Device;
import org.metanav.learn.io.HostTensor;
import org.metanav.navigation.online.OnlineTrainer;
import org.metanav.navigation.train.MetaTrainer;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;
import org.openjdk.jmh.annotations.Param;

/** A training iteration of each method, at its defaults. */
public class MethodIterationBenchmark extends DeviceBenchmark {
    @Param("compact")
    public String network;

    @Param({
        "umaml",
        "maml",
        "plain",
        "meta-critic",
        "recurrent",
        "tdvg",
        "gcn",
        "hoz",
        "dat",
        "savn",
        "log",
        "log-hoz",
        "log-dat",
        "peanut",
        "log-modular"
    })
    public String method;

    @Override
    Workload workloadOn(Device target) throws IOException {
        Settings settings = Settings.builder()
                .method(Settings.Method.valueOf(method.replace('-', '_').toUpperCase(Locale.ROOT)))
                .network(Course.preset(network))
                .outerRate(0)
                .build();
        Course course = Course.of(network, settings);
        Trainer trainer = settings.method().isOnline()
                ? new OnlineTrainer(target, course.agent(), course.tasks(), settings)
                : new MetaTrainer(target, course.agent(), course.tasks(), settings);
        return new Workload() {
            /** All tensors as one, since some have no gradient but rounding. */
            @Override
            public Map<String, HostTensor> firstResult() {
                run();
                float[] gradient = trainer.optimisation().gradient().buffer().toFloats();
                return Map.of("gradient", HostTensor.of(gradient, gradient.length));
            }

            @Override
            public void run() {
                trainer.iterate();
            }
        };
    }
}
