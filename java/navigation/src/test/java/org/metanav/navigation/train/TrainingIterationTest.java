package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.kernels.Device;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.rl.Estimator;
import org.metanav.navigation.policy.FrameTable;
import org.metanav.navigation.twin.Batch;
import org.metanav.navigation.twin.Twin;

/** Replays a real iteration's episodes through the twin, which recomputes all that the iteration reused. */
class TrainingIterationTest {
    private static List<Batch.Steps> byTask(Experience experience) {
        int[] frames = experience.trails().history().toInts();
        int[] action = experience.steps().action().toInts();
        float[] advantage = experience.steps().advantage().toFloats();
        float[] target = experience.steps().target().toFloats();
        int[] ending = experience.steps().ending().toInts();
        double[] costs = experience.trails().costs().toDoubles();
        List<Batch.Steps> tasks = new ArrayList<>();
        int from = 0;
        for (int count : experience.steps().action().rows().counts()) {
            int to = from + count;
            tasks.add(new Batch.Steps(
                    Arrays.copyOfRange(frames, 4 * from, 4 * to),
                    Arrays.copyOfRange(action, from, to),
                    Arrays.copyOfRange(advantage, from, to),
                    Arrays.copyOfRange(target, from, to),
                    Arrays.copyOfRange(ending, from, to),
                    costs[tasks.size()]));
            from = to;
        }
        return tasks;
    }

    @ParameterizedTest
    @CsvSource({
        "UMAML, LVC, 2, SUM",
        "UMAML, DICE, 1, SUM",
        "UMAML, SURROGATE, 1, RATIO",
        "MAML, FIRST_ORDER, 1, SUM",
        "PLAIN, LVC, 1, SUM"
    })
    void agreesWithTheTwin(Settings.Method method, Estimator estimator, int innerSteps, Objective.Form form) {
        Settings settings = Settings.builder()
                .method(method)
                .estimator(estimator)
                .innerSteps(innerSteps)
                .objective(form)
                .lambda(5)
                .tasks(4)
                .episodes(6)
                .horizon(60)
                .innerRate(0.5)
                .innerBound(0.03)
                .valueWeight(1)
                .seed(1)
                .build();
        check(Fixture.tinyAgent(), settings);
    }

    /** The visual layer is too wide to copy, so the bound and the rollouts take it in dual form. */
    @ParameterizedTest
    @CsvSource({"LVC, 1", "LVC, 2", "FIRST_ORDER, 1"})
    void aWideLayerAgreesWithTheTwin(Estimator estimator, int innerSteps) {
        Settings settings = Settings.builder()
                .estimator(estimator)
                .innerSteps(innerSteps)
                .lambda(5)
                .tasks(4)
                .episodes(1)
                .horizon(12)
                .innerRate(0.5)
                .innerBound(0.03)
                .seed(1)
                .build();
        check(Fixture.agent(260, 66), settings);
    }

    private static void check(Agent agent, Settings settings) {
        try (Device device = Device.cpu(2);
                MetaTrainer trainer = new MetaTrainer(device, agent, Fixture.tasks(1, 2), settings)) {
            trainer.train(3, progress -> {});
            Map<String, HostTensor> weights = trainer.optimisation().weights().export();
            TrainingBatch batch = trainer.nextBatch();
            Progress progress = trainer.iterate(batch);

            FrameTable table = trainer.world().frames();
            List<List<Batch.Steps>> stages = batch.stages().stream()
                    .map(stage -> byTask(stage.experience()))
                    .toList();
            Twin twin = new Twin(
                    agent.network().size(),
                    weights,
                    settings.metaObjective(),
                    settings.innerLoop(),
                    settings.loss(),
                    new Batch(
                            table.features().toFloats(),
                            table.classMaps().toBytes(),
                            agent.wordsOf(batch.tasks()),
                            batch.groups(),
                            stages));
            twin.check(trainer.gradient().export(), 1e-4);
            assertThat(progress.penalty().inequality()).isCloseTo(twin.inequality, within(1e-6));

            // The agents acted on the twin's adapted weights too.
            double[] critic =
                    twin.values.stream().flatMapToDouble(Arrays::stream).toArray();
            int step = 0;
            for (TrainingBatch.Stage stage : batch.stages()) {
                float[] pairs = stage.experience().trails().values().toFloats();
                for (int i = 0; i < pairs.length; i += 2) {
                    assertThat((double) pairs[i]).isCloseTo(critic[step++], within(1e-5));
                }
            }
            assertThat(step).isEqualTo(critic.length);
            if (settings.method() != Settings.Method.PLAIN) {
                assertThat(twin.stepLengths)
                        .as("the bound is in play")
                        .anyMatch(length -> length > settings.innerBound());
            }
            if (settings.method() != Settings.Method.PLAIN && settings.episodes() > 1) {
                assertThat(stages.get(0).stream().map(Batch.Steps::cost).distinct())
                        .as("the penalty is in play")
                        .hasSizeGreaterThan(1);
            }
        }
    }
}
