package org.metanav.navigation.source;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.IthorFolder;
import org.metanav.navigation.world.ActionSet;

/**
 * Writes made-up scenes in each format that {@link SceneFolder} reads, for the tests and benchmarks of all modules.
 * Each writer returns its folder.
 *
 * @param scenes offline scenes, scans or buildings: 1 to 12
 * @param size the viewpoints of each room, or the square metres of each floor: even, and at least 12
 * @param features of a recorded frame
 */
public record SampleScenes(int scenes, int size, int features) {
    static final List<String> MAP_CLASSES = List.of(
            "chair",
            "couch",
            "potted plant",
            "bed",
            "toilet",
            "tv",
            "dining-table",
            "oven",
            "sink",
            "refrigerator",
            "book",
            "clock",
            "vase",
            "cup",
            "bottle");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int PERIOD = 97;
    private static final int[] PLANS = {1, 21, 22, 201, 221, 222, 301, 321, 322, 401, 421, 422};
    private static final int[] ROOM_CODES = {10, 11, 1, 0};
    private static final String[] ROOM_OBJECTS = {
        "kitchen#sink", "stove", "couch", "tv", "bed", "dresser", "toilet", "towel"
    };
    private static final String[] MPCAT40 = {
        "sink", "appliances", "sofa", "tv_monitor", "bed", "chest_of_drawers", "toilet", "towel"
    };
    private static final double SPACING = 1.5;

    /** Just enough to train, validate and test on. */
    public static final SampleScenes SMALL = new SampleScenes(3, 24, 8);

    public SampleScenes {
        if (scenes < 1 || scenes > PLANS.length || size < 12 || size % 2 != 0 || features < 2) {
            throw new IllegalArgumentException(
                    "samples have 1 to 12 scenes, an even size from 12, and at least 2 features");
        }
    }

    /** A feature of a frame. A scan's frames are counted through all of its rooms. */
    public static float feature(int frame, int channel) {
        return (frame % PERIOD * 31 + channel * 17) % PERIOD / 64f;
    }

    /** FloorPlan1, 21, 22, 201 and so on: two cells wide, with the type's default targets in the corners. */
    public Path offline(Path folder) throws IOException {
        List<StateKey> states = IntStream.range(0, size)
                .mapToObj(i -> new Cell(i % (size / 2) - 2, i / (size / 2)))
                .sorted()
                .flatMap(StateKey::at)
                .toList();
        Set<StateKey> all = Set.copyOf(states);
        List<Object> links = new ArrayList<>();
        for (StateKey state : states) {
            Cell cell = state.cell();
            int heading = state.heading();
            Stream.of(
                            new StateKey(
                                    new Cell(
                                            cell.x() + ActionSet.ITHOR.stepX(heading),
                                            cell.z() + ActionSet.ITHOR.stepZ(heading)),
                                    state.tilt(),
                                    heading),
                            new StateKey(cell, 1 - state.tilt(), heading),
                            new StateKey(cell, state.tilt(), (heading + 1) % 8),
                            new StateKey(cell, state.tilt(), (heading + 7) % 8))
                    .filter(all::contains)
                    .forEach(to -> links.add(object("source", state.toString(), "target", to.toString())));
        }
        for (int plan : Arrays.copyOf(PLANS, scenes)) {
            Path scene = folder.resolve("FloorPlan" + plan);
            List<?> nodes =
                    states.stream().map(state -> object("id", state.toString())).toList();
            json(
                    scene.resolve(OfflineFolder.GRAPH),
                    object("directed", true, "graph", object(), "nodes", nodes, "links", links));
            Map<String, List<String>> visible = new TreeMap<>();
            Map<StateKey, String> shown = new HashMap<>();
            List<String> targets = IthorFolder.type(folder, plan).defaultTargets();
            for (int corner = 0; corner < 4; corner++) {
                Cell cell = new Cell(corner < 2 ? -2 : size / 2 - 3, corner % 2);
                StateKey state = new StateKey(cell, 0, corner < 2 ? 6 : 2);
                visible.put(targets.get(corner) + "|+00.00|+00.90|+00.00", List.of(state.toString()));
                shown.put(state, targets.get(corner));
            }
            json(scene.resolve(OfflineFolder.VISIBLE), visible);
            datasets(scene, states, shown);
        }
        return folder;
    }

