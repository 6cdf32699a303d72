package org.metanav.navigation.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.metanav.navigation.source.Messy.assertRefused;
import static org.metanav.navigation.source.Messy.content;
import static org.metanav.navigation.source.Messy.edit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

class MatterportFolderTest {
    private static final int ROOM = 12;

    @TempDir
    Path folder;

    private Path table;
    private Path graph;

    @BeforeEach
    void write() throws IOException {
        new SampleScenes(1, ROOM, 2).matterport(folder);
        table = folder.resolve("img_features/ResNet-152-imagenet.tsv");
        graph = folder.resolve("connectivity/scan0_connectivity.json");
    }

    private RecordedScene scene(int index) throws IOException {
        return (RecordedScene) SceneFolder.read(folder).scenes().get(index);
    }

    @Test
    void readsRoomsMovesAndLevelViews() throws IOException {
        Found found = SceneFolder.read(folder);
        assertThat(found.leftOut()).isEmpty();
        assertThat(found.scenes())
                .extracting(Scene::name)
                .containsExactly("scan0/kitchen-1", "scan0/living_room-1", "scan0/bedroom-1", "scan0/bathroom-1");
        assertThat(found.scenes()).extracting(Scene::type).isEqualTo(RoomType.ofRooms());
        RecordedScene room = scene(1);
        assertThat(room.graph().places()).startsWith(0, 9, 1.5, 9, 0, 10.5);
        // +y is ahead, +x is a quarter turn right, and the kitchen behind is another scene.
        assertThat(room.graph().ahead()).startsWith(2, 3, 3, 1, 1, -1, -1, -1, -1, -1, -1, 2);
        float[] features = room.frames().readFeatures();
        assertThat(features).hasSize(ROOM * 12 * 2);
        for (int i = 0; i < features.length; i++) {
            assertThat(features[i]).isEqualTo(SampleScenes.feature(ROOM * 12 + i / 2, i % 2));
        }
    }

    @Test
    void anObjectIsATargetOnlyInTheRoomOfItsNearestViewpoint() throws IOException {
        RecordedScene kitchen = scene(0);
        assertThat(kitchen.objectTypes()).containsExactly("Appliances", "Sink");
        assertThat(kitchen.frames().classes()).containsExactly("Appliances", "Sink", "Sofa");
        RecordedScene.Sightings stove = kitchen.objects().get("Appliances");
        assertThat(stove.nearest().stream()).containsExactly(10 * 12 + 8, 10 * 12 + 9, 10 * 12 + 10);
        assertThat(stove.inView().stream().map(frame -> frame / 12).distinct()).containsExactly(8, 9, 10, 11);
    }

    @Test
    void theThreeRowsShareAMapAndSmallBoxesLieOnTop() throws IOException {
        edit(
                folder.resolve(MatterportFolder.MAPPING),
                text -> text + "8\twall\t\twall\n9\tdoor frame\t\tdoor\n10\tlamp\t\tlighting\n");
        Files.writeString(folder.resolve("BBox/scan0_v4.json"), """
                {"v4": {"20": {"name": "towel", "visible_pos": [3], "bbox2d": [[70, 230, 10, 10]]},
                        "21": {"name": "bed", "visible_pos": [3, 15], "bbox2d": [[0, 0, 320, 480], [0, 240, 320, 240]]},
                        "22": {"name": "lamp", "visible_pos": [27], "bbox2d": [[512, 0, 128, 100]]},
                        "23": {"name": "door#frame", "visible_pos": [15], "bbox2d": [[576, 150, 64, 180]]},
                        "24": {"name": "wall", "visible_pos": [15], "bbox2d": [[0, 0, 640, 480]]},
                        "25": {"name": "gizmo", "visible_pos": [15], "bbox2d": [[0, 0, 640, 480]]}}}""");
        Files.writeString(folder.resolve("BBox/scan0_v5.json"), "");
        Files.writeString(folder.resolve("BBox/scan0_v6.json"), "{}");
        Files.delete(folder.resolve("BBox/scan0_v7.json"));
        assertThat(Messy.picture(scene(0), 4 * 12 + 3))
                .containsExactly(
                        "........LL",
                        "..........",
                        "..........",
                        "..........",
                        ".........D",
                        "BBBBB....D",
                        "BBBBB.....",
                        "BTBBB.....",
                        "BBBBB.....",
                        "BBBBB.....");
        assertThat(scene(0).objectTypes()).containsExactly("Appliances", "Bed", "Lighting", "Sink", "Towel");
        assertThat(SceneFolder.read(folder).leftOut())
                .satisfiesExactly(
                        line -> assertThat(line).contains("1 file of boxes missing"),
                        line -> assertThat(line).contains("'gizmo'"));
    }

