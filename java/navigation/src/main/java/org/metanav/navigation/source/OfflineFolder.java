package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.IthorFolder;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RecordedScene.Sightings;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Viewpoints;

/** Reads the offline iTHOR scenes of SAVN, HOZ and DAT: a folder for each, with frames recorded at every state. */
final class OfflineFolder {
    static final Pattern SCENE = Pattern.compile("FloorPlan(0|[1-9]\\d{0,8})(_physics)?");
    static final String GRAPH = "graph.json";
    static final String VISIBLE = "visible_object_map.json";
    static final String VISIBLE_FARTHER = "visible_object_map_1.5.json";
    static final String FEATURES = "resnet18_featuremap.hdf5";
    static final String DETECTIONS = "det_feature_22_cates.hdf5";

    private static final int MAX_TYPES = 1000;

    private final Path folder;
    private final String name;
    private final Findings findings;
    private final StateGraph graph;
    private final List<Cell> cells;

    private OfflineFolder(Path folder, String name, Findings findings) throws IOException {
        this.folder = folder;
        this.name = name;
        this.findings = findings;
        graph = new StateGraph(folder.resolve(GRAPH));
        cells = new ArrayList<>(graph.cells());
        findings.leaveOut(
                name, graph.otherMoves(), "edge", "of " + GRAPH + " other than a turn, a look or a step forward");
    }

    static void read(Inventory files, Findings findings) throws IOException {
        SortedMap<Integer, String> plans = new TreeMap<>();
        Set<Path> graphs = new HashSet<>();
        for (String folderName : files.names(SCENE)) {
            for (Path folder : files.all(folderName)) {
                String earlier = plans.put(Integer.parseInt(folderName.replaceAll("\\D", "")), folderName);
                if (earlier != null) {
                    throw files.twice(files.all(earlier).get(0), folder);
                }
                graphs.add(folder.resolve(GRAPH));
            }
        }
        List<String> others = files.all(GRAPH).stream()
                .filter(graph -> !graphs.contains(graph))
                .map(graph -> files.root().relativize(graph).toString())
                .toList();
        findings.leaveOut("all scenes", others, "graph", "outside a folder named FloorPlanN");
        for (Map.Entry<Integer, String> entry : plans.entrySet()) {
            int plan = entry.getKey();
            RoomType type = IthorFolder.type(files.root(), plan);
            Path folder = files.all(entry.getValue()).get(0);
            try {
                new OfflineFolder(folder, "FloorPlan" + plan, findings)
                        .add(
                                type,
                                plan % 100,
                                files.extractedFor(entry.getValue()).orElse(null));
            } catch (IllegalArgumentException e) {
                throw new BadFileException(folder, String.valueOf(e.getMessage()), e);
            }
        }
    }

    private void add(RoomType type, int number, @Nullable Path extracted) throws IOException {
        StoredFrames stored = extracted == null ? null : StoredFrames.open(extracted);
        Map<StateKey, String> images =
                stored == null ? Map.of() : keepRecorded(stored.file(), StateKey.index(stored.names()));
        if (stored == null && !Files.exists(folder.resolve(FEATURES))) {
            throw new BadFileException(
                    folder,
                    "has no features; expected " + FEATURES + ", or " + ExtractedFrames.FILE_NAME
                            + " from metanav extract");
        }
        findings.featuresFrom(
                stored == null ? folder.resolve(FEATURES) : stored.file(), stored == null ? FEATURES : stored.models());
        boolean segmented = stored != null && !stored.classes().isEmpty();
        StateDatasets detections = !segmented && Files.exists(folder.resolve(DETECTIONS)) ? datasets(DETECTIONS) : null;
        LazyFrames.Features features;
        if (stored == null) {
            StateDatasets featureMaps = datasets(FEATURES);
            features = featureMaps.features(inOrder(featureMaps.names()));
        } else {
            features = stored.features(inOrder(images));
        }
        Viewpoints viewpoints = graph.viewpoints(cells);
        SortedMap<String, Sightings> objects = sightings(viewpoints);
        LazyFrames.Maps maps = LazyFrames.Maps.empty(viewpoints.frames());
        if (stored != null && segmented) {
            maps = stored.maps(inOrder(images), objects.keySet());
        } else if (detections != null) {
            maps = detections.detections(inOrder(detections.names()));
        } else {
            findings.leaveOut(name, "its class maps, which are empty without " + DETECTIONS);
        }
        if (objects.isEmpty()) {
            findings.leaveOut(name, "the scene, since no state sees an object");
        } else {
            findings.scenes.add(
                    new RecordedScene(name, type, number, viewpoints, objects, new LazyFrames(features, maps)));
        }
    }

