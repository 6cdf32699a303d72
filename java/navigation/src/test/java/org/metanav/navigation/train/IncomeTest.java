package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.kernels.Device;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.world.Task;

class IncomeTest {
    private final List<Task> tasks = Fixture.tasks(1, 2);

    @TempDir
    Path folder;

    @Test
    void theExcessIsOneStepForTheShortestWalkWhateverItsLength() {
        EpisodePlan plan = new EpisodePlan(tasks.subList(0, 2), List.of(1L, 2L), 3, 100);
        int[] shortest = IntStream.range(0, plan.agents())
                .map(agent -> plan.taskOf(agent).shortest(plan.startOf(agent)))
                .toArray();
        double[] returns = Arrays.stream(shortest)
                .mapToDouble(steps -> Rewards.of(true, steps, 100))
                .toArray();
        returns[5] = Rewards.of(false, 100, 100);
        assertThat(new Income(Income.Kind.EXCESS, 0).measured(plan, returns))
                .containsExactly(new double[] {0.01, 0.01 + (2 - 0.01 * shortest[5]) / 3}, within(1e-12));
        assertThat(Income.PAPER.measured(plan, returns)[0])
                .isCloseTo(0.01 * (shortest[0] + shortest[1] + shortest[2]) / 3, within(1e-12));
    }

    private MetaTrainer trainer(double smoothing, int shards, Device device) {
        Settings settings = Settings.builder()
                .lambda(3)
                .smoothing(smoothing)
                .tasks(4)
                .seed(1)
                .build();
        return new MetaTrainer(List.of(device), Fixture.tinyAgent(), tasks, settings, shards);
    }

    /** The first iteration has no running means yet. */
    @Test
    void smoothingSteadiesTheIndexFromTheSecondIterationOn() {
        try (Device device = Device.cpu(1)) {
            double[][] indices = DoubleStream.of(0, 0.99)
                    .mapToObj(smoothing -> {
                        try (MetaTrainer trainer = trainer(smoothing, 1, device)) {
                            return IntStream.range(0, 8)
                                    .mapToDouble(
                                            i -> trainer.iterate().penalty().inequality())
                                    .toArray();
                        }
                    })
                    .toArray(double[][]::new);
            assertThat(indices[1][0]).isCloseTo(indices[0][0], within(1e-6));
            assertThat(rangeOf(indices[1])).isPositive().isLessThan(rangeOf(indices[0]) / 10);
        }
    }

    private static double rangeOf(double[] values) {
        return Arrays.stream(values).max().orElseThrow()
                - Arrays.stream(values).min().orElseThrow();
    }

    @Test
    void runningMeansOutlastACheckpointAndReachEveryShard() throws IOException {
        Path file = folder.resolve("state");
        try (Device device = Device.cpu(1);
                MetaTrainer unbroken = trainer(0.9, 1, device);
                MetaTrainer resumed = trainer(0.9, 1, device);
                MetaTrainer split = trainer(0.9, 2, device)) {
            unbroken.train(3, progress -> {});
            Safetensors.write(file, unbroken.optimisation().export(), Map.of());
            try (SafetensorsFile stored = Safetensors.open(file)) {
                resumed.optimisation()
                        .restore(stored, 3, unbroken.optimisation().steps());
                split.optimisation().restore(stored, 3, unbroken.optimisation().steps());
            }
            Progress fourth = unbroken.iterate();
            assertThat(resumed.iterate()).isEqualTo(fourth);
            assertThat(split.iterate().penalty().inequality())
                    .isEqualTo(fourth.penalty().inequality());
            assertThat(split.optimisation().runningIncomes())
                    .hasSize(2)
                    .isEqualTo(unbroken.optimisation().runningIncomes());
        }
    }
}
