package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.online.Slopes;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

class MetaCriticTest {
    private static final List<Task> TASKS = Fixture.tasks(1, 1).subList(0, 2);
    private static final Settings SETTINGS = Settings.builder()
            .method(Settings.Method.META_CRITIC)
            .tasks(2)
            .episodes(3)
            .horizon(12)
            .build();

    private static Agent agent() {
        Agent plain = Fixture.compactAgent(TASKS);
        return new Agent(new PolicyNetwork(plain.network().size(), true), plain.classes(), plain.words());
    }

    private final Agent agent = agent();

    private static List<String> changed(Map<String, HostTensor> before, Parameters after) {
        Map<String, HostTensor> now = after.export();
        return before.keySet().stream()
                .filter(name ->
                        !Arrays.equals(before.get(name).floats(), now.get(name).floats()))
                .toList();
    }

    @Test
    void trainingMovesEveryTensor() {
        try (Device device = Device.cpu(1);
                MetaTrainer trainer = new MetaTrainer(device, agent, TASKS, SETTINGS)) {
            Map<String, HostTensor> before = trainer.weights().export();
            trainer.iterate();
            assertThat(changed(before, trainer.weights())).containsExactlyElementsOf(before.keySet());
        }
    }

    @Test
    void aNewTaskTrainsItsActorAloneAndByTheTaskCode() {
        try (Device device = Device.cpu(1);
                TaskEvaluator evaluator = new TaskEvaluator(
                        device, agent, SETTINGS, new Evaluator.Protocol(30, 1, 12), (episodes, steps) -> {})) {
            Layout layout = agent.network().layout();
            Parameters initial = new Parameters(layout, new Arena(device)).initialise(1);
            Parameters adapted = new Parameters(layout, new Arena(device));
            evaluator.adapt(initial, TASKS.get(0), adapted);
            assertThat(changed(initial.export(), adapted))
                    .containsExactly("hidden.weight", "hidden.bias", "policy.weight", "policy.bias");

            Map<String, HostTensor> withCode = adapted.export();
            layout.matricesOf(List.of("encoder"))
                    .forEach(matrix -> initial.matrices().get(matrix).zero());
            evaluator.adapt(initial, TASKS.get(0), adapted);
            assertThat(changed(withCode, adapted)).contains("hidden.weight", "policy.weight");
        }
    }

    /** Without a discount the value targets are the rewards, and nothing but the critic's loss depends on its layers. */
    @Test
    void theCriticsGradientIsItsFiniteDifference() {
        Settings settings = Settings.builder()
                .method(Settings.Method.META_CRITIC)
                .discount(0)
                .entropyWeight(0)
                .valueWeight(100)
                .build();
        try (Device device = Device.cpu(1);
                World world = new World(
                        device, TASKS, agent.classes(), agent.network().size().features())) {
            Arena arena = new Arena(device);
            Parameters weights = new Parameters(agent.network().layout(), arena).initialise(1);
            Parameters gradient = new Parameters(weights.layout(), arena);
            Weights shared = Weights.shared(new Graph(arena), weights);
            Weights own = Weights.repeating(shared.matrices(), 2);
            Experience experience = new Rollout(
                            agent, world, own, EpisodePlan.fixed(TASKS, "test", 2, 12), new Arena(device))
                    .experience(arena, settings);
            Var terms = experience.loss(experience.pass(own), settings).terms();
            List<Var> shares = Backward.gradients(
                    terms, own.graph().leaf(terms.rows(), 2, new float[] {0, 1, 0, 1}), shared.matrices());
            IntStream.range(0, shares.size())
                    .forEach(i -> shares.get(i).addTo(gradient.matrices().get(i)));
            List<String> names = weights.layout().names().stream()
                    .filter(name -> name.matches("(fusion|encoder|critic|value)\\..*"))
                    .toList();
            Slopes.requireAgreement(weights, gradient, names, () -> {
                float[] each = experience
                        .loss(experience.pass(Weights.repeating(new Graph(arena), weights, 2)), settings)
                        .terms()
                        .value()
                        .toFloats();
                return (double) each[1] + each[3];
            });
        }
    }
}
