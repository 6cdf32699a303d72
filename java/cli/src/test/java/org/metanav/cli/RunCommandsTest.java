package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandsTest {
    private static final String BATHROOMS =
            "train --model local --room-type bathroom --targets toilet,Garbage_Can --iterations 2";
    private static final String QUICKLY = "--episodes 5 --adapt-episodes 20";

    @TempDir
    static Path shared;

    private static Path run;
    private static JsonNode trained;

    @TempDir
    Path folder;

    @BeforeAll
    static void train() throws IOException {
        run = shared.resolve("a run");
        trained = Outcome.of("train --targets Sink,Toilet --iterations 3 --seed 5 --json --out", run)
                .json();
    }

    private Path copyOfRun() throws IOException {
        try (Stream<Path> files = Files.list(run)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        return folder;
    }

    @Test
    void trainWritesItsFilesAndALaterCommandScoresThemTheSame() throws IOException {
        assertThat(run.resolve("policy.safetensors")).isNotEmptyFile();
        assertThat(Files.readAllLines(run.resolve("metrics.csv")))
                .hasSize(4)
                .first()
                .asString()
                .contains("weight_min", "floored_share");
        JsonNode again = Outcome.of("evaluate", run, "--split validation --threads 1 --json")
                .json();
        assertThat(again.get("before")).isEqualTo(trained.get("before"));
        assertThat(again.get("after")).isEqualTo(trained.get("after")).isNotEqualTo(trained.get("before"));
    }

    @Test
    void evaluateGivesFractionsByType() throws IOException {
        JsonNode result = Outcome.of("evaluate", run, QUICKLY, "--json").json();
        assertThat(result.fieldNames()).toIterable().containsExactly("before", "after");
        JsonNode after = result.get("after");
        assertThat(after.get("by_type").fieldNames()).toIterable().containsExactly("kitchen", "bathroom");
        double kitchen = after.at("/by_type/kitchen/sr").asDouble();
        double bathroom = after.at("/by_type/bathroom/sr").asDouble();
        assertThat(after.get("sr").asDouble())
                .isEqualTo((kitchen + bathroom) / 2)
                .isStrictlyBetween(after.get("spl").asDouble(), 1.0);
        assertThat(after.get("worst_sr").asDouble()).isEqualTo(Math.min(kitchen, bathroom));
        assertThat(after.get("sr_sd").asDouble() - Math.abs(kitchen - bathroom) / Math.sqrt(2))
                .isBetween(-1e-12, 1e-12);
        assertThat(Outcome.of("evaluate", run, QUICKLY).succeeded().out()).contains("SPL", "kitchen", "worst");
    }

    @Test
    void adaptSavesTheWeightsThatItScored() throws IOException {
        Path adapted = folder.resolve("adapted");
        JsonNode first = Outcome.of("adapt", run, "--scene bathroom22 --target toilet --json --out", adapted)
                .json();
        JsonNode second = Outcome.of(
                        "adapt",
                        adapted,
                        "--scene Bathroom22 --target Toilet --adapt-episodes 0 --json --out",
                        folder.resolve("again"))
                .json();
        assertThat(second.get("before")).isEqualTo(first.get("after")).isNotEqualTo(first.get("before"));
        assertThat(adapted.resolve("settings.json")).content().contains("Toilet in Bathroom22");
    }

    @Test
    void hashedVectorsRefuseANewTargetAndStoredOnesTakeItWithTheFileGone() throws IOException {
        Path out = folder.resolve("out");
        Outcome.of("adapt", run, "--scene Bathroom22 --target Towel --out", out).failedWith("never trained on Towel");
        Outcome.of("evaluate", run, "--targets Towel").failedWith("never trained on Towel");
        assertThat(out).doesNotExist();

        Path words = Files.writeString(
                folder.resolve("words.txt"), "toilet 1 0 0\ngarbage 0 1 0\ncan 0 1 1\ntowel 1 1 0\nsink 1 0 0\n");
        Path withWords = folder.resolve("with words");
        Outcome.of(BATHROOMS, "--words", words, "--out", withWords).succeeded();
        Files.delete(words);
        Outcome.of("adapt", withWords, "--scene Bathroom22 --target Sink --out", out)
                .failedWith("cannot be told apart");
        Outcome.of("adapt", withWords, "--scene Bathroom22 --target Towel --out", out)
                .succeeded();
    }

    @Test
    void aRunStoppedByTheClockEqualsOneOfAsManyIterations() throws IOException {
        String train = "train --method maml --room-type bathroom --targets Toilet --json";
        JsonNode timed = Outcome.of(train, "--minutes 0.005 --out", folder.resolve("timed"))
                .json();
        Outcome.of(train, "--iterations " + timed.get("iterations"), "--out", folder.resolve("counted"))
                .succeeded();
        assertThat(folder.resolve("timed/policy.safetensors"))
                .hasSameBinaryContentAs(folder.resolve("counted/policy.safetensors"));
        assertThat(timed.at("/after/sr_sd").isNull())
                .as("one type has no deviation")
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --method reptile | umaml, maml, plain
            --measure hoover | unknown measure
            --estimator second | first-order
            --room-type attic | bathroom
            --room-type bedroom | Local Model
            --targets Unicorn | holds a 'Unicorn'
            --targets Fridge --room-type bathroom --model local | Fridge
            --tasks 0 | tasks must be
            --tasks 100000 --episodes 100000 | one batch holds
            --lambda -1 | lambda
            --lambda NaN | lambda
            --discount 1.5 | discount
            --iterations 0 | --iterations
            --iterations 1 --minutes 1 | not several
            --threads 0 | threads
            --device tpu | unknown device
            --device cuda:99 | cuda:99
            --scenes no-such-folder | no-such-folder
            --words no-such-file | no such file
            --speed 9 | Unknown option
            """)
    void aBadOptionGivesOneMessageAndWritesNothing(String options, String cause) {
        Outcome.of("train", options, "--out", folder.resolve("out")).failedWith(cause);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aUsedFolderIsNeverOverwritten() throws IOException {
        Path kept = Files.writeString(folder.resolve("policy.safetensors"), "mine");
        Outcome.of(BATHROOMS, "--out", folder).failedWith("not empty (it holds policy.safetensors)");
        Outcome.of("adapt", run, "--scene Bathroom22 --target Toilet --out", folder)
                .failedWith("not empty");
        Outcome.of(BATHROOMS, "--out", kept).failedWith("is a file");
        assertThat(kept).hasContent("mine");
    }

    @Test
    void adaptNamesAWrongRoomOrTarget() {
        Outcome.of("adapt", run, "--scene Attic1 --target Toilet --out", folder).failedWith("no room 'Attic1'");
        Outcome.of("adapt", run, "--scene Bedroom22 --target Toilet --out", folder)
                .failedWith("Bedroom22 holds no Toilet");
        Outcome.of("evaluate", folder).failedWith("so it is not a run");
        Outcome.of("evaluate", folder.resolve("absent")).failedWith("no such folder");
        Outcome.of("evaluate", run.resolve("policy.safetensors")).failedWith("name the run's folder");
    }

    @Test
    void trainingThatDivergesFailsButKeepsItsLastWeights() {
        Outcome outcome =
                Outcome.of(BATHROOMS, "--inner-rate 1e6 --inner-bound 1e9 --inner-steps 5 --json --out", folder);
        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).containsOnlyOnce("metanav: ").contains("gradients aren't finite");
        Outcome.of("evaluate", folder, "--episodes 1 --adapt-episodes 0").succeeded();
    }

    @Test
    void aBatchTooSmallForTheInnerPenaltyIsNoted() {
        String err = Outcome.of("train --targets Sink --tasks 2 --iterations 1 --out", folder)
                .succeeded()
                .err();
        assertThat(err).contains("the inner penalty is zero: --tasks 4");
        assertThat(err.lines()).doesNotHaveDuplicates();
    }

    @Test
    void adaptRemembersWhereTheScenesHaveMovedTo() throws IOException {
        Path before = CorridorScenes.write(folder.resolve("before"), 301, 321, 322);
        Path first = folder.resolve("first");
        Path adapted = folder.resolve("adapted");
        Outcome.of("train --model local --iterations 1 --scenes", before, "--out", first)
                .succeeded();
        Path after = Files.move(before, folder.resolve("after"));
        Outcome.of("evaluate", first).failedWith("--scenes");
        Outcome.of("adapt", first, "--scene FloorPlan321 --target Bed --scenes", after, "--out", adapted)
                .succeeded();
        assertThat(Outcome.of("evaluate", adapted, QUICKLY, "--json")
                        .json()
                        .at("/after/by_type")
                        .fieldNames())
                .toIterable()
                .containsExactly("bedroom");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "format" : 3 | "format" : 4 | later metanav
            "format" : 3 | "format" : { | settings.json
            "seed" : 5 | "seed" : null | 'training.seed' can't be 'null'
            "seed" : 5 | "seed" : 5, | not valid JSON
            "seed" : 5 | "seed" : 5, "note" : 1 | unknown key 'training.note'
            "seed" : 5 | "seed" : 5.5 | 'training.seed' can't be '5.5'
            "umaml" | "reptile" | 'training.method' can't be 'reptile'
            "kitchen" : | "attic" : | attic
            "Kitchen21" | null | key 'split.validation.0' can't be
            "tasks" : | "jobs" : | no key 'training.tasks'
            "format" : 3, | "format" : 3 } { | line 2: a key is repeated, or more follows
            "theil" | "hoover" | unknown measure
            "actions" : 3 | "actions" : 4 | actions
            "hidden" : | "hidden" : 1, "hidden" : | settings.json
            "scenes" : null | "scenes" : "/no/such/folder" | --scenes
            """)
    void damagedSettingsAreRefusedByName(String old, String changed, String cause) throws IOException {
        Path settings = copyOfRun().resolve("settings.json");
        assertThat(settings).content().contains(old);
        Files.writeString(settings, Files.readString(settings).replace(old, changed));
        Outcome.of("evaluate", folder).failedWith(cause);
    }

    @Test
    void truncatedWeightsAreRefused() throws IOException {
        Path policy = copyOfRun().resolve("policy.safetensors");
        Files.write(policy, Arrays.copyOf(Files.readAllBytes(policy), 5000));
        Outcome.of("evaluate", folder).failedWith("policy.safetensors");
    }

    @ParameterizedTest
    @ValueSource(strings = {"train", "evaluate", "adapt", "meta-gradient", "inequality"})
    void everyCommandHasHelpAndTheCommonOptions(String command) {
        assertThat(Outcome.of(command, "--help").succeeded().out()).contains("--threads", "--device", "--json");
    }
}
