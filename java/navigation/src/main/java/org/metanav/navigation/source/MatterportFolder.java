package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RecordedScene.Sightings;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

/** Reads Matterport3D as the users of its simulator hold it: graphs, features, REVERIE's boxes and room types. */
final class MatterportFolder {
    static final String GRAPH_SUFFIX = "_connectivity.json";
    static final String USUAL_FEATURES = "ResNet-152-imagenet.tsv";
    static final String MAPPING = "category_mapping.tsv";
    static final String ROOM_TYPES = "house_pano_info.json";
    static final Pattern SIGN = Pattern.compile(".+_connectivity\\.json");

    private static final Pattern TABLE = Pattern.compile(".+\\.tsv");
    private static final Map<Integer, RoomType> TYPES =
            Map.of(0, RoomType.BATHROOM, 1, RoomType.BEDROOM, 10, RoomType.KITCHEN, 11, RoomType.LIVING_ROOM);
    private static final String ALL = "all scans";

    private final Inventory files;
    private final Findings findings;
    private final Categories categories;
    private final @Nullable Map<String, Map<String, RoomType>> roomTypes;
    private @Nullable FeatureTable table;
    private boolean hasBoxes;

    private MatterportFolder(Inventory files, Findings findings) throws IOException {
        this.files = files;
        this.findings = findings;
        Path mapping = files.find(MAPPING).orElse(null);
        categories = new Categories(mapping);
        if (mapping == null) {
            findings.leaveOut(
                    ALL, "mpcat40's classes, so that objects keep their own names, since there is no " + MAPPING);
        }
        Path types = files.find(ROOM_TYPES).orElse(null);
        roomTypes = types == null ? null : roomTypes(types);
    }

    static void read(Inventory files, Findings findings) throws IOException {
        MatterportFolder folder = new MatterportFolder(files, findings);
        List<String> graphs = files.names(SIGN);
        List<String> scans = graphs.stream()
                .map(graph -> graph.substring(0, graph.length() - GRAPH_SUFFIX.length()))
                .toList();
        int extracted = 0;
        for (String scan : scans) {
            extracted += files.extractedFor(scan).isPresent() ? 1 : 0;
        }
        // Features of two networks must not meet in one data set.
        folder.table = extracted > 0 ? null : new FeatureTable(folder.featuresFile());
        for (String scan : scans) {
            Path graph = files.get(scan + GRAPH_SUFFIX);
            try {
                folder.addScan(scan, Connectivity.read(graph));
            } catch (IllegalArgumentException e) {
                throw new BadFileException(graph, String.valueOf(e.getMessage()), e);
            }
        }
        findings.leaveOut(ALL, folder.categories.unmapped(), "object name", "that " + MAPPING + " lacks");
        if (!folder.hasBoxes) {
            throw new BadFileException(
                    files.root(), "has no objects; expected REVERIE's boxes, as BBox/SCAN_VIEWPOINT.json");
        }
    }

    private Path featuresFile() throws IOException {
        List<Path> tables = new ArrayList<>();
        for (String name : files.names(TABLE)) {
            for (Path file : files.all(name)) {
                if (Files.isRegularFile(file) && (name.equals(USUAL_FEATURES) || FeatureTable.recognises(file))) {
                    tables.add(file);
                }
            }
        }
        if (tables.isEmpty()) {
            throw new BadFileException(
                    files.root(),
                    "has no features; expected a table such as img_features/" + USUAL_FEATURES + ", or SCAN/"
                            + ExtractedFrames.FILE_NAME + " from metanav extract");
        }
        List<Path> usual = files.all(USUAL_FEATURES);
        if (tables.size() > 1 && usual.size() != 1) {
            throw files.twice(tables.get(0), tables.get(1));
        }
        Path chosen = tables.size() == 1 ? tables.get(0) : usual.get(0);
        tables.remove(chosen);
        findings.leaveOut(
                ALL, tables.stream().map(Inventory::nameOf).toList(), "table", "of features besides " + USUAL_FEATURES);
        return chosen;
    }

    private static Map<String, Map<String, RoomType>> roomTypes(Path file) throws IOException {
        Map<String, Map<String, RoomType>> scans = new HashMap<>();
        int[] entries = {0};
        JsonFile.read(
                file,
                json -> json.fields(scan -> json.fields(viewpoint -> {
                    if (++entries[0] > FeatureTable.MAX_ROWS) {
                        throw new IllegalArgumentException(
                                "it names more than " + FeatureTable.MAX_ROWS + " viewpoints");
                    }
                    Map<String, RoomType> types = scans.computeIfAbsent(scan, key -> new HashMap<>());
                    RoomType type = TYPES.get(json.integer());
                    if (type != null) {
                        types.put(viewpoint, type);
                    }
                })));
        return scans;
    }

