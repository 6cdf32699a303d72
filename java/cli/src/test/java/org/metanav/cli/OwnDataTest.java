package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.navigation.source.SampleScenes;

class OwnDataTest {
    private static final String TRAIN =
            "train --device cpu --iterations 2 --model local --tasks 2 --horizon 20 --score-horizon 10 --json";

    @TempDir
    Path folder;

    private Path sample(String format) throws IOException {
        Path scenes = Files.createDirectory(folder.resolve("scenes"));
        return switch (format) {
            case "offline" -> SampleScenes.SMALL.offline(scenes);
            case "matterport" -> SampleScenes.SMALL.matterport(scenes);
            case "maps" -> SampleScenes.SMALL.maps(scenes);
            default -> CorridorScenes.write(scenes, 301, 302, 321, 322);
        };
    }

    private JsonNode settingsOf(String run) throws IOException {
        return new ObjectMapper()
                .readTree(folder.resolve(run).resolve("settings.json").toFile());
    }

    @ParameterizedTest
    @ValueSource(strings = {"offline", "matterport", "maps", "geometry"})
    void aPackTrainsAndScoresAsItsFolderDoes(String format) throws IOException {
        Path scenes = sample(format);
        Path pack = folder.resolve("scenes.pack");
        Outcome.of("import --scenes", scenes, "--out", pack).succeeded();
        JsonNode listed = Outcome.of("scenes --json --scenes", scenes).json();
        assertThat(listed.get("rooms").findValuesAsText("split")).contains("train", "validation", "test");
        assertThat(Outcome.of("scenes --json --scenes", pack).json()).isEqualTo(listed);

        JsonNode fromFolder = Outcome.of(TRAIN, "--scenes", scenes, "--out", folder.resolve("a"))
                .json();
        JsonNode fromPack = Outcome.of(TRAIN, "--scenes", pack, "--out", folder.resolve("b"))
                .json();
        assertThat(fromPack.get("after")).isNotNull().isEqualTo(fromFolder.get("after"));
        assertThat(folder.resolve("b/policy.safetensors"))
                .hasSameBinaryContentAs(folder.resolve("a/policy.safetensors"));

        Outcome.of("train --device cpu --iterations 3 --resume", folder.resolve("a"), "--scenes", pack)
                .succeeded();
        String evaluate = "evaluate --device cpu --json --adapt-episodes 5 --episodes 5";
        assertThat(Outcome.of(evaluate, folder.resolve("b")).json())
                .isEqualTo(Outcome.of(evaluate, folder.resolve("b"), "--scenes", scenes)
                        .json());
    }

    @Test
    void anAgentWithAMapFindsTheTargetsOfObjectNavsEpisodes() throws IOException {
        Outcome.of(
                        "train --device cpu --method peanut --iterations 1 --tasks 2 --score-horizon 1 --scenes",
                        sample("maps"),
                        "--out",
                        folder.resolve("run"))
                .succeeded();
        JsonNode scores = Outcome.of("evaluate --device cpu --json --episodes 1 --horizon 300", folder.resolve("run"))
                .json();
        assertThat(scores.at("/after/by_type/building/sr").asDouble()).isGreaterThan(0.8);
    }

