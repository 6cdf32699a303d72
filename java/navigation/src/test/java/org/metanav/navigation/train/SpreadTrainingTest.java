package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.meta.DivisibleBatch;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.meta.TaskBatch;
import org.metanav.learn.meta.TaskLosses;
import org.metanav.navigation.world.Task;

class SpreadTrainingTest {
    private static final List<Task> TASKS = Fixture.tasks(1, 1);
    private static final Agent AGENT = Fixture.tinyAgent();
    private static final int BATCH = 6;

    private record Result(List<Progress> progress, float[] gradient) {}

    private static SettingsBuilder settings() {
        return Settings.builder().lambda(5).tasks(BATCH).innerRate(0.5).seed(1);
    }

    private static Result train(int iterations, Function<Device, MetaTrainer> opener) {
        try (Device device = Device.cpu(1);
                MetaTrainer trainer = opener.apply(device)) {
            List<Progress> progress = new ArrayList<>();
            trainer.train(iterations, progress::add);
            return new Result(progress, trainer.gradient().buffer().toFloats());
        }
    }

    private static Result onTwoDevices(int iterations, Settings settings, int shards) {
        try (Device second = Device.cpu(2)) {
            return train(iterations, first -> new MetaTrainer(List.of(first, second), AGENT, TASKS, settings, shards));
        }
    }

    private static void assertClose(Result split, Result whole) {
        assertThat(split.gradient).containsExactly(whole.gradient, within((float)
                (1e-5 * whole.progress.get(0).gradientNorm())));
        assertThat(split.progress)
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-5, Double.class)
                .isEqualTo(whole.progress);
    }

    @ParameterizedTest
    @CsvSource({
        "UMAML, GLOBAL, 1, 2",
        "UMAML, GLOBAL, 3, 4",
        "UMAML, LOCAL, 2, 2",
        "MAML, GLOBAL, 1, 6",
        "META_CRITIC, GLOBAL, 1, 2",
        "PLAIN, GLOBAL, 0, 2"
    })
    void twoDevicesGiveTheGradientOfOne(Settings.Method method, Objective.Model model, int innerSteps, int shards) {
        Settings settings =
                settings().method(method).model(model).innerSteps(innerSteps).build();
        Result whole = train(1, device -> new MetaTrainer(device, AGENT, TASKS, settings));
        assertClose(onTwoDevices(1, settings, shards), whole);
        if (method == Settings.Method.UMAML) {
            assertThat(whole.progress.get(0).penalty().greatestWeight())
                    .as("the penalty is in play")
                    .isGreaterThan(1.01);
        }
    }

    @Test
    void aShardThatDoesNotFitIsCutIntoBlocks() {
        Settings settings = settings().innerSteps(2).build();
        Function<Device, Worker> byTask =
                device -> new Worker(device, AGENT, TASKS, settings, new BlockBudget(0, 0, 0));
        assertClose(
                train(
                        1,
                        device -> new MetaTrainer(
                                device, AGENT, TASKS, settings, () -> new DeviceWorkers(List.of(device), byTask), 2)),
                train(1, device -> new MetaTrainer(device, AGENT, TASKS, settings)));
    }

    /** Three workers, of which a random one gets each order, sometimes twice. */
    private static final class Unreliable implements Workers {
        private final List<Worker> workers;
        private final Random random;
        private float[] weights = {};

        Unreliable(Device device, Settings settings, long seed) {
            workers = Stream.generate(() -> new Worker(device, AGENT, TASKS, settings, BlockBudget.of(device)))
                    .limit(3)
                    .toList();
            random = new Random(seed);
        }

        @Override
        public int count() {
            return workers.size();
        }

        @Override
        public int begin(float[] values) {
            weights = values;
            return 1 + random.nextInt(count());
        }

        @Override
        public List<Worker.Answer> carryOut(List<Worker.Order> orders) {
            return orders.stream().map(this::answer).toList();
        }

        private Worker.Answer answer(Worker.Order order) {
            Worker.Answer answer = workers.get(random.nextInt(count())).answer(order, () -> weights);
            return random.nextInt(4) == 0 ? answer(order) : answer;
        }

        @Override
        public void close() {
            workers.forEach(Worker::close);
        }
    }

    @Property(tries = 4, seed = "1")
    void whoeverSweepsAShardTheBitsAreTheSame(@ForAll long seed, @ForAll @IntRange(min = 2, max = BATCH) int shards) {
        Settings settings = settings().innerSteps(2).horizon(20).build();
        Result steady = onTwoDevices(2, settings, shards);
        Result shuffled = train(
                2,
                device -> new MetaTrainer(
                        device, AGENT, TASKS, settings, () -> new Unreliable(device, settings, seed), shards));
        assertThat(shuffled.gradient).containsExactly(steady.gradient);
        assertThat(shuffled.progress).isEqualTo(steady.progress);
    }

    @Test
    void aShardThatFitsBuildsEachStageOnce() {
        Settings settings = settings().innerSteps(2).build();
        try (Device device = Device.cpu(1);
                MetaTrainer trainer = new MetaTrainer(device, AGENT, TASKS, settings);
                MetaGradient leader = new MetaGradient(device, settings.metaObjective(), settings.innerLoop());
                MetaGradient follower = new MetaGradient(device, settings.metaObjective(), settings.innerLoop())) {
            Counting batch = new Counting(trainer.nextBatch(), new ArrayList<>());
            leader.lead(batch.groups(), follower.shard(trainer.optimisation().weights(), batch, trainer.gradient()));
            assertThat(batch.stages).containsExactly(0, 1, 2);
        }
    }

    /** Notes each stage that is asked for. It is its own only block. */
    private record Counting(TrainingBatch batch, List<Integer> stages) implements DivisibleBatch {
        @Override
        public int[] groups() {
            return batch.groups();
        }

        @Override
        public TaskLosses support(Weights weights, int step) {
            stages.add(step);
            return batch.support(weights, step);
        }

        @Override
        public TaskLosses query(Weights weights) {
            return support(weights, 2);
        }

        @Override
        public long activationsPerTask() {
            return batch.activationsPerTask();
        }

        @Override
        public TaskBatch block(int first, int count) {
            return this;
        }
    }

    @Test
    void theFailureOfAnotherDeviceReachesTheCaller() {
        Device second = Device.cpu(1);
        try (Device first = Device.cpu(1);
                MetaTrainer trainer = new MetaTrainer(
                        List.of(first, second), AGENT, TASKS, settings().build(), 2)) {
            second.close();
            assertThatIllegalStateException().isThrownBy(trainer::iterate).withMessageContaining("closed");
            assertThat(trainer.optimisation().iterations()).isZero();
        }
    }
}