    private void datasets(Path scene, List<StateKey> states, Map<StateKey, String> shown) {
        float[][][][][] maps = new float[PERIOD][1][features][7][7];
        for (int frame = 0; frame < PERIOD; frame++) {
            for (int i = 0; i < features * 49; i++) {
                maps[frame][0][i / 49][i / 7 % 7][i % 7] = feature(frame, i / 49) + i % 49 - 24;
            }
        }
        float[][] nothing = new float[StateDatasets.DETECTED.size()][StateDatasets.DETECTION];
        DatasetCreationOptions packed = DatasetCreationOptions.builder()
                .chunkDimensions(nothing.length, StateDatasets.DETECTION)
                .deflate(1)
                .build();
        try (WritableHdfFile featureMaps = HdfFile.write(scene.resolve(OfflineFolder.FEATURES));
                WritableHdfFile detections = HdfFile.write(scene.resolve(OfflineFolder.DETECTIONS))) {
            for (int frame = 0; frame < states.size(); frame++) {
                String key = states.get(frame).toString();
                featureMaps.putDataset(key.startsWith("0.00") ? "-" + key : key, maps[frame % PERIOD]);
                float[][] boxes = nothing.clone();
                int row = StateDatasets.DETECTED.indexOf(shown.getOrDefault(states.get(frame), ""));
                if (row >= 0) {
                    boxes[row] = new float[StateDatasets.DETECTION];
                    System.arraycopy(new float[] {60, 150, 150, 210, 0.9f}, 0, boxes[row], 512, 5);
                }
                detections.putDataset(key, boxes, packed);
            }
        }
    }

    /** Scans named scan0 and on. Each is two rows of viewpoints along y, through one room of each type with two targets. */
    public Path matterport(Path folder) throws IOException {
        int count = ROOM_CODES.length * size;
        Map<String, Object> roomTypes = new TreeMap<>();
        Path table = Files.createDirectories(folder.resolve("img_features")).resolve(MatterportFolder.USUAL_FEATURES);
        try (Writer rows = Files.newBufferedWriter(table)) {
            for (int number = 0; number < scenes; number++) {
                String scan = "scan" + number;
                List<Object> nodes = new ArrayList<>();
                Map<String, Integer> types = new TreeMap<>();
                for (int i = 0; i < count; i++) {
                    int here = i;
                    double[] pose = {1, 0, 0, i % 2 * SPACING, 0, 1, 0, (i >> 1) * SPACING, 0, 0, 1, 1.5, 0, 0, 0, 1};
                    List<Boolean> open = IntStream.range(0, count)
                            .mapToObj(j -> j != here && Math.abs(j / 2 - here / 2) <= 1)
                            .toList();
                    nodes.add(object(
                            "image_id",
                            "v" + i,
                            "pose",
                            pose,
                            "included",
                            true,
                            "visible",
                            open,
                            "unobstructed",
                            open));
                    types.put("v" + i, ROOM_CODES[i / size]);
                    json(folder.resolve("BBox/" + scan + "_v" + i + ".json"), object("v" + i, boxes(pose[3], pose[7])));
                    rows.write(String.join("\t", scan, "v" + i, "640", "480", "60", views(i)) + "\r\n");
                }
                json(folder.resolve("connectivity/" + scan + MatterportFolder.GRAPH_SUFFIX), nodes);
                roomTypes.put(scan, types);
            }
        }
        json(folder.resolve(MatterportFolder.ROOM_TYPES), roomTypes);
        Files.writeString(
                folder.resolve(MatterportFolder.MAPPING),
                IntStream.range(0, MPCAT40.length)
                        .mapToObj(i -> i + "\t" + ROOM_OBJECTS[i].replace('#', ' ') + "\t\t" + MPCAT40[i] + "\n")
                        .collect(Collectors.joining("", "index\traw_category\tnyuId\tmpcat40\n", "")));
        return folder;
    }

