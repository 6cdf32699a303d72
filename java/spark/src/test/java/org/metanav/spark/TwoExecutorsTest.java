package org.metanav.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.kernels.Device;
import org.metanav.kernels.DeviceException;
import org.metanav.learn.meta.Objective;
import org.metanav.navigation.run.Cluster;
import org.metanav.navigation.run.Spread;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Progress;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.train.Worker;
import org.metanav.navigation.train.Workers;
import org.metanav.navigation.world.TaskSet;

/** Two executor processes on loopback. The pom sets the environment that they are started from. */
@Timeout(300)
class TwoExecutorsTest {
    private static JavaSparkContext context;

    @BeforeAll
    static void start() throws IOException {
        Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        context = new JavaSparkContext(new SparkConf()
                .setMaster("local-cluster[2,1,1024]")
                .setAppName("test")
                .set("spark.ui.enabled", "false")
                .set("spark.log.level", "ERROR")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
    }

    @AfterAll
    static void stop() {
        context.stop();
    }

    private static List<ProcessHandle> executors() {
        return ProcessHandle.current().children().toList();
    }

    private static float[] gradientOf(Trainer trainer) {
        return trainer.optimisation().gradient().buffer().toFloats();
    }

    @ParameterizedTest
    @EnumSource(Objective.Model.class)
    void theGradientIsThatOfOneMachine(Objective.Model model) throws IOException {
        TrainingPlan plan = Plans.of(model);
        try (Device device = Device.cpu(1);
                Trainer alone = plan.trainer(device);
                Trainer spread = Spread.of(plan).shards(2).over(new SparkCluster(context, "cpu"), device)) {
            Progress expected = alone.iterate();
            assertThat(expected.penalty().greatestWeight())
                    .as("the penalty is in play")
                    .isGreaterThan(1.01);
            assertThat(spread.iterate())
                    .usingRecursiveComparison()
                    .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-4, Double.class)
                    .isEqualTo(expected);
            assertThat(gradientOf(spread))
                    .containsExactly(gradientOf(alone), within((float) (1e-5 * expected.gradientNorm())));
        }
    }

    /** Kills an executor between two sweeps of one batch, when it holds the graph of its shard. */
    private static final class Killing implements Workers {
        private final Workers workers;
        private final int fatalSweep;
        private int sweeps;

        Killing(Workers workers, int fatalSweep) {
            this.workers = workers;
            this.fatalSweep = fatalSweep;
        }

        @Override
        public int count() {
            return workers.count();
        }

        @Override
        public int begin(float[] weights) {
            return workers.begin(weights);
        }

        @Override
        public List<Worker.Answer> carryOut(List<Worker.Order> orders) {
            if (++sweeps == fatalSweep) {
                assertThat(orders).hasSize(2);
                assertThat(executors()).hasSize(2);
                executors().get(0).destroyForcibly();
            }
            return workers.carryOut(orders);
        }

        @Override
        public void close() {
            workers.close();
        }
    }

    @Test
    void aRunSurvivesAKilledExecutorWithTheSameBits() throws IOException, InterruptedException {
        while (context.statusTracker().getExecutorInfos().length < 3) {
            Thread.sleep(100);
        }
        TrainingPlan plan = Plans.of(Objective.Model.GLOBAL);
        // An iteration has six sweeps. The eleventh is one of the second iteration's Hessian term.
        Cluster killing = blueprint -> new Killing(new SparkCluster(context, "cpu").workers(blueprint), 11);
        List<ProcessHandle> before = executors();
        try (Device device = Device.cpu(1);
                Trainer undisturbed = Spread.of(plan).shards(2).over(List.of(device));
                Trainer spread = Spread.of(plan).over(killing, device)) {
            assertThat(spread.optimisation().shards()).isEqualTo(2);
            for (int i = 0; i < 4; i++) {
                assertThat(spread.iterate()).isEqualTo(undisturbed.iterate());
            }
            assertThat(spread.weights().buffer().toFloats())
                    .isEqualTo(undisturbed.weights().buffer().toFloats());
        }
        assertThat(before).filteredOn(ProcessHandle::isAlive).hasSize(1);
    }

    @Test
    void scenesThatAnExecutorCannotMakeAgainAreNamed() throws IOException {
        TrainingPlan whole = Plans.of(Objective.Model.LOCAL);
        TrainingPlan fewer =
                new TrainingPlan(whole.run(), new TaskSet(whole.tasks().tasks().subList(0, 1), List.of()));
        try (Device device = Device.cpu(1);
                Trainer spread = Spread.of(fewer).shards(1).over(new SparkCluster(context, "cpu"), device)) {
            assertThatThrownBy(spread::iterate)
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContaining("are not those that the driver has");
        }
    }
}
