package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OnlineMethodsTest {
    private static final String TRAIN = "train --targets Bed --tasks 3 --horizon 25 --iterations 2 --json --method ";
    private static final String QUICKLY = "--episodes 8 --horizon 400 --json";

    @TempDir
    Path folder;

    private Path train(String options) throws IOException {
        Path run = folder.resolve("run");
        Outcome.of(
                        TRAIN + options,
                        "--out",
                        run,
                        "--scenes",
                        CorridorScenes.write(folder.resolve("scenes"), 301, 302, 322))
                .succeeded();
        return run;
    }

    @ParameterizedTest
    @ValueSource(strings = {"log --inner-rate 0.5", "savn --inner-rate 0.5", "log-hoz --inner-rate 0.5"})
    void adaptationIsOffBeforeAndOnAfter(String method) throws IOException {
        Path run = train(method);
        JsonNode unseen = Outcome.of("evaluate", run, QUICKLY).json();
        JsonNode kept = Outcome.of("evaluate", run, QUICKLY, "--protocol adaptivity --adapt-episodes 3")
                .json();
        assertThat(kept.get("before")).isEqualTo(unseen.get("before")).isNotEqualTo(unseen.get("after"));
        assertThat(kept.get("after")).isNotEqualTo(unseen.get("after"));

        Path adapted = folder.resolve("adapted");
        JsonNode saved = Outcome.of(
                        "adapt", run, QUICKLY, "--scene FloorPlan322 --target bed --adapt-episodes 3 --out", adapted)
                .json();
        assertThat(saved.get("after")).isEqualTo(kept.get("after"));
        assertThat(Files.mismatch(run.resolve("policy.safetensors"), adapted.resolve("policy.safetensors")))
                .isPositive();
        Outcome.of("evaluate", run, "--adapt-episodes 3").failedWith("--protocol adaptivity");
    }

    @ParameterizedTest
    @ValueSource(strings = {"peanut", "log-modular", "log-modular --actions ithor"})
    void aPlannerFindsTheBed(String method) throws IOException {
        assertThat(Outcome.of("evaluate", train(method), QUICKLY)
                        .json()
                        .at("/after/sr")
                        .asDouble())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tdvg", "gcn", "meta-critic", "hoz --actions ithor", "dat"})
    void aBaselineIsScoredWithoutItsTrainingRooms(String method) throws IOException {
        Path run = train(method);
        Path heldOut = CorridorScenes.write(folder.resolve("held-out"), 322);
        assertThat(Outcome.of("evaluate", run, "--episodes 4 --json --scenes", heldOut)
                        .json()
                        .get("after"))
                .isNotNull()
                .isEqualTo(Outcome.of("evaluate", run, "--episodes 4 --json")
                        .json()
                        .get("after"));
    }

    @Test
    void aControlNeverAdapts() throws IOException {
        Path run = train("recurrent");
        JsonNode scores = Outcome.of("evaluate", run, QUICKLY).json();
        assertThat(scores.get("after")).isEqualTo(scores.get("before"));
        Outcome refused =
                Outcome.of("adapt", run, "--scene FloorPlan322 --target bed --out", folder.resolve("adapted"));
        refused.failedWith("--method recurrent never adapts");
        assertThat(folder.resolve("adapted")).doesNotExist();
    }

    @Test
    void crossSourceScoresInTheOtherRooms() throws IOException {
        Path run = train("peanut");
        JsonNode generated = Outcome.of("evaluate", run, "--protocol cross-source --episodes 2 --json")
                .json();
        assertThat(generated)
                .isNotEqualTo(Outcome.of("evaluate", run, "--episodes 2 --json").json());
        Outcome.of("evaluate", run, "--protocol cross-source --scenes", folder.resolve("scenes"))
                .failedWith("no other source");
    }

    @Test
    void mamlTakesTheIthorActionsToo() throws IOException {
        Path run = train("maml --actions ithor");
        assertThat(Files.readString(run.resolve("settings.json"))).contains("\"actions\" : 6");
        assertThat(Outcome.of("evaluate", run, QUICKLY).json().at("/after/sr").asDouble())
                .isLessThan(0.2);
    }

    @ParameterizedTest
    @CsvSource({"log, --lambda 1", "umaml, --kl-weight 2", "recurrent, --inner-rate 1", "savn, --goal-weight 1"})
    void anOptionThatTheMethodDoesntUseIsRefused(String method, String option) {
        Outcome.of(TRAIN + method, option).failedWith(option.split(" ")[0] + " would do nothing: --method " + method);
    }
}
