package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;

/** Trains some methods for one iteration on a GPU and on the CPU, all in one process, and fails if they differ. */
final class MethodsOnBothDevices {
    private MethodsOnBothDevices() {}

    /** The arguments are a folder of scenes, and then the methods. It prints each one that has agreed. */
    public static void main(String[] arguments) throws IOException {
        Scenes scenes = Scenes.read(Path.of(arguments[0]));
        try (Device gpu = Device.open("cuda", 1);
                Device cpu = Device.cpu(1)) {
            for (String name : List.of(arguments).subList(1, arguments.length)) {
                Settings.Method method = Settings.Method.valueOf(name);
                Settings settings = Settings.builder()
                        .method(method)
                        .tasks(2)
                        .episodes(1)
                        .interval(method.isModular() ? 1 : 2)
                        .horizon(method.isModular() ? 11 : 3)
                        .innerSteps(1)
                        .innerRate(0.1)
                        .build();
                TrainingPlan plan = TrainingPlan.on(scenes)
                        .targets(List.of("Bed"))
                        .settings(settings)
                        .build();
                float[] expected = gradient(plan, cpu);
                double largest = IntStream.range(0, expected.length)
                        .mapToDouble(i -> Math.abs(expected[i]))
                        .max()
                        .orElseThrow();
                assertThat(largest).as(name).isPositive();
                assertThat(gradient(plan, gpu)).as(name).containsExactly(expected, within((float) (1e-4 * largest)));
                System.out.println(name);
            }
        }
    }

    private static float[] gradient(TrainingPlan plan, Device device) {
        try (Trainer trainer = plan.trainer(device)) {
            trainer.iterate();
            return trainer.optimisation().gradient().buffer().toFloats();
        }
    }
}