    @Test
    void aUsersSplitAndEpisodesAreUsedAndNeverMixed() throws IOException {
        Path scenes = sample("geometry");
        Path split =
                Files.writeString(folder.resolve("split.csv"), "scene,split\nFloorPlan322,train\nfloorplan301,test\n");
        Path atGoal = Files.writeString(
                folder.resolve("episodes.csv"),
                "scene,target,x,z,heading\nFloorPlan301,bed,0,3.5,0\nFloorPlan301,bed,0,0,180\n");
        Path run = folder.resolve("run");
        Outcome.of(TRAIN, "--scenes", scenes, "--split-file", split, "--out", run)
                .succeeded();
        assertThat(settingsOf("run").get("split").toString()).isEqualTo("""
                {"train":["FloorPlan322"],"validation":[],"test":["FloorPlan301"],"unused":["FloorPlan302","FloorPlan321"]}""");
        assertThat(Outcome.of("evaluate --device cpu --json", run, "--test-episodes", atGoal)
                        .json()
                        .at("/after/sr")
                        .asDouble())
                .isEqualTo(0.5);

        Path pack = folder.resolve("scenes.pack");
        Outcome.of("import --scenes", scenes, "--test-episodes", atGoal, "--out", pack)
                .failedWith("which the split calls 'train'");
        Outcome.of("import --scenes", scenes, "--split-file", split, "--test-episodes", atGoal, "--out", pack)
                .succeeded();
        Outcome.of("import --scenes", scenes, "--out", pack).failedWith("--force");
        assertThat(Outcome.of("evaluate --device cpu --json", run, "--scenes", pack)
                        .json()
                        .at("/after/sr")
                        .asDouble())
                .isEqualTo(0.5);

        Path trained =
                Files.writeString(folder.resolve("trained.csv"), "scene,target,x,z,heading\nFloorPlan322,bed,0,0,0\n");
        Outcome.of("evaluate", run, "--test-episodes", trained).failedWith("training rooms");
    }

    @Test
    void scenesListsWhatIsLeftOutAndDrawsARoom() throws IOException {
        Path scenes = sample("geometry");
        Path far =
                Files.writeString(folder.resolve("episodes.csv"), "scene,target,x,z,heading\nFloorPlan322,bed,7,0,0\n");
        assertThat(Outcome.of("scenes --scenes", scenes, "--test-episodes", far)
                        .succeeded()
                        .out())
                .containsPattern("FloorPlan301 +bedroom +train +16 +Bed")
                .contains("4 rooms, 64 viewpoints, 3 tasks", "Bed in FloorPlan322 from (7.00, 0.00): no viewpoint");
        Path drawing = folder.resolve("room.svg");
        Outcome.of("scenes --draw floorplan301 --scenes", scenes, "--out", drawing)
                .succeeded();
        assertThat(drawing).content().contains("<svg", "Bed");
        Outcome.of("scenes --draw FloorPlan302 --scenes", scenes, "--out", drawing)
                .failedWith("--force");
    }

    @Test
    void aPresetIsThePapersExperimentUnlessAnOptionOverridesIt() throws IOException {
        Path options = Files.writeString(
                folder.resolve("options.json"), "{\"preset\": \"umaml-paper\", \"network\": \"compact\"}");
        Outcome.of(
                        "train --device cpu --steps 1 --score-horizon 5 --scenes",
                        sample("matterport"),
                        "--settings",
                        options,
                        "--out",
                        folder.resolve("umaml"))
                .succeeded();
        JsonNode umaml = settingsOf("umaml");
        assertThat(Stream.of(
                                "/training/tasks",
                                "/training/episodes",
                                "/training/horizon",
                                "/rules/arrival",
                                "/rules/horizon",
                                "/network/hidden")
                        .map(key -> umaml.at(key).asText()))
                .containsExactly("4", "20", "10000", "nearest", "5", "64");

        Path corridor = CorridorScenes.write(folder.resolve("corridor"), 301);
        Outcome.of(
                        "train --device cpu --preset log-paper --iterations 1 --horizon 7 --scenes",
                        corridor,
                        "--out",
                        folder.resolve("log"))
                .succeeded();
        JsonNode log = settingsOf("log");
        assertThat(Stream.of(
                                "/training/method",
                                "/training/tasks",
                                "/training/inner_rate",
                                "/training/outer_rate",
                                "/network/actions",
                                "/network/decoder/layers")
                        .map(key -> log.at(key).asText()))
                .containsExactly("log", "16", "5.0E-5", "1.0E-4", "6", "6");
    }
}