    @Test
    void withoutTypesOrMappingAScanIsOneBuildingWithItsOwnNames() throws IOException {
        Files.delete(folder.resolve(MatterportFolder.ROOM_TYPES));
        Files.delete(folder.resolve(MatterportFolder.MAPPING));
        // The rows v2, v3 cut v0, v1 off: one is excluded, and the other has no features.
        edit(graph, text -> text.replaceFirst("(\"v2\".*?\"included\":)true", "$1false"));
        edit(table, text -> text.replaceFirst("scan0\tv3\t.*\r\n", ""));
        Found found = SceneFolder.read(folder);
        assertThat(found.scenes())
                .singleElement()
                .extracting(Scene::name, Scene::type, Scene::viewpoints)
                .containsExactly("scan0", RoomType.BUILDING, 4 * ROOM - 4);
        assertThat(found.scenes().get(0).objectTypes())
                .contains("Stove", "Couch")
                .doesNotContain("KitchenSink");
        assertThat(found.leftOut())
                .contains(
                        "scan0: 1 viewpoint that the graph excludes",
                        "scan0: 1 viewpoint without features",
                        "scan0: 2 viewpoints cut off from the rest");
    }

    @Test
    void aRoomIsAConnectedSetOfOneType() throws IOException {
        edit(
                folder.resolve(MatterportFolder.ROOM_TYPES),
                text -> text.replaceAll("(\"v[45]\":)10", "$17").replace("\"v40\":0", "\"v40\":1"));
        Found found = SceneFolder.read(folder);
        assertThat(found.scenes().subList(0, 2))
                .extracting(scene -> scene.name() + " " + scene.viewpoints())
                .containsExactly("scan0/kitchen-1 4", "scan0/kitchen-2 6");
        assertThat(found.leftOut())
                .containsExactly(
                        "scan0: 2 viewpoints outside kitchens, living rooms, bedrooms and bathrooms",
                        "scan0/bedroom-2: the scene, since it has one viewpoint");
    }

    @Test
    void aViewpointThatNoStepReachesIsLeftOut() {
        // Nine neighbours lie due north of a hub, which has only seven headings within 90 degrees of them.
        List<Connectivity.Node> nodes =
                new ArrayList<>(List.of(new Connectivity.Node("hub", 0, 0, true, BitSet.valueOf(new long[] {0x3FE}))));
        IntStream.rangeClosed(1, 9)
                .forEach(i -> nodes.add(new Connectivity.Node("n" + i, 0, i, true, BitSet.valueOf(new long[] {1}))));
        ScanGraph.Walkable walkable =
                new ScanGraph(nodes, IntStream.range(0, 10).toArray()).walkable();
        assertThat(walkable.lostEdges()).isEqualTo(2);
        assertThat(walkable.graph().ids()).containsExactly("hub", "n1", "n2", "n3", "n4", "n5", "n6", "n7");
    }

    @Test
    void extractedFramesReplaceTheTable() throws IOException {
        List<String> names = IntStream.range(0, 4 * ROOM * 36)
                .mapToObj(i -> "v" + i / 36 + "_" + i % 36)
                .toList();
        float[] features = new float[names.size()];
        byte[] maps = new byte[100 * names.size()];
        features[36 + 13] = 5;
        maps[100 * (36 + 13)] = 1;
        Path file =
                Files.createDirectories(folder.resolve("data/v1/scans/scan0")).resolve(ExtractedFrames.FILE_NAME);
        ExtractedFrames.write(file, names, List.of("potted plant"), features, maps, "");
        Files.delete(table);
        assertThat(scene(0).frames().readFeatures()[13]).isEqualTo(5);
        assertThat(scene(0).frames().classes()).containsExactly("PottedPlant");
        assertThat(Messy.picture(scene(0), 13)).startsWith("P.........");
    }

