package org.metanav.navigation.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.online.OnlineWalk;
import org.metanav.learn.online.Teacher;
import org.metanav.navigation.online.SightPolicy.Sight;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Task;

class BaselinesTest {
    private static final int STEPS = 8;

    /** Agents that walk the ends of two shortest paths, whatever their policy says. The loss is linear in their heads. */
    private static final class Probe {
        private final List<List<Sight>> sights = new ArrayList<>();
        private final int[] targets = new int[2];
        private final float[] factors = new float[2 * STEPS * 4];
        private final OnlineWalk<Sight> walk;
        private final Parameters weights;

        Probe(Device device, Settings settings) {
            Agent agent = Tiny.agent(settings);
            Random random = new Random(1);
            weights = new Parameters(agent.network().layout(), new Arena(device)).initialise(1);
            // Biases start at zero, where empty inputs would sit on a ReLU's kink.
            float[] values = weights.buffer().toFloats();
            IntStream.range(0, values.length).forEach(i -> values[i] += (float) (0.1 * random.nextGaussian()));
            weights.buffer().set(values);
            IntStream.range(0, factors.length).forEach(i -> factors[i] = (float) random.nextGaussian());
            Simulator simulator = new Simulator(device, agent, Tiny.TASKS);
            for (Task task : Tiny.TASKS.subList(0, 2)) {
                int target = agent.classOf(task.target());
                targets[sights.size()] = target;
                SightPolicy.Reader reader =
                        ((SightPolicy) OnlineNetwork.of(agent).policy()).reader(target, agent.wordOf(task.target()));
                int[] path = task.shortestPath(task.start(0));
                sights.add(Arrays.stream(path, path.length - STEPS - 1, path.length)
                        .mapToObj(frame -> reader.read(simulator.observe(task, path[0], frame), frame % 3))
                        .toList());
            }
            walk = OnlineNetwork.of(agent).walk(new RecurrentFleet.Sights(), settings, weights);
        }

        double loss(@Nullable Parameters gradient) {
            Teacher linear = heads -> new Teacher.Loss(heads, heads.graph().leaf(heads.rows(), 4, factors), new int[2]);
            walk.reset(weights, 2);
            walk.start(targets, true, gradient == null ? null : new OnlineWalk.Training(linear, gradient));
            double loss = 0;
            for (int time = 0; time <= STEPS; time++) {
                float[][] heads = walk.look(
                        Arrays.asList(sights.get(0).get(time), sights.get(1).get(time)));
                for (int i = 0; time < STEPS && i < 8; i++) {
                    loss += heads[i / 4][i % 4] * factors[(i / 4 * STEPS + time) * 4 + i % 4];
                }
                int action = time < STEPS ? time % 3 : OnlineWalk.STOP;
                walk.take(new int[] {action, action});
            }
            return loss;
        }
    }

    /** With LOG the loss depends on the decoder through the inner steps alone. */
    @ParameterizedTest
    @EnumSource(names = {"TDVG", "GCN", "HOZ", "DAT", "LOG_HOZ", "LOG_DAT"})
    void everyLayersGradientIsItsFiniteDifference(Settings.Method method) {
        try (Device device = Device.cpu(1)) {
            Probe probe = new Probe(device, Tiny.settings(method).interval(3).build());
            Parameters gradient = new Parameters(probe.weights.layout(), new Arena(device));
            probe.loss(gradient);
            List<String> layers = gradient.layout().names().stream()
                    .map(name -> name.startsWith("decoder.") ? "decoder.input.weight" : name)
                    .distinct()
                    .toList();
            Slopes.requireAgreement(probe.weights, gradient, layers, () -> probe.loss(null));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TDVG", "GCN", "HOZ", "DAT", "LOG_HOZ", "LOG_DAT"})
    void trainingMovesEveryTensorAndNoPrior(Settings.Method method) {
        Settings settings = Tiny.settings(method)
                .tasks(24)
                .horizon(20)
                .outerRate(0.01)
                .lookBack(1)
                .build();
        Agent agent = Tiny.agent(settings);
        try (Device device = Device.cpu(1);
                OnlineTrainer trainer = new OnlineTrainer(device, agent, Tiny.TASKS, settings)) {
            Map<String, HostTensor> before = trainer.weights().export();
            trainer.iterate();
            Map<String, HostTensor> after = trainer.weights().export();
            // A softmax ignores what all its keys share.
            before.keySet().removeIf(name -> name.endsWith(".key.bias"));
            before.forEach((name, tensor) ->
                    assertThat(after.get(name).floats()).as(name).isNotEqualTo(tensor.floats()));
            assertThat(after.keySet()).noneMatch(agent.network().priors()::containsKey);
        }
    }

    @Test
    void tdvgsGoalIsAnArrivalThatShowsTheTarget() {
        Agent agent = Tiny.agent(Tiny.settings(Settings.Method.TDVG).build());
        try (Device device = Device.cpu(1);
                Simulator simulator = new Simulator(device, agent, Tiny.TASKS)) {
            for (Task task : Tiny.TASKS) {
                int start = task.start(3);
                Observation goal = simulator.observe(task, start, start).goal().orElseThrow();
                assertThat(goal.classMap()).contains((byte) agent.classOf(task.target()));
                assertThat(IntStream.range(0, task.graph().frames())
                                .filter(frame -> task.actionsToGo(frame) == 0)
                                .mapToObj(frame ->
                                        simulator.observe(task, start, frame).features()))
                        .contains(goal.features());
            }
        }
    }

    @Test
    void aSightingIsSeenFromWhereTheAgentStandsNow() {
        NetworkSize size = NetworkPreset.COMPACT.size(5, 2, 3);
        Branch.Reader reader = new SightingBranch(new Layout(), size).reader(4, new float[2]);
        byte[] map = new byte[100];
        map[27] = 4;
        map[38] = 4;
        Observation seen = Observation.of(new float[1], map);
        List<float[]> cues = new ArrayList<>();
        reader.read(seen.at(new Odometry(1, 1, 0)), Detection.in(map, 0), cues);
        cues.clear();
        // The agent now faces +x. That place is 2 m behind it and 1 m to its right, and faced a quarter turn left.
        reader.read(seen.at(new Odometry(3, 2, 90)), List.of(), cues);
        assertThat(Arrays.copyOf(cues.get(0), SightingBranch.SIZE + 1))
                .containsExactly(new float[] {0.4f, -0.6f, 0.8f, -0.2f, 0.5f, 1, -2, -1, 0, 0}, within(1e-6f));
    }

    @ParameterizedTest
    @CsvSource({"TDVG, goal's image", "HOZ, Odometry", "LOG_DAT, Odometry"})
    void anObservationThatLacksASenseIsRefused(Settings.Method method, String cause) {
        Settings settings = Tiny.settings(method).build();
        Agent agent = Tiny.agent(settings);
        try (Device device = Device.cpu(1);
                Navigator navigator = new Navigator(
                        agent, settings, new Parameters(agent.network().layout(), new Arena(device)))) {
            navigator.start("Sink", 0);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> navigator.act(Observation.of(new float[12], new byte[100])))
                    .withMessageContaining(cause);
        }
    }
}
