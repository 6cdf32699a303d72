package org.metanav.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.training.GradientCollector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.kernels.Device;
import org.metanav.kernels.Span;
import org.metanav.learn.api.EnvironmentTrainer;
import org.metanav.learn.api.Examples;
import org.metanav.learn.api.Loss;
import org.metanav.learn.api.MetaLearner;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.NetworkKernels;
import org.metanav.learn.api.SupervisedTask;
import org.metanav.learn.io.HostTensor;

class ExamplesTest {
    @Test
    void oneStepFitsASineWaveAndThePenaltyEvensTheErrorsOut() {
        SineWaves.Scores plain = SineWaves.run(MetaLearning.maml(), 1500);
        SineWaves.Scores penalised = SineWaves.run(MetaLearning.umaml().lambda(1), 1500);
        assertThat(List.of(plain, penalised)).allMatch(scores -> scores.before() > 2.5 && scores.after() < 1.6);
        assertThat(penalised.theil()).isLessThan(0.9 * plain.theil());
    }

    @Test
    void metaTrainingTeachesTheWalkerToAdapt(@TempDir Path folder) throws IOException {
        HiddenGoals.Goal unseen = new HiddenGoals.Goal(-3, 3);
        try (Device device = Device.cpu(1);
                EnvironmentTrainer<HiddenGoals.Goal> trainer = HiddenGoals.trainer(device)) {
            List<EnvironmentTrainer.Progress> history = new ArrayList<>();
            trainer.train(150, history::add);
            assertThat(meanAfter(history.subList(0, 10))).isLessThan(0.2);
            assertThat(meanAfter(history.subList(125, 150))).isGreaterThan(0.4);
            assertThat(trainer.meanReturn(trainer.adapt(unseen, 100), unseen, 200))
                    .isGreaterThan(trainer.meanReturn(trainer.weights(), unseen, 200) + 0.3);
            trainer.save(folder.resolve("walker.safetensors"));
            assertThat(trainer.meanReturn(
                            HiddenGoals.POLICY.readWeights(folder.resolve("walker.safetensors")), unseen, 20))
                    .isEqualTo(trainer.meanReturn(trainer.weights(), unseen, 20));
        }
    }

    private static double meanAfter(List<EnvironmentTrainer.Progress> history) {
        return history.stream()
                .mapToDouble(EnvironmentTrainer.Progress::returnAfter)
                .average()
                .orElseThrow();
    }

    private static DjlFewShot djl() {
        assumeTrue(
                ExamplesTest.class.getResource("/native/lib/pytorch.properties") != null,
                "skipped: PyTorch's natives are set up for x86-64 Linux only");
        return new DjlFewShot();
    }

    private static void assertSameOutputs(DjlFewShot example, Map<String, HostTensor> weights, Device device) {
        Examples images = DjlFewShot.tasks(new Random(3), 1).get(0).query();
        float[] ours = new float[images.classes().length * DjlFewShot.NETWORK.outputs()];
        try (NetworkKernels kernels = new NetworkKernels(device, DjlFewShot.NETWORK);
                NDManager scope = example.trainer.getManager().newSubManager()) {
            kernels.setWeights(weights);
            kernels.forward(Span.of(images.inputs()), Span.of(ours));
            assertThat(ours)
                    .containsExactly(
                            example.trainer
                                    .evaluate(DjlFewShot.images(scope, images))
                                    .head()
                                    .toFloatArray(),
                            within(1e-4f));
        }
    }

    @Test
    void weightsGoBothWaysAndGiveDjlsOutputsAndGradients() {
        try (Device device = Device.cpu(1);
                DjlFewShot example = djl();
                MetaLearner plain =
                        MetaLearning.maml().innerSteps(0).learner(device, DjlFewShot.NETWORK, Loss.crossEntropy())) {
            assertSameOutputs(example, example.weights(), device);
            Map<String, HostTensor> ours = DjlFewShot.NETWORK.initialWeights(4);
            ours.values().forEach(tensor -> tensor.floats()[1] += 0.25f);
            example.setWeights(ours);
            assertSameOutputs(example, ours, device);

            List<SupervisedTask> task = DjlFewShot.tasks(new Random(5), 1);
            NDManager manager = example.trainer.getManager();
            try (GradientCollector collector = example.trainer.newGradientCollector()) {
                NDList logits = example.trainer.forward(
                        DjlFewShot.images(manager, task.get(0).query()));
                collector.backward(example.trainer
                        .getLoss()
                        .evaluate(new NDList(manager.create(task.get(0).query().classes())), logits));
            }
            plain.gradient(ours, task)
                    .gradient()
                    .forEach((name, gradient) -> assertThat(gradient.floats())
                            .as(name)
                            .containsExactly(
                                    example.parameters.get(name).getGradient().toFloatArray(), within(1e-5f)));
        }
    }

    @Test
    void djlsTrainerLearnsFromOurMetaGradients() {
        try (Device device = Device.cpu(1);
                DjlFewShot example = djl();
                MetaLearner learner = DjlFewShot.learner(device)) {
            assertThat(example.accuracy(learner)).isLessThan(0.6);
            example.train(learner, 100);
            assertThat(example.accuracy(learner)).isGreaterThan(0.85);
            assertSameOutputs(example, example.weights(), device);
        }
    }
}