    @Test
    void messySavesGiveTheSame() throws IOException {
        List<Object> clean = content(SceneFolder.read(folder));
        Messy.resaveJson(folder);
        edit(
                folder.resolve(MatterportFolder.MAPPING),
                text -> "\uFEFFCategories\r\n" + text.replace('\t', ';').replace("\n", "\r\n\r\n"));
        String rows = Files.readString(table);
        for (String saved : List.of(
                rows.replace("\r\n", "\n").strip(),
                rows.replace("\r\n", "\r"),
                "\uFEFF" + rows.replace("\r\n", "\r\n\r\n\t\t\r\n"),
                "\uFEFFscanId,viewpointId,image_w,image_h,vfov,features\n" + rows.replace('\t', ','),
                rows.replace('\t', ';').replace("\r\n", ";\r\n"))) {
            Files.writeString(table, saved);
            assertThat(content(SceneFolder.read(folder))).isEqualTo(clean);
        }
    }

    @Test
    void choosesAmongTablesOnlyByTheUsualName() throws IOException {
        Files.copy(table, folder.resolve("places.tsv"));
        Files.writeString(folder.resolve("split.tsv"), "scene\tsplit\n");
        assertThat(SceneFolder.read(folder).leftOut())
                .singleElement()
                .asString()
                .contains("1 table", "places.tsv");
        Files.move(table, folder.resolve("clip.tsv"));
        assertRefused(folder, "both clip.tsv and places.tsv");
        Files.delete(folder.resolve("clip.tsv"));
        assertThat(scene(0).frames().features()).isEqualTo(2);
        Files.delete(folder.resolve("places.tsv"));
        assertRefused(folder, "has no features", "metanav extract");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            img_features/ResNet-152-imagenet.tsv ~ (v1\\t640\\t480\\t60\\t).... ~ $1 ~ row 2 does not end after 36 views of 2
            img_features/ResNet-152-imagenet.tsv ~ v1\\t ~ v0; ~ row 2 repeats the viewpoint 'v0'
            img_features/ResNet-152-imagenet.tsv ~ (v1\\t640\\t480\\t60\\t.{128}).... ~ $1!!!! ~ not base64
            img_features/ResNet-152-imagenet.tsv ~ (v1\\t640\\t480\\t60\\t.{128}).{8} ~ $1//////// ~ not finite
            img_features/ResNet-152-imagenet.tsv ~ scan0 ~ "scan0" ~ without quotes
            connectivity/scan0_connectivity.json ~ "pose":.1.0, ~ "pose":[ ~ 'pose' is not a list of 16 numbers
            connectivity/scan0_connectivity.json ~ "included" ~ "in" ~ the field 'included' is missing
            connectivity/scan0_connectivity.json ~ "unobstructed":.false, ~ "unobstructed":[ ~ as many flags
            connectivity/scan0_connectivity.json ~ "v1" ~ "v0" ~ listed twice
            BBox/scan0_v0.json ~ "visible_pos":.8, ~ "visible_pos":[ ~ boxes in 'bbox2d'
            BBox/scan0_v0.json ~ "visible_pos":.8, ~ "visible_pos":[36, ~ views are 0 to 35
            BBox/scan0_v0.json ~ v0 ~ v1 ~ it holds the viewpoint 'v1'
            house_pano_info.json ~ :10 ~ :"kitchen" ~ 'v0' is not a finite number
            """, quoteCharacter = '`')
    void refusesABadFile(String file, String pattern, String replacement, String problem) throws IOException {
        edit(folder.resolve(file), text -> text.replaceFirst(pattern, replacement));
        assertRefused(folder, file, problem);
    }

    @Test
    void namesWhatIsMissingTruncatedOrOversized() throws IOException {
        for (Path file : List.of(
                table, graph, folder.resolve("BBox/scan0_v0.json"), folder.resolve(MatterportFolder.ROOM_TYPES))) {
            Messy.assertTruncationsRefused(folder, file);
        }
        Files.move(folder.resolve("BBox"), folder.resolve(".hidden"));
        assertRefused(folder, "BBox/SCAN_VIEWPOINT.json");
        Files.writeString(graph, "[{\"unobstructed\": [" + "true,".repeat(5000));
        assertRefused(folder, "'unobstructed' has more than 4000 elements");
        Messy.resize(table, 1L << 33);
        assertRefused(folder, "row 49 starts with");
        Files.writeString(table, "s\tv\t640\t480\t60\t" + "A".repeat(192 * 16385));
        assertRefused(folder, "1 to 16384 float32");
    }
}
