package org.metanav.navigation.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.metanav.navigation.source.Messy.assertRefused;
import static org.metanav.navigation.source.Messy.content;
import static org.metanav.navigation.source.Messy.edit;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

class OfflineFolderTest {
    private static final int CELLS = 12;

    @TempDir
    static Path original;

    @TempDir
    Path folder;

    private Path scene;

    @BeforeAll
    static void write() throws IOException {
        new SampleScenes(1, CELLS, 3).offline(original);
    }

    @BeforeEach
    void copy() throws IOException {
        scene = Files.createDirectories(folder.resolve("thor_offline_data/FloorPlan203_physics"));
        for (String name :
                List.of(OfflineFolder.GRAPH, OfflineFolder.VISIBLE, OfflineFolder.FEATURES, OfflineFolder.DETECTIONS)) {
            Files.copy(original.resolve("FloorPlan1").resolve(name), scene.resolve(name));
        }
    }

    private RecordedScene read() throws IOException {
        return (RecordedScene) SceneFolder.read(folder).scenes().get(0);
    }

    private static List<String> keys() {
        return IntStream.range(0, CELLS)
                .mapToObj(i -> new Cell(i / 2 - 2, i % 2))
                .flatMap(StateKey::at)
                .map(StateKey::toString)
                .toList();
    }

    private void datasets(String file, List<String> keys, Function<String, Object> values) {
        try (WritableHdfFile hdf = HdfFile.write(scene.resolve(file + ".new"))) {
            keys.forEach(key -> hdf.putDataset(key, values.apply(key)));
        }
        assertThat(scene.resolve(file + ".new")
                        .toFile()
                        .renameTo(scene.resolve(file).toFile()))
                .isTrue();
    }

    @Test
    void readsPlacesMovesFeaturesBoxesAndSightings() throws IOException {
        RecordedScene room = read();
        assertThat(SceneFolder.read(scene).leftOut()).isEmpty();
        assertThat(List.of(room.name(), room.type(), room.number()))
                .containsExactly("FloorPlan203", RoomType.LIVING_ROOM, 3);
        assertThat(room.graph().places()).hasSize(2 * CELLS).startsWith(-0.5, 0, -0.5, 0.25, -0.25, 0);
        assertThat(room.graph().ahead()).startsWith(1, 3, 2, -1, -1, -1, -1, -1);
        float[] features = room.frames().readFeatures();
        assertThat(features).hasSize(CELLS * 16 * 3);
        for (int i = 0; i < features.length; i++) {
            assertThat(features[i]).isEqualTo(SampleScenes.feature(i / 3, i % 3));
        }
        // -0.50|0.00|270|30
        int frame = room.graph().frame(0, 0, 6);
        assertThat(room.objectTypes()).containsExactly("Fridge", "Microwave", "Sink", "Toaster");
        assertThat(room.objects().get("Fridge").nearest().stream()).containsExactly(frame);
        assertThat(room.objects().get("Fridge").inView().stream()).containsExactly(frame);
        assertThat(Messy.picture(room, frame).subList(4, 8))
                .containsExactly("..........", "..FFF.....", "..FFF.....", "..........");
    }

    @Test
    void aLevelViewIsTheHigherTiltAndTheFartherMapWins() throws IOException {
        Files.writeString(scene.resolve(OfflineFolder.VISIBLE_FARTHER), """
                {"Pot|1": ["-0.00|0.25|45|0"], "Pot|2": ["-0.5|-0.00|0|30"], "Mug|1": [], "Floor|0": ["0|0|0|0"]}""");
        assertThat(read().objectTypes()).containsExactly("Pot");
        assertThat(read().objects().get("Pot").inView().stream()).containsExactly(0, 5 * 16 + 8 + 1);
        assertThat(SceneFolder.read(folder).leftOut())
                .anyMatch(line -> line.contains("'Mug'"))
                .anyMatch(line -> line.contains("is there too"));
    }

    @Test
    void aStepThatTheGraphLacksIsBlocked() throws IOException {
        edit(
                scene.resolve("graph.json"),
                text -> text.replaceAll("\\{\"source\":\"-0.50\\|0.00\\|90\\|\\d+\",\"target\":\"-0.25[^}]*},", ""));
        assertThat(read().graph().ahead()).startsWith(1, 3, -1);
    }

    @Test
    void everyNetworkxAndEveryEditorGivesTheSame() throws IOException {
        List<Object> clean = content(SceneFolder.read(folder));
        Path graph = scene.resolve("graph.json");
        edit(graph, text -> text.replace("\"links\"", "\"edges\""));
        assertThat(content(SceneFolder.read(folder))).isEqualTo(clean);
        List<String> keys = keys();
        edit(
                graph,
                text -> Pattern.compile("(source|target)\":\"([^\"]*)\"")
                        .matcher(text)
                        .replaceAll(end -> end.group(1) + "\":" + keys.indexOf(end.group(2))));
        Messy.resaveJson(folder);
        assertThat(content(SceneFolder.read(folder))).isEqualTo(clean);
    }

    @Test
    void aPlaceWithoutAllItsFramesIsLeftOut() throws IOException {
        datasets(OfflineFolder.FEATURES, keys().subList(1, CELLS * 16), key -> new double[] {key.length(), 2});
        Files.delete(scene.resolve(OfflineFolder.DETECTIONS));
        assertThat(SceneFolder.read(folder).leftOut())
                .satisfiesExactly(
                        line -> assertThat(line).contains("1 place with a frame missing", "-0.50|0.00|0|30"),
                        line -> assertThat(line).contains("1 object type that no state sees", "Fridge"),
                        line -> assertThat(line).contains("class maps, which are empty"));
        RecordedScene room = read();
        assertThat(room.graph().ahead()).startsWith(-1, -1, 2, 1, -1);
        assertThat(room.frames().readFeatures()).hasSize(11 * 16 * 2).startsWith("-0.50|0.25|0|30".length(), 2);
        assertThat(room.frames().readClassMaps()).hasSize(11 * 1600).containsOnly(0);
    }