    /** The views that are not level hold -1. */
    private String views(int viewpoint) {
        ByteBuffer bytes = ByteBuffer.allocate(36 * features * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < 36 * features; i++) {
            bytes.putFloat(i / features / 12 == 1 ? feature(12 * viewpoint + i / features - 12, i % features) : -1);
        }
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    /** Balls of 25 cm radius, 1 m towards -x from each room's first and last row, and half a metre below the camera. */
    private Map<String, Object> boxes(double x, double y) {
        Map<String, Object> objects = new TreeMap<>();
        for (int id = 0; id < ROOM_OBJECTS.length; id++) {
            int row = id / 2 * (size / 2) + id % 2 * (size / 2 - 1);
            double dx = -1 - x;
            double dy = row * SPACING - y;
            List<Integer> views = new ArrayList<>();
            List<long[]> boxes = new ArrayList<>();
            for (int view = 0; view < 36 && Math.hypot(dx, dy) < 3; view++) {
                double heading = Math.toRadians(view % 12 * 30);
                int tilt = view / 12 - 1;
                double up = Math.toRadians(tilt * 30);
                double ahead = dx * Math.sin(heading) + dy * Math.cos(heading);
                double scale = BoxFile.FOCAL / (ahead * Math.cos(up) - 0.5 * Math.sin(up));
                double column = 320 + scale * (dx * Math.cos(heading) - dy * Math.sin(heading));
                double line = 240 + scale * (0.5 * Math.cos(up) + ahead * Math.sin(up));
                if (scale > 0 && column >= 0 && column < 640 && line >= 0 && line < 480) {
                    views.add(view);
                    boxes.add(Stream.of(column - scale / 4, line - scale / 4, scale / 2, scale / 2)
                            .mapToLong(Math::round)
                            .toArray());
                }
            }
            objects.put(String.valueOf(id), object("name", ROOM_OBJECTS[id], "visible_pos", views, "bbox2d", boxes));
        }
        return objects;
    }

    /** Buildings named House0 and on: a square floor, halved by a wall with a door, with a chair, a bed and episodes. */
    public Path maps(Path folder) throws IOException {
        int side = (int) (SemanticMap.PIXELS_PER_METRE * Math.sqrt(size));
        byte[] pixels = new byte[(MAP_CLASSES.size() + 1) * side * side];
        for (int row = 3; row < side - 3; row++) {
            for (int column = 3; column < side - 3; column++) {
                boolean isWall = Math.abs(row - side / 2) < 4 && Math.abs(column - side / 2) > 6;
                int channel = Math.max(row, column) < 13 ? 1 : Math.min(row, column) >= side - 23 ? 4 : 0;
                pixels[(channel * side + row) * side + column] = (byte) (isWall ? 0 : 1);
            }
        }
        double far = side / 20.0 - 0.5;
        List<?> episodes = IntStream.range(0, size)
                .mapToObj(i -> object(
                        "start_position", i % 2 == 0 ? new double[] {far - 2, 0, 1.5} : new double[] {-1.5, 0, far},
                        "start_rotation", new double[] {Math.cos(i * Math.PI / 12), 0, Math.sin(i * Math.PI / 12), 0},
                        "object_category", i % 2 == 0 ? "chair" : "bed",
                        "object_id", i % 2 == 0 ? 0 : 3,
                        "floor_id", 0))
                .toList();
        for (int number = 0; number < scenes; number++) {
            json(
                    folder.resolve("House" + number + "_0_map.json"),
                    object("origin", List.of(100, -200), "classes", MAP_CLASSES));
            npy(
                    folder.resolve("House" + number + "_0_map.npy"),
                    "|u1",
                    false,
                    pixels,
                    MAP_CLASSES.size() + 1,
                    side,
                    side);
            json(folder.resolve("content/House" + number + "_episodes.json.gz"), object("episodes", episodes));
        }
        return folder;
    }

    static void npy(Path file, String dtype, boolean byColumn, byte[] values, int... shape) throws IOException {
        String header = "{'descr': '" + dtype + "', 'fortran_order': " + (byColumn ? "True" : "False") + ", 'shape': ("
                + Arrays.stream(shape).mapToObj(String::valueOf).collect(Collectors.joining(", ")) + "), }\n";
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(
                    ("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header).getBytes(StandardCharsets.ISO_8859_1));
            out.write(values);
        }
    }

    static void json(Path file, Object value) throws IOException {
        Files.createDirectories(file.resolveSibling(""));
        try (OutputStream out = Files.newOutputStream(file)) {
            JSON.writeValue(file.toString().endsWith(".gz") ? new GZIPOutputStream(out) : out, value);
        }
    }

    /** Names and values in turn. */
    static Map<String, Object> object(Object... fields) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            object.put((String) fields[i], fields[i + 1]);
        }
        return object;
    }
}