    private StateDatasets datasets(String fileName) throws IOException {
        StateDatasets datasets = StateDatasets.open(folder.resolve(fileName));
        keepRecorded(folder.resolve(fileName), datasets.names());
        return datasets;
    }

    /** Drops the places at which a file lacks a frame. */
    private Map<StateKey, String> keepRecorded(Path file, Map<StateKey, String> recorded) throws BadFileException {
        List<StateKey> missing = cells.stream()
                .flatMap(cell -> StateKey.at(cell)
                        .filter(state -> !recorded.containsKey(state))
                        .limit(1))
                .toList();
        if (missing.size() == cells.size()) {
            throw new BadFileException(
                    file, "has all 16 frames of no place in " + GRAPH + "; for one, it lacks " + missing.get(0));
        }
        cells.removeAll(missing.stream().map(StateKey::cell).collect(Collectors.toSet()));
        findings.leaveOut(
                name,
                missing.stream().map(StateKey::toString).toList(),
                "place",
                "with a frame missing from " + file.getFileName());
        return recorded;
    }

    private List<String> inOrder(Map<StateKey, String> recorded) {
        return cells.stream().flatMap(StateKey::at).map(recorded::get).toList();
    }

    private SortedMap<String, Sightings> sightings(Viewpoints viewpoints) throws IOException {
        SortedMap<String, Sightings> objects = new TreeMap<>();
        Set<String> unseen = new TreeSet<>();
        JsonFile.read(
                visibleFile(),
                json -> json.fields(id -> {
                    String type = id.split("\\|", 2)[0];
                    BitSet frames = new BitSet();
                    json.elements(StateGraph.MAX_STATES, index -> {
                        StateKey state = graph.key(json.text());
                        int viewpoint = Collections.binarySearch(cells, state.cell());
                        if (viewpoint >= 0) {
                            frames.set(viewpoints.frame(viewpoint, state.tilt(), state.heading()));
                        }
                    });
                    if (objects.size() + unseen.size() > MAX_TYPES
                            || type.isBlank()
                            || type.length() > StateKey.MAX_LENGTH) {
                        throw new IllegalArgumentException(
                                "an object's id must start with its type, of which a scene has at most " + MAX_TYPES);
                    }
                    if (frames.isEmpty()) {
                        unseen.add(type);
                    } else if (!TypeNames.isBackground(type)) {
                        Sightings seen =
                                objects.computeIfAbsent(type, key -> new Sightings(new BitSet(), new BitSet()));
                        seen.inView().or(frames);
                        seen.nearest().or(frames);
                    }
                }));
        unseen.removeAll(objects.keySet());
        findings.leaveOut(name, unseen, "object type", "that no state sees");
        return objects;
    }

    private Path visibleFile() throws BadFileException {
        List<Path> files = Stream.of(VISIBLE_FARTHER, VISIBLE)
                .map(folder::resolve)
                .filter(Files::exists)
                .toList();
        if (files.isEmpty()) {
            throw new BadFileException(
                    folder, "does not say where objects are seen; expected " + VISIBLE + " or " + VISIBLE_FARTHER);
        }
        if (files.size() > 1) {
            findings.leaveOut(name, VISIBLE + ", since " + VISIBLE_FARTHER + " is there too");
        }
        return files.get(0);
    }
}
