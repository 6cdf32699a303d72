package org.metanav.navigation.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.world.Split;

/** On recorded frames. */
class StoredBaselinesTest {
    private final Scenes scenes = new Corridors().scenes(12);

    @TempDir
    Path folder;

    private TrainingPlan plan(Settings.Method method, Scenes among) throws IOException {
        return TrainingPlan.on(among)
                .settings(Settings.builder()
                        .method(method)
                        .tasks(3)
                        .episodes(2)
                        .horizon(8)
                        .build())
                .build();
    }

    @ParameterizedTest
    @EnumSource(names = {"TDVG", "GCN", "META_CRITIC", "HOZ", "DAT", "LOG_HOZ", "LOG_DAT"})
    void aCheckpointGoesOnToTheSameBitsOnOtherThreads(Settings.Method method) throws IOException {
        TrainingPlan plan = plan(method, scenes);
        Path file = folder.resolve("checkpoint");
        try (Device one = Device.cpu(1);
                Device three = Device.cpu(3);
                Trainer unbroken = plan.trainer(one)) {
            unbroken.iterate();
            Checkpoint.write(file, plan, unbroken, Budget.DEFAULT, 0);
            assertThat(unbroken.iterate().gradientNorm()).isFinite().isPositive();
            Checkpoint stored = Checkpoint.read(file);
            try (Trainer resumed = stored.planIn(scenes).trainer(three)) {
                stored.restore(file, resumed);
                resumed.iterate();
                assertThat(resumed.weights().buffer().toFloats())
                        .isEqualTo(unbroken.weights().buffer().toFloats());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GCN", "HOZ"})
    void priorsComeFromTheTrainingRoomsAloneAndAreStored(Settings.Method method) throws IOException {
        Run run = plan(method, scenes).run();
        List<Scene> otherHeldOut = scenes.rooms().stream()
                .map(room -> scenes.partOf(room) == Split.TRAIN
                        ? room
                        : new Corridors().corridor(room.name(), room.type(), 30))
                .toList();
        List<Scene> otherTraining = new ArrayList<>(scenes.rooms());
        otherTraining.set(
                0,
                new Corridors()
                        .corridor(
                                otherTraining.get(0).name(),
                                otherTraining.get(0).type(),
                                30));
        assertThat(priors(plan(method, new Scenes(null, otherHeldOut)).run())).isEqualTo(priors(run));
        assertThat(priors(plan(method, new Scenes(null, otherTraining)).run())).isNotEqualTo(priors(run));
        try (Device device = Device.cpu(1)) {
            Arena arena = new Arena(device);
            RunFolder stored = new RunFolder(folder);
            stored.write(
                    run,
                    new RunFolder.History(0, 0, List.of()),
                    new Parameters(run.agent().network().layout(), arena));
            assertThat(priors(stored.read(arena).run())).hasSize(2).isEqualTo(priors(run));
        }
    }

    private static List<String> priors(Run run) {
        return run.agent().network().priors().values().stream()
                .map(tensor -> Arrays.toString(tensor.floats()))
                .toList();
    }
}