    private void addScan(String scan, List<Connectivity.Node> nodes) throws IOException {
        ScanGraph included =
                new ScanGraph(nodes, IntStream.range(0, nodes.size()).toArray()).where(Connectivity.Node::included);
        findings.leaveOut(scan, nodes.size() - included.size(), "viewpoint", "that the graph excludes");
        ScanObjects objects = objects(scan, included);
        Path extracted = files.extractedFor(scan).orElse(null);
        StoredFrames stored = extracted == null ? null : StoredFrames.open(extracted);
        if (stored != null) {
            findings.featuresFrom(stored.file(), stored.models());
        }
        Set<String> images = stored == null ? Set.of() : new HashSet<>(stored.names());
        FeatureTable rows = table;
        ScanGraph recorded = included.where(
                node -> rows != null ? rows.has(scan, node.id()) : images.containsAll(images(List.of(node.id()))));
        findings.leaveOut(
                scan,
                included.size() - recorded.size(),
                "viewpoint",
                rows != null
                        ? "without features"
                        : "without the images VIEWPOINT_12 to VIEWPOINT_23 in " + scan + "/"
                                + ExtractedFrames.FILE_NAME);
        for (Part part : parts(scan, recorded)) {
            ScanGraph.Walkable walkable = part.graph.walkable();
            List<String> ids = walkable.graph().ids();
            SortedMap<String, Sightings> targets = objects.sightings(ids);
            if (ids.size() < 2 || targets.isEmpty()) {
                findings.leaveOut(
                        part.name, "the scene, since it has " + (ids.size() < 2 ? "one viewpoint" : "no target"));
                continue;
            }
            findings.leaveOut(part.name, walkable.lostEdges(), "edge", "for which no heading is left");
            findings.leaveOut(
                    part.name, part.graph.size() - ids.size(), "viewpoint", "that steps forward cannot reach or leave");
            List<String> frames = stored == null ? List.of() : images(ids);
            LazyFrames.Features features =
                    stored == null ? Objects.requireNonNull(rows).levelViews(scan, ids) : stored.features(frames);
            LazyFrames.Maps maps = stored == null || stored.classes().isEmpty()
                    ? objects.maps(ids)
                    : stored.maps(frames, targets.keySet());
            findings.scenes.add(new RecordedScene(
                    part.name,
                    part.type,
                    Scene.UNNUMBERED,
                    walkable.viewpoints(),
                    targets,
                    new LazyFrames(features, maps)));
        }
    }

    private ScanObjects objects(String scan, ScanGraph graph) throws IOException {
        ScanObjects objects = new ScanObjects(categories);
        int missing = 0;
        for (String viewpoint : graph.ids()) {
            Path file = files.find(scan + "_" + viewpoint + ".json").orElse(null);
            if (file == null) {
                missing++;
            } else {
                objects.add(viewpoint, file);
                hasBoxes = true;
            }
        }
        findings.leaveOut(scan, missing, "file", "of boxes missing, so that no object is seen from there");
        return objects;
    }

    private record Part(String name, RoomType type, ScanGraph graph) {}

    /** The scan's rooms, or without room types its largest connected part. */
    private List<Part> parts(String scan, ScanGraph graph) {
        if (roomTypes == null) {
            Optional<ScanGraph> largest = graph.parts().stream().max(Comparator.comparingInt(ScanGraph::size));
            findings.leaveOut(
                    scan, graph.size() - largest.map(ScanGraph::size).orElse(0), "viewpoint", "cut off from the rest");
            return largest.map(whole -> new Part(scan, RoomType.BUILDING, whole)).stream()
                    .toList();
        }
        Map<String, RoomType> types = roomTypes.get(scan);
        if (types == null) {
            findings.leaveOut(scan, "the scan, since " + ROOM_TYPES + " does not name it");
            return List.of();
        }
        findings.leaveOut(
                scan,
                graph.where(node -> !types.containsKey(node.id())).size(),
                "viewpoint",
                "outside kitchens, living rooms, bedrooms and bathrooms");
        List<Part> parts = new ArrayList<>();
        for (RoomType type : RoomType.ofRooms()) {
            int number = 0;
            for (ScanGraph room :
                    graph.where(node -> types.get(node.id()) == type).parts()) {
                number++;
                parts.add(new Part(scan + "/" + type.label() + "-" + number, type, room));
            }
        }
        return parts;
    }

    /** The names of the level views, 12 to 23, in the order of the frames. */
    private static List<String> images(List<String> viewpoints) {
        return viewpoints.stream()
                .flatMap(id ->
                        IntStream.range(Forward.HEADINGS, 2 * Forward.HEADINGS).mapToObj(view -> id + "_" + view))
                .toList();
    }
}
