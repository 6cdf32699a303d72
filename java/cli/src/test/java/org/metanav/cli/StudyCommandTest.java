package org.metanav.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyCommandTest {
    @TempDir
    Path folder;

    private Path scenes;

    private Outcome study(String name, Object... more) throws IOException {
        scenes = CorridorScenes.write(folder.resolve("scenes"), 1, 21, 22, 301, 321, 322, 323);
        return Outcome.of(Stream.concat(
                        Stream.of(
                                "study --device cpu --seeds 2 --episodes 10 --with=--targets=Bed --scenes",
                                scenes,
                                "--out",
                                folder.resolve(name)),
                        Stream.of(more))
                .toArray());
    }

    @Test
    void rowsGetEqualStepsAndPairedEpisodes() throws IOException {
        JsonNode result = study("study", "--steps 60000 --rows random,maml --row same=--method=maml --json")
                .json();
        for (String table : List.of("local", "global")) {
            assertThat(result.at("/" + table + "/maml/sr/value").asDouble())
                    .isGreaterThan(result.at("/" + table + "/random/sr/value").asDouble() + 0.1);
            assertThat(result.at("/" + table + "/same/minus_maml/spl").toString())
                    .isEqualTo("{\"value\":0.0,\"low\":0.0,\"high\":0.0}");
        }
        assertThat(result.at("/local/maml/groups").fieldNames())
                .toIterable()
                .containsExactly("FloorPlan321", "FloorPlan323");
        assertThat(result.at("/global/maml/groups").fieldNames()).toIterable().containsExactly("kitchen", "bedroom");
        assertThat(folder.resolve("study/study-validation.md"))
                .content()
                .contains("Table 1", "Table 2", "| `same` | +0.0 (0.0, 0.0) |");
        assertThat(folder.resolve("study/hard/maml/2/settings.json")).content().contains("\"horizon\" : 40");
        long steps = new ObjectMapper()
                .readTree(folder.resolve("study/global/maml/1/settings.json").toFile())
                .at("/history/steps")
                .asLong();
        assertThat(steps).isBetween(60_000L, 68_000L);
    }

    @Test
    void anInterruptedStudyGoesOnToTheSameResult() throws IOException {
        String options = "--steps 30000 --tables global --rows theil";
        String whole = study("whole", options, "--threads 1").succeeded().out();
        // Seed 1 stopped after a third of its steps, and seed 2 never began.
        Path run = folder.resolve("broken/global/theil/1");
        Outcome.of(
                        "train --device cpu --targets Bed --method umaml --lambda 1 --seed 1 --steps 10000 --scenes",
                        scenes,
                        "--out",
                        run)
                .succeeded();
        assertThat(study("broken", options, "--threads 1").err()).contains("other options, steps or scenes");
        Path checkpoint = run.resolve("checkpoint.safetensors");
        Files.writeString(
                checkpoint,
                Files.readString(checkpoint, ISO_8859_1).replace("steps\\\":10000}", "steps\\\":30000}"),
                ISO_8859_1);
        Files.delete(run.resolve("settings.json"));
        assertThat(study("broken", options, "--threads 2").succeeded().out()).isEqualTo(whole);

        FileTime trained = Files.getLastModifiedTime(checkpoint);
        assertThat(study("broken", options, "--split test").succeeded().out())
                .contains("test rooms")
                .isNotEqualTo(whole);
        assertThat(Files.getLastModifiedTime(checkpoint)).isEqualTo(trained);
    }

    @Test
    void aRunThatDivergedIsNeverScored() throws IOException {
        String options = "--steps 3000000 --tables global --rows random --threads 1 --row";
        CharSequence wild =
                new StringBuilder("wild=--inner-rate 1e6 --inner-bound 1e9 --inner-steps 5 --episodes 2 --horizon 15");
        for (int attempt = 0; attempt < 2; attempt++) {
            Outcome outcome = study("study", options, wild);
            assertThat(outcome.out()).isEmpty();
            assertThat(outcome.err()).contains("gradients aren't finite");
        }
        assertThat(folder.resolve("study/global/wild/1/scores-validation-10.json"))
                .doesNotExist();
    }

    @Test
    void runsThatWereTrainedFurtherAreScoredAgain() throws IOException {
        String options = "--tables global --rows maml --steps";
        study("extended", options, 1).succeeded();
        for (String seed : List.of("1", "2")) {
            Outcome.of("train --device cpu --steps 20000 --resume", folder.resolve("extended/global/maml/" + seed))
                    .succeeded();
        }
        assertThat(study("extended", options, 20000).succeeded().out())
                .isEqualTo(study("fresh", options, 20000).succeeded().out());
    }

    @Test
    void aRunWhoseWordVectorsHaveChangedIsRefused() throws IOException {
        Path words = Files.writeString(folder.resolve("words.txt"), "bed 1 2 3\n");
        String options = "--steps 1 --tables global --rows random --row own=--words=" + words;
        study("study", options).succeeded();
        Files.writeString(words, "bed 3 2 1\n");
        assertThat(study("study", options).err()).contains("other options");
    }

    @Test
    void aTableOfOneGroupIsRefusedBeforeItsRunsAreTrained() throws IOException {
        assertThat(study("study", "--steps 1 --tables local --rows maml --split test")
                        .err())
                .contains("two groups");
        assertThat(folder.resolve("study")).doesNotExist();
    }

    @Test
    void aLaterListOfTargetsReplacesAnEarlier() {
        assertThat(TrainCommand.describedBy(List.of("--targets=Bed,Sofa", "--targets", "Sink,Towel"), "a row").targets)
                .containsExactly("Sink", "Towel");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --rows mammal                       | there is no row 'mammal'
            --row ../up=--lambda=1              | a row's name
            --row maml=--lambda=1               | a row named maml already
            --rows maml --row mine=--minutes=3              | the row mine: can't take --minutes
            --rows maml --row mine=--lambda=-1              | the row mine: lambda must be
            --rows maml --row mine=--seed=3                 | leave --seed out
            --steps 0                           | --steps must be 1 or more
            """)
    void badOptionsAreRefusedBeforeAnythingIsTrained(String options, String cause) throws IOException {
        study("study", options).failedWith(cause);
        assertThat(folder.resolve("study")).doesNotExist();
    }
}
