package org.metanav.navigation.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;

class NavigatorTest {
    private static final Settings LOG =
            Tiny.settings(Settings.Method.LOG).stepCost(0.3).innerBound(1).build();

    @TempDir
    Path folder;

    private static Observation noise(Random random) {
        float[] features = new float[12];
        IntStream.range(0, features.length).forEach(i -> features[i] = (float) random.nextGaussian());
        return Observation.of(features, new byte[100]);
    }

    private static int[] wander(Navigator navigator, int steps) {
        Random random = new Random(1);
        navigator.start("Sink", 7);
        return IntStream.range(0, steps)
                .map(step -> navigator.act(noise(random)))
                .toArray();
    }

    private static Navigator navigator(Device device) {
        Agent agent = Tiny.agent(LOG);
        return new Navigator(agent, LOG, new Parameters(agent.network().layout(), new Arena(device)).initialise(2));
    }

    /** It has no simulator, and so neither rewards nor the goal: only copies of what was in sight. */
    @ParameterizedTest
    @EnumSource(names = {"RECURRENT", "SAVN", "LOG", "PEANUT", "LOG_MODULAR", "TDVG", "GCN", "HOZ", "LOG_DAT"})
    void fromObservationsAloneItWalksAsInTraining(Settings.Method method) {
        Settings settings = Tiny.settings(method).build();
        try (Device device = Device.cpu(2);
                OnlineTrainer trainer = Tiny.trainer(device, settings);
                Navigator navigator = new Navigator(Tiny.agent(settings), settings, trainer.weights())) {
            trainer.iterate();
            for (Episode episode : trainer.episodes()) {
                navigator.reset();
                navigator.start(episode.task().target(), episode.seed());
                int frame = episode.start();
                for (int action : episode.actions()) {
                    Observation shown = trainer.simulator().observe(episode.task(), episode.start(), frame);
                    Observation copy = Observation.of(shown.features(), shown.classMap());
                    copy = shown.scan().map(copy::with).orElse(copy);
                    copy = shown.odometry().map(copy::at).orElse(copy);
                    assertThat(navigator.act(shown.goal().map(copy::toward).orElse(copy)))
                            .isEqualTo(action);
                    frame = episode.task().graph().next(frame, action);
                }
            }
        }
    }

    @Test
    void theDecodersFramesDontDependOnTheCue() {
        try (Device device = Device.cpu(1)) {
            Observation seen = noise(new Random(1));
            Var frames = new RecurrentFleet.Sights()
                    .frames(
                            new Graph(new Arena(device)),
                            Rows.each(1, 1),
                            List.of(new SightPolicy.Sight(List.of(seen), List.of(new float[] {5}))));
            assertThat(frames.value().toFloats()).isEqualTo(seen.features());
        }
    }

    @Test
    void whatItLearnsIsKeptSavedRestoredAndReset() throws IOException {
        Path file = folder.resolve("adapted");
        try (Device device = Device.cpu(1);
                Navigator navigator = navigator(device);
                Navigator other = navigator(device)) {
            int[] first = wander(navigator, 250);
            navigator.save(file);
            int[] second = wander(navigator, 250);
            assertThat(second).isNotEqualTo(first);

            other.restore(file);
            assertThat(Arrays.copyOf(wander(other, 250), 60)).isEqualTo(Arrays.copyOf(second, 60));
            navigator.reset();
            assertThat(wander(navigator, 250)).isEqualTo(first);

            navigator.reset();
            navigator.setAdapting(false);
            assertThat(wander(navigator, 250)).isEqualTo(wander(navigator, 250)).isNotEqualTo(first);
        }
    }

    private static double distance(Path file, Parameters from) throws IOException {
        try (SafetensorsFile saved = Safetensors.open(file)) {
            float[] there = Parameters.read(
                            from.layout(), new Arena(from.buffer().device()), saved)
                    .buffer()
                    .toFloats();
            float[] here = from.buffer().toFloats();
            return Math.sqrt(IntStream.range(0, here.length)
                    .mapToDouble(i -> Math.pow(there[i] - here[i], 2))
                    .sum());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SAVN", "LOG"})
    void whatItKeepsStaysNearTheTrainedWeights(Settings.Method method) throws IOException {
        Settings settings = Tiny.settings(method).stepCost(0.3).innerBound(0.05).build();
        Agent agent = Tiny.agent(settings);
        Path file = folder.resolve("adapted");
        try (Device device = Device.cpu(1);
                Navigator stranger = navigator(device)) {
            Parameters trained = new Parameters(agent.network().layout(), new Arena(device)).initialise(3);
            Navigator navigator = new Navigator(agent, settings, trained);
            for (int episode = 0; episode < 5; episode++) {
                wander(navigator, 130);
            }
            navigator.save(file);
            assertThat(distance(file, trained)).isCloseTo(0.05, within(1e-4));
            assertThatThrownBy(() -> stranger.restore(file)).hasMessageContaining("not saved by an agent with these");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new Navigator(agent, Settings.builder().build(), trained))
                    .withMessageContaining("built for " + method);
        }
    }

    @Test
    void anAgentThatDivergesSaysSoAndStartsAfresh() {
        float[] huge = new float[12];
        Arrays.fill(huge, 1e30f);
        try (Device device = Device.cpu(1);
                Navigator navigator = navigator(device)) {
            int[] fresh = wander(navigator, 40);
            assertThatThrownBy(() ->
                            IntStream.range(0, 20).forEach(i -> navigator.act(Observation.of(huge, new byte[100]))))
                    .isInstanceOf(ArithmeticException.class);
            assertThatIllegalStateException().isThrownBy(() -> navigator.save(folder.resolve("broken")));
            assertThat(wander(navigator, 40)).isEqualTo(fresh);
        }
    }

    @Test
    void itsMemoryStaysFlat() {
        try (Device device = Device.cpu(1);
                Navigator navigator = navigator(device)) {
            wander(navigator, 300);
            long bytes = device.allocatedBytes();
            assertThat(wander(navigator, 3000)).contains(0, 1, 2);
            assertThat(device.allocatedBytes()).isEqualTo(bytes);
        }
    }

    @Test
    void misuseIsRefusedAndLosesNothing() throws IOException {
        try (Device device = Device.cpu(1)) {
            Navigator navigator = navigator(device);
            Observation seen = noise(new Random(1));
            assertThatIllegalStateException()
                    .isThrownBy(() -> navigator.act(seen))
                    .withMessageContaining("start");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> navigator.start("Unicorn", 1))
                    .withMessageContaining("Unicorn");
            int[] expected = wander(navigator, 30);

            navigator.reset();
            Random random = new Random(1);
            navigator.start("Sink", 7);
            for (int action : expected) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> navigator.act(Observation.of(new float[3], new byte[100])))
                        .withMessageContaining("12 features");
                assertThatIllegalArgumentException().isThrownBy(() -> navigator.start("Bathtub", 1));
                assertThatThrownBy(() -> navigator.restore(Files.writeString(folder.resolve("bad"), "text")))
                        .isInstanceOf(BadFileException.class);
                navigator.save(folder.resolve("saved"));
                assertThat(navigator.act(noise(random))).isEqualTo(action);
            }
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Observation.of(new float[] {Float.NaN}, new byte[100]))
                    .withMessageContaining("feature 0");
            navigator.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> navigator.act(seen))
                    .withMessageContaining("closed");
        }
    }
}
