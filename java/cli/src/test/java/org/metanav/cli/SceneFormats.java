package org.metanav.cli;

import static org.metanav.cli.Format.Kind.HDF5;
import static org.metanav.cli.Format.Kind.JSON;
import static org.metanav.cli.Format.Kind.OTHER;
import static org.metanav.cli.Format.Kind.SAFETENSORS;
import static org.metanav.cli.Format.Kind.TABLE;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.source.ExtractedFrames;
import org.metanav.navigation.source.Found;
import org.metanav.navigation.source.SampleScenes;
import org.metanav.navigation.source.SceneFolder;
import org.metanav.navigation.source.ScenePack;

/** The files of each source of scenes. The samples are as small as can be, since a fuzzer reads them over and over. */
final class SceneFormats {
    private static final String FEATURE_MAPS = "FloorPlan1/resnet18_featuremap.hdf5";
    private static final String DETECTIONS = "FloorPlan1/det_feature_22_cates.hdf5";
    private static final Map<String, String> OFFLINE =
            Map.of("FloorPlan1/graph.json", """
            {"directed": true, "nodes": [{"id": "0.00|0.00|0|0"}, {"id": "0.00|0.25|0|0"}],
             "links": [{"source": "0.00|0.00|0|0", "target": "0.00|0.25|0|0"}, {"source": 1, "target": 0}]}
            """, "FloorPlan1/visible_object_map.json", """
            {"Sink|+00.00|+00.90|+01.00": ["-0.00|0.00|0|30"], "Bowl|1": []}
            """);
    private static final Map<String, String> MATTERPORT = Map.of(
            "scan_connectivity.json",
            """
            [{"image_id": "a", "pose": [1,0,0,0, 0,1,0,0, 0,0,1,1, 0,0,0,1], "included": true, "unobstructed": [false, true]},
             {"image_id": "b", "pose": [1,0,0,0, 0,1,0,2, 0,0,1,1, 0,0,0,1], "included": true, "unobstructed": [true, false]}]
            """,
            "scan_a.json",
            """
            {"a": {"7": {"name": "double#bed", "visible_pos": [12, 0], "bbox2d": [[200, 300, 200, 150], [200, 20, 200, 150]]}}}
            """,
            "house_pano_info.json",
            "{\"scan\": {\"a\": 1, \"b\": 1}}\n",
            "category_mapping.tsv",
            "index\traw_category\tmpcat40\n1\tdouble bed\tbed\n",
            "ResNet-152-imagenet.tsv",
            "scan\ta\t640\t480\t60\t" + "AACAPwAAgD8AAIA/".repeat(12) + "\nscan\tb\t640\t480\t60.0\t" + "A".repeat(192)
                    + "\n");

    private SceneFormats() {}

    static List<Format> all() {
        Format.Sample ithor = (folder, file) -> CorridorScenes.write(folder, 301);
        Format.Sample offline = SceneFormats::writeOffline;
        Format.Sample matterport = (folder, file) -> write(folder, MATTERPORT);
        Format.Sample maps = (folder, file) -> new SampleScenes(1, 12, 2).maps(folder);
        return List.of(
                inFolder("ithor-layout", OTHER, "layouts/FloorPlan301-layout.npy", ithor),
                inFolder("ithor-objects", JSON, "objects/FloorPlan301_physics.json.gz", ithor),
                inFolder("offline-graph", JSON, "FloorPlan1/graph.json", offline),
                inFolder("offline-visible", JSON, "FloorPlan1/visible_object_map.json", offline),
                inFolder("offline-features", HDF5, FEATURE_MAPS, offline),
                inFolder("offline-detections", HDF5, DETECTIONS, SceneFormats::writeDetections),
                inFolder("matterport-graph", JSON, "scan_connectivity.json", matterport),
                inFolder("matterport-boxes", JSON, "scan_a.json", matterport),
                inFolder("matterport-types", JSON, "house_pano_info.json", matterport),
                inFolder("matterport-categories", TABLE, "category_mapping.tsv", matterport),
                inFolder("matterport-features", TABLE, "ResNet-152-imagenet.tsv", matterport),
                inFolder("map", OTHER, "House0_0_map.npy", maps),
                inFolder("map-origin", JSON, "House0_0_map.json", maps),
                inFolder("map-episodes", JSON, "content/House0_episodes.json.gz", maps),
                pack("pack-geometry", ithor),
                pack("pack-recorded", matterport),
                new Format("frames", SAFETENSORS, "frames", SceneFormats::writeFrames, SceneFormats::readFrames));
    }

    private static Format inFolder(String name, Format.Kind kind, String file, Format.Sample sample) {
        return new Format(name, kind, file, sample, (folder, path) -> content(SceneFolder.read(folder)));
    }

    private static Format pack(String name, Format.Sample source) {
        Format.Sample sample = (folder, file) -> {
            source.write(folder, file);
            new ScenePack(SceneFolder.read(folder), Map.of()).write(file);
        };
        return new Format(
                name,
                SAFETENSORS,
                "pack",
                sample,
                (folder, file) -> content(ScenePack.read(file).found()));
    }

    /** Recorded frames are read too, which opening leaves on disk. */
    private static List<Object> content(Found found) throws IOException {
        List<Object> content = new ArrayList<>(List.of(found.episodes(), found.leftOut()));
        for (Scene scene : found.scenes()) {
            content.add(
                    scene instanceof RecordedScene recorded
                            ? List.of(
                                    recorded.name(),
                                    recorded.objects(),
                                    Arrays.toString(recorded.graph().ahead()),
                                    Arrays.hashCode(recorded.frames().readFeatures()),
                                    Arrays.hashCode(recorded.frames().readClassMaps()))
                            : scene);
        }
        return content;
    }

    private static void write(Path folder, Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
    }

    /** The 16 frames of one place. */
    private static Stream<String> states() {
        return IntStream.range(0, 16).mapToObj(i -> "0.00|0.00|" + i / 2 * 45 + "|" + i % 2 * 30);
    }

    private static void writeOffline(Path folder, Path file) throws IOException {
        write(folder, OFFLINE);
        try (WritableHdfFile hdf = HdfFile.write(folder.resolve(FEATURE_MAPS))) {
            states().forEach(state -> hdf.putDataset(state, new float[][][][] {{{{1, 2}}, {{3, 4}}}}));
        }
    }

    private static void writeDetections(Path folder, Path file) throws IOException {
        writeOffline(folder, file);
        float[][] boxes = new float[22][517];
        System.arraycopy(new float[] {60, 150, 150, 210, 0.9f}, 0, boxes[2], 512, 5);
        DatasetCreationOptions packed = DatasetCreationOptions.builder()
                .chunkDimensions(22, 517)
                .deflate(1)
                .build();
        try (WritableHdfFile hdf = HdfFile.write(file)) {
            states().forEach(state -> hdf.putDataset(state, boxes, packed));
        }
    }

    private static void writeFrames(Path folder, Path file) throws IOException {
        ExtractedFrames.write(file, List.of("a", "b"), List.of("Bed"), new float[4], new byte[200], "a test");
    }

    private static Object readFrames(Path folder, Path file) throws IOException {
        try (ExtractedFrames frames = ExtractedFrames.open(file)) {
            List<String> content = new ArrayList<>();
            for (int row = 0; row < frames.names().size(); row++) {
                content.add(Arrays.toString(frames.features(row)) + Arrays.toString(frames.classMap(row)));
            }
            return content;
        }
    }
}
