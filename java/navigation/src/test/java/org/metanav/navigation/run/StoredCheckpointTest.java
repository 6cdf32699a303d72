package org.metanav.navigation.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.kernels.Device;
import org.metanav.navigation.train.Progress;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;

/** Checkpoints of tiny networks after five iterations, and what their unbroken runs reported two iterations later. */
class StoredCheckpointTest {
    @ParameterizedTest
    @CsvSource({"maml, 8377, 0.33678", "savn, 828, 0.08038", "log, 828, 0.08531", "log_modular, 463, 0.44743"})
    void aFormat1CheckpointGoesOnAsItsRunDid(String method, long steps, double gradientNorm) throws IOException {
        goOn(1, method, Scenes.generated(), steps, gradientNorm);
    }

    /** UMAML's has smoothed excess incomes, a rearrangement and two shards. The others are of recorded frames. */
    @ParameterizedTest
    @CsvSource({
        "umaml, 4429, 0.06672",
        "tdvg, 753, 0.06393",
        "gcn, 758, 0.08066",
        "meta_critic, 1541, 0.19917",
        "log_hoz, 758, 0.12140",
        "log_dat, 753, 0.09852"
    })
    void aFormat2CheckpointGoesOnAsItsRunDid(String method, long steps, double gradientNorm) throws IOException {
        goOn(2, method, method.equals("umaml") ? Scenes.generated() : new Corridors().scenes(12), steps, gradientNorm);
    }

    /** It holds both the latest weights and their mean, which differ. */
    @Test
    void aFormat3CheckpointGoesOnAsItsRunDid() throws IOException {
        goOn(3, "umaml", Scenes.generated(), 4353, 0.09954);
    }

    @Test
    void earlierFormatsNeitherDecayNorAverageNorStepFurther() throws IOException {
        for (String file : List.of("format-1-checkpoints/maml", "format-2-checkpoints/umaml")) {
            Settings settings = Checkpoint.read(Path.of("src/test/resources", file + ".safetensors"))
                    .run()
                    .settings();
            assertThat(List.of(settings.weightDecay(), settings.averaging(), settings.stuckStep()))
                    .containsExactly(0.0, 0.0, 1.0);
        }
    }

    private static void goOn(int format, String method, Scenes scenes, long steps, double gradientNorm)
            throws IOException {
        Path file = Path.of("src/test/resources/format-" + format + "-checkpoints", method + ".safetensors");
        Checkpoint checkpoint = Checkpoint.read(file);
        try (Device device = Device.cpu(1);
                Trainer trainer = checkpoint.planIn(scenes).trainer(device)) {
            checkpoint.restore(file, trainer);
            trainer.iterate();
            Progress seventh = trainer.iterate();
            assertThat(seventh.steps()).isEqualTo(steps);
            assertThat(seventh.gradientNorm()).isCloseTo(gradientNorm, within(0.01 * gradientNorm));
        }
    }
}
