package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.Objective;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.world.Task;

class TrainerTest {
    private static final List<Task> TASKS = Fixture.tasks(1, 2);

    private static float[] trained(int threads, long seed) {
        try (Device device = Device.cpu(threads);
                MetaTrainer trainer = new MetaTrainer(
                        device,
                        Fixture.compactAgent(TASKS),
                        TASKS,
                        Settings.builder().seed(seed).innerSteps(2).build())) {
            trainer.train(3, progress -> {});
            return trainer.weights().buffer().toFloats();
        }
    }

    @Test
    void aSeedGivesTheSameBitsOnAnyThreadCount() {
        assertThat(trained(1, 7))
                .isEqualTo(trained(2, 7))
                .isEqualTo(trained(8, 7))
                .isNotEqualTo(trained(1, 8));
    }

    @Test
    void learnsToNavigateAndAdaptsToUnseenRooms() {
        List<Task> tasks = Fixture.tasks(1, 10);
        Agent agent = Fixture.compactAgent(tasks);
        Settings settings = Settings.builder().build();
        try (Device device = Device.cpu(2);
                MetaTrainer trainer = new MetaTrainer(device, agent, tasks, settings);
                Evaluator evaluator = new TaskEvaluator(
                        device, agent, settings, new Evaluator.Protocol(100, 30, 100), (episodes, steps) -> {})) {
            List<Task> unseen = Fixture.tasks(21, 23);
            Score untrained = Summary.of(evaluator.evaluate(trainer.weights(), unseen), Evaluator.Result::before)
                    .mean();
            trainer.train(250, progress -> {});
            List<Evaluator.Result> results = evaluator.evaluate(trainer.weights(), unseen);
            Score before = Summary.of(results, Evaluator.Result::before).mean();
            assertThat(untrained.spl()).isLessThan(0.15);
            assertThat(before.spl()).isGreaterThan(0.35);
            assertThat(Summary.of(results, Evaluator.Result::after).mean().spl())
                    .isGreaterThan(before.spl() + 0.03);
        }
    }

    /** No episode of one step arrives, and in a bathroom some of a thousand do. */
    @ParameterizedTest
    @CsvSource({"1, 0.003", "1000, 0.001"})
    void adaptationStepsFurtherOnlyAfterARoundWithoutAnArrival(int horizon, double distance) {
        Settings settings = Settings.builder().innerBound(0.001).stuckStep(3).build();
        Agent agent = Fixture.tinyAgent();
        try (Device device = Device.cpu(1);
                Arena arena = new Arena(device);
                Evaluator evaluator = new TaskEvaluator(
                        device, agent, settings, new Evaluator.Protocol(15, 1, horizon), (episodes, steps) -> {})) {
            Parameters initial = new Parameters(agent.network().layout(), arena).initialise(1);
            Parameters adapted = new Parameters(initial.layout(), arena);
            evaluator.adapt(initial, TASKS.get(0), adapted);
            float[] from = initial.buffer().toFloats();
            float[] to = adapted.buffer().toFloats();
            double squares = IntStream.range(0, to.length)
                    .mapToDouble(i -> Math.pow(to[i] - from[i], 2))
                    .sum();
            assertThat(Math.sqrt(squares)).isCloseTo(distance, within(1e-5));
        }
    }

    @Test
    void nativeMemoryIsFlatOverAThousandIterationsAndALongAdaptation() {
        Settings settings = Settings.builder().tasks(4).episodes(2).horizon(20).build();
        List<Long> bytes = new ArrayList<>();
        try (Device device = Device.cpu(1)) {
            try (MetaTrainer trainer = new MetaTrainer(device, Fixture.tinyAgent(), TASKS, settings);
                    Evaluator evaluator = new TaskEvaluator(
                            device,
                            Fixture.tinyAgent(),
                            settings,
                            new Evaluator.Protocol(2000, 2, 20),
                            (episodes, steps) -> bytes.add(device.allocatedBytes()))) {
                trainer.train(1000, progress -> bytes.add(device.allocatedBytes()));
                assertThat(bytes.subList(10, 1000)).containsOnly(bytes.get(10));
                bytes.clear();
                Parameters weights = trainer.weights();
                evaluator.evaluate(weights, TASKS.subList(0, 8));
                assertThat(bytes.subList(10, bytes.size()))
                        .hasSizeGreaterThan(100)
                        .containsOnly(bytes.get(10));
            }
            assertThat(device.allocatedBytes()).isZero();
        }
    }

    @Test
    void globalBatchesHoldEveryTypeTwiceAndLocalOnesASingleType() {
        List<Task> global = new TaskSampler(TASKS, Settings.builder().build()).batch(3, 1);
        assertThat(global)
                .filteredOn(task -> task.room().type() == RoomType.BEDROOM)
                .hasSize(global.size() / 2);
        assertThat(global.size()).isGreaterThanOrEqualTo(2 * RoomType.ofRooms().size());
        TaskSampler local = new TaskSampler(
                TASKS, Settings.builder().model(Objective.Model.LOCAL).build());
        assertThat(local.batch(0, 1)).allMatch(task -> task.room().type() == RoomType.BEDROOM);
        assertThat(local.batch(1, 1)).allMatch(task -> task.room().type() == RoomType.BATHROOM);
    }

    @Test
    void theGlobalModelRefusesASingleType() {
        List<Task> bedrooms = TASKS.stream()
                .filter(task -> task.room().type() == RoomType.BEDROOM)
                .toList();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TaskSampler(bedrooms, Settings.builder().build()))
                .withMessageContaining("Local Model");
    }

    @Test
    void aLargeLambdaFloorsWeightsAndReportsIt() {
        try (Device device = Device.cpu(1);
                MetaTrainer floored = new MetaTrainer(
                        device,
                        Fixture.tinyAgent(),
                        TASKS,
                        Settings.builder().lambda(100).build());
                MetaTrainer free = new MetaTrainer(
                        device,
                        Fixture.tinyAgent(),
                        TASKS,
                        Settings.builder().lambda(100).floor(false).build())) {
            var report = floored.iterate().penalty();
            assertThat(report.leastWeight()).isZero();
            assertThat(report.greatestWeight()).isGreaterThan(1);
            assertThat(report.flooredShare()).isStrictlyBetween(0.0, 1.0);
            assertThat(free.iterate().penalty().leastWeight()).isNegative();
        }
    }
}