    @Test
    void extractedFramesReplaceTheOthers() throws IOException {
        List<String> names = new ArrayList<>(keys());
        Collections.reverse(names);
        float[] features = new float[names.size()];
        byte[] maps = new byte[100 * names.size()];
        features[features.length - 1] = 7;
        Path file = Files.createDirectory(scene.resolve("images")).resolve(ExtractedFrames.FILE_NAME);
        ExtractedFrames.write(file, names, List.of(), features, maps, "");
        Files.delete(scene.resolve(OfflineFolder.FEATURES));
        assertThat(read().frames().readFeatures()).startsWith(7, 0);
        assertThat(Messy.picture(read(), 6)).contains("..FFF.....");
        maps[maps.length - 100] = 2;
        ExtractedFrames.write(file, names, List.of("dining table", "MICRO WAVE"), features, maps, "");
        RecordedScene room = read();
        assertThat(room.frames().classes()).containsExactly("DiningTable", "Microwave");
        assertThat(Messy.picture(room, 0)).startsWith("M.........");
        ExtractedFrames.write(file, List.of("other"), List.of(), new float[1], new byte[100], "");
        assertThatThrownBy(room.frames()::readFeatures).hasMessageContaining("has changed");
        assertRefused(folder, "frames.safetensors", "lacks -0.50|0.00|0|30");
    }

    @Test
    void featuresOfTwoNetworksNeverMeet() throws IOException {
        Path other = Files.createDirectory(folder.resolve("FloorPlan7"));
        for (String name : List.of(OfflineFolder.GRAPH, OfflineFolder.VISIBLE, OfflineFolder.FEATURES)) {
            Files.copy(scene.resolve(name), other.resolve(name));
        }
        extract(scene, "models a, images 1");
        assertRefused(folder, "frames.safetensors", OfflineFolder.FEATURES, "different models");
        extract(other, "models b, images 2");
        assertRefused(folder, "frames.safetensors", "different models");
        extract(other, "models a, images 2");
        List<Scene> rooms = SceneFolder.read(folder).scenes();
        assertThat(rooms).hasSize(2);

        extract(scene, "models b, images 1");
        extract(other, "models b, images 2");
        assertThatThrownBy(((RecordedScene) rooms.get(0))::features).hasMessageContaining("has changed");
    }

    private void extract(Path into, String origin) throws IOException {
        int frames = keys().size();
        ExtractedFrames.write(
                into.resolve(ExtractedFrames.FILE_NAME),
                keys(),
                List.of(),
                new float[2 * frames],
                new byte[100 * frames],
                origin);
    }

    @Test
    void refusesBadDatasets() {
        float[][] boxes = new float[22][517];
        System.arraycopy(new float[] {200, 10, 50, 50, 1}, 0, boxes[1], 512, 5);
        datasets(OfflineFolder.DETECTIONS, keys().subList(0, 16), key -> boxes);
        assertRefused(folder, "gives Book the box [200.0, 10.0, 50.0, 50.0]");
        datasets(OfflineFolder.DETECTIONS, keys(), key -> new float[19][5]);
        assertRefused(folder, "must have [22, 517]");
        assertThat(scene.resolve(OfflineFolder.DETECTIONS).toFile().delete()).isTrue();
        datasets(OfflineFolder.FEATURES, keys(), key -> new float[key.startsWith("0.75") ? 3 : 2]);
        assertRefused(folder, "has the shape [3], but others have [2]");
        datasets(OfflineFolder.FEATURES, keys(), key -> new float[] {1, Float.NaN});
        assertRefused(folder, "not finite");
        datasets(OfflineFolder.FEATURES, keys(), key -> new int[2]);
        assertRefused(folder, "no floating-point numbers");
    }

    @ParameterizedTest
    @CsvSource({
        "0.00|0.00|30|0,no multiple of 45",
        "0.10|0.00|0|0,off the 0.25 m grid",
        "0|0|0|60,must be 0 or 30",
        "0|0|0,is not a state",
        "NaN|0|0|0,1 km"
    })
    void refusesABadState(String key, String problem) throws IOException {
        edit(scene.resolve("graph.json"), text -> text.replace("\"0.00|0.00|0|0\"", '"' + key + '"'));
        assertRefused(folder, "graph.json", key, problem);
    }

    @Test
    void namesWhatIsMissingTruncatedOrOversized() throws IOException {
        for (String name :
                List.of(OfflineFolder.DETECTIONS, OfflineFolder.VISIBLE, OfflineFolder.FEATURES, OfflineFolder.GRAPH)) {
            Messy.assertTruncationsRefused(folder, scene.resolve(name));
        }
        Messy.resize(scene.resolve(OfflineFolder.VISIBLE), 1L << 32);
        assertRefused(folder, "over 100 MB");
        for (String name : List.of(OfflineFolder.VISIBLE, OfflineFolder.FEATURES, OfflineFolder.GRAPH)) {
            Files.delete(scene.resolve(name));
            assertRefused(folder, name);
        }
        Files.createDirectory(folder.resolve("FloorPlan203"));
        assertRefused(folder, "holds both FloorPlan203 and thor_offline_data/FloorPlan203_physics");
    }
}
