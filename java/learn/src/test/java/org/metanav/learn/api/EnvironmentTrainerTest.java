package org.metanav.learn.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.kernels.Device;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.rl.Estimator;

class EnvironmentTrainerTest {
    private static final int TASKS = 4;
    private static final int EPISODES = 3;
    private static final int HORIZON = 4;
    private static final double DISCOUNT = 0.9;
    private static final double VALUE_WEIGHT = 0.5;
    private static final double ENTROPY_WEIGHT = 0.1;

    private final Device device = Device.cpu(2);

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        device.close();
    }

    private static MetaLearning settings(Variant variant) {
        return variant.settings("policy", "value")
                .batch(TASKS, EPISODES)
                .horizon(HORIZON)
                .discount(DISCOUNT)
                .valueWeight(VALUE_WEIGHT)
                .entropyWeight(ENTROPY_WEIGHT)
                .estimator(Estimator.SURROGATE)
                .seed(5);
    }

    /** The actor-critic loss of the episodes that the environment saw. */
    private static final class Recorded implements Differences.Tasks {
        private record Step(double[] observation, int action, double advantage, double target) {}

        private final Drift drift;
        private final Map<List<Integer>, List<Step>> steps = new HashMap<>();

        Recorded(Drift drift) {
            this.drift = drift;
        }

        List<Drift.Log> logs(int task, int stage) {
            return drift.batches.get(stage).subList(task * EPISODES, (task + 1) * EPISODES);
        }

        static double[] hidden(Plain weights, double[] observation) {
            return Plain.relu(weights.linear("body", observation));
        }

        @Override
        public double cost(Plain weights, int task, int stage) {
            List<Step> all = new ArrayList<>();
            for (Drift.Log log : logs(task, stage)) {
                int length = log.actions.size();
                double[] values = Plain.map(
                        length + 1,
                        t -> t == length && log.terminated
                                ? 0
                                : weights.linear("value", hidden(weights, log.observations.get(t)))[0]);
                double advantage = 0;
                for (int t = length - 1; t >= 0; t--) {
                    advantage = log.rewards.get(t) + DISCOUNT * (values[t + 1] + 0.95 * advantage) - values[t];
                    all.add(new Step(log.observations.get(t), log.actions.get(t), advantage, advantage + values[t]));
                }
            }
            double mean = Plain.sum(all.size(), i -> all.get(i).advantage) / all.size();
            double spread = Math.max(
                    0.05, Math.sqrt(Plain.sum(all.size(), i -> Math.pow(all.get(i).advantage - mean, 2)) / all.size()));
            all.replaceAll(
                    step -> new Step(step.observation, step.action, (step.advantage - mean) / spread, step.target));
            steps.put(List.of(task, stage), all);
            return 2 - Plain.sum(EPISODES, i -> logs(task, stage).get(i).total()) / EPISODES;
        }

        @Override
        public double[] terms(Plain weights, int task, int stage) {
            List<Step> all = steps.get(List.of(task, stage));
            double[] terms = new double[2];
            for (Step step : all) {
                double[] hidden = hidden(weights, step.observation);
                double[] scores = Plain.logSoftmax(weights.linear("policy", hidden));
                double error = weights.linear("value", hidden)[0] - step.target;
                terms[0] -= step.advantage * scores[step.action] / all.size();
                terms[1] += (VALUE_WEIGHT * error * error / 2
                                + ENTROPY_WEIGHT * Plain.sum(3, a -> Math.exp(scores[a]) * scores[a]))
                        / all.size();
            }
            return terms;
        }
    }

    /** After one step, Adam's first moment is a tenth of the clipped gradient. */
    private double[] firstGradient(EnvironmentTrainer<Integer> trainer) throws IOException {
        double unclipping = 10 * Math.max(1, trainer.iterate().gradientNorm());
        trainer.save(folder.resolve("first"));
        Map<String, HostTensor> moments = new LinkedHashMap<>();
        try (SafetensorsFile file = Safetensors.open(folder.resolve("first"))) {
            for (String name : trainer.weights().keySet()) {
                moments.put(name, HostTensor.of(file.floats("adam.exp_avg." + name), file.shape(name)));
            }
        }
        return Arrays.stream(Plain.of(moments).values())
                .map(moment -> unclipping * moment)
                .toArray();
    }

    @ParameterizedTest
    @EnumSource
    void eachMethodAgreesWithFiniteDifferencesWholeAndInBlocks(Variant variant) throws IOException {
        Drift drift = new Drift();
        EnvironmentTrainer<Integer> trainer = settings(variant).trainer(device, Drift.POLICY, drift, Drift.GOALS);
        Plain initial = Plain.of(trainer.weights());
        double[] actual = firstGradient(trainer);
        assertThat(drift.batches).hasSize(variant.steps + 1);
        int[] groups = IntStream.range(0, TASKS)
                .map(task -> drift.group(drift.batches.get(0).get(task * EPISODES).goal))
                .toArray();
        assertThat(groups).containsExactly(variant.has("GLOBAL") ? new int[] {1, 2, 1, 2} : new int[] {1, 1, 1, 1});
        double[] expected = new Differences(variant, initial, groups, new Recorded(drift)).gradient();
        Plain.assertClose(actual, expected);
        Plain.assertClose(
                firstGradient(settings(variant)
                        .budget(new BlockBudget(1, 1, 0))
                        .trainer(device, Drift.POLICY, new Drift(), Drift.GOALS)),
                expected);
    }

    @Test
    void progressReportsTheEpisodesThatWereWalked() {
        Drift drift = new Drift();
        EnvironmentTrainer.Progress progress = settings(Variant.GLOBAL_FIRST_ORDER)
                .trainer(device, Drift.POLICY, drift, Drift.GOALS)
                .iterate();
        List<Drift.Log> all = drift.batches.stream().flatMap(List::stream).toList();
        assertThat(all)
                .anyMatch(log -> log.terminated)
                .anyMatch(log -> !log.terminated && log.actions.size() < HORIZON)
                .anyMatch(log -> !log.terminated && log.actions.size() == HORIZON)
                .allMatch(log -> log.actions.size() <= HORIZON);
        assertThat(progress.steps())
                .isEqualTo(all.stream().mapToLong(log -> log.actions.size()).sum());
        assertThat(new double[] {progress.returnBefore(), progress.returnAfter()})
                .containsExactly(
                        Plain.map(
                                2,
                                stage -> drift.batches.get(stage).stream()
                                        .mapToDouble(Drift.Log::total)
                                        .average()
                                        .orElseThrow()),
                        within(1e-12));
        assertThat(progress.entropy()).isCloseTo(Math.log(3), within(0.01));
        assertThat(drift.open).isZero();
    }

    @Test
    void aRestoredTrainerGoesOnToTheSameBitsOnAnotherNumberOfThreads() throws IOException {
        MetaLearning settings = settings(Variant.LEARNED_RATES).measure(Inequality.gini());
        EnvironmentTrainer<Integer> unbroken = settings.trainer(device, Drift.POLICY, new Drift(), Drift.GOALS);
        unbroken.train(3, progress -> {});
        unbroken.save(folder.resolve("half"));
        unbroken.train(3, progress -> {});
        unbroken.save(folder.resolve("unbroken"));
        try (Device single = Device.cpu(1)) {
            EnvironmentTrainer<Integer> resumed = settings.trainer(single, Drift.POLICY, new Drift(), Drift.GOALS);
            resumed.restore(folder.resolve("half"));
            resumed.adapt(2, 20);
            resumed.train(3, progress -> {});
            resumed.save(folder.resolve("resumed"));
        }
        assertThat(folder.resolve("resumed")).hasSameBinaryContentAs(folder.resolve("unbroken"));
    }

    @Test
    void aFileThatIsRefusedChangesNothing() throws IOException {
        EnvironmentTrainer<Integer> learned =
                settings(Variant.LEARNED_RATES).trainer(device, Drift.POLICY, new Drift(), Drift.GOALS);
        learned.save(folder.resolve("rates"));
        EnvironmentTrainer<Integer> trainer =
                settings(Variant.MAML).trainer(device, Drift.POLICY, new Drift(), Drift.GOALS);
        trainer.iterate();
        trainer.save(folder.resolve("before"));
        byte[] bytes = Files.readAllBytes(folder.resolve("before"));
        Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, bytes.length - 1));
        Safetensors.write(folder.resolve("weights"), Drift.POLICY.initialWeights(9), Map.of());
        Safetensors.write(
                folder.resolve("no moments"), Drift.POLICY.initialWeights(9), Map.of("metanav.trainer.format", "1"));
        for (String name : List.of("rates", "cut", "weights", "no moments", "absent")) {
            assertThatThrownBy(() -> trainer.restore(folder.resolve(name))).isInstanceOf(BadFileException.class);
        }
        trainer.save(folder.resolve("after"));
        assertThat(folder.resolve("after")).hasBinaryContent(bytes);
    }

    @Test
    void adaptationChangesOnlyTheChosenLayersAndRaisesTheReturn() {
        EnvironmentTrainer<Integer> trainer = MetaLearning.maml()
                .adaptOnly("policy", "value")
                .learnRates()
                .innerRate(2)
                .innerBound(1)
                .horizon(HORIZON)
                .trainer(device, Drift.POLICY, new Drift(), Drift.GOALS);
        Map<String, HostTensor> initial = trainer.weights();
        Map<String, HostTensor> adapted = trainer.adapt(2, 300);
        initial.forEach(
                (name, tensor) -> assertThat(Arrays.equals(adapted.get(name).floats(), tensor.floats()))
                        .as(name)
                        .isEqualTo(name.startsWith("body") || name.startsWith("rate")));
        assertThat(trainer.meanReturn(adapted, 2, 200)).isGreaterThan(trainer.meanReturn(initial, 2, 200) + 0.5);
    }

    @Test
    void anActorDrawsFromTheSoftmax() {
        Map<String, HostTensor> weights = Drift.POLICY.initialWeights(0);
        weights.put("policy.bias", HostTensor.of(new float[] {500, -500, 500 + (float) Math.log(3)}, 3));
        try (Actor actor = new Actor(device, Drift.POLICY, weights)) {
            int[] actions = actor.act(new float[2 * 10_000], new Random(1));
            assertThat(actions).containsOnly(0, 2);
            assertThat(Arrays.stream(actions).filter(action -> action == 2).count())
                    .isBetween(7350L, 7650L);
        }
    }
}
