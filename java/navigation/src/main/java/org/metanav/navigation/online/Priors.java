package org.metanav.navigation.online;

import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.metanav.kernels.Device;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** What a network knows of its training rooms before it trains. Training never changes it, and a run stores it. */
public final class Priors {
    public static final Priors NONE = new Priors(Map.of());

    private static final String PREFIX = "prior.";

    private final Map<String, HostTensor> tensors;

    private Priors(Map<String, HostTensor> tensors) {
        this.tensors = Collections.unmodifiableMap(new TreeMap<>(tensors));
    }

    /** Those that a method needs, from every frame of some tasks' rooms. They are the same on any device. */
    public static Priors of(Settings.Method method, List<Task> tasks, ClassList classes, WordVectors words) {
        int types = classes.types().size();
        if (method == Settings.Method.GCN) {
            long[][] together = new long[types][types];
            survey(tasks, classes, (room, views) -> Arrays.stream(views).forEach(view -> countPairs(view, together)));
            WordVectors hashed = WordVectors.hashed(classes.types(), words.size());
            Stream<float[]> vectors =
                    classes.types().stream().map(type -> Agent.scaled((words.has(type) ? words : hashed).vector(type)));
            return new Priors(Map.of(
                    PREFIX + GraphBranch.ADJACENCY,
                    HostTensor.of(GraphBranch.normalised(together), types, types),
                    PREFIX + GraphBranch.WORDS,
                    stack(vectors, types, words.size())));
        }
        if (method.withoutLog() == Settings.Method.HOZ) {
            Map<RoomType, Zoning> byType = new EnumMap<>(RoomType.class);
            survey(
                    tasks,
                    classes,
                    (room, views) -> byType.computeIfAbsent(room.room().type(), type -> new Zoning(types))
                            .add(room, views));
            Stream<float[]> nodes = byType.values().stream().flatMap(zoning -> Arrays.stream(zoning.nodes()));
            Stream<float[]> edges = byType.values().stream().flatMap(zoning -> Arrays.stream(zoning.edges()));
            return new Priors(Map.of(
                    PREFIX + ZoneGraph.NODES,
                    stack(nodes, byType.size(), ZoneGraph.ZONES, types),
                    PREFIX + ZoneGraph.EDGES,
                    stack(edges, byType.size(), ZoneGraph.ZONES, ZoneGraph.ZONES)));
        }
        return NONE;
    }

    private static void countPairs(int[] view, long[][] together) {
        for (int first : view) {
            for (int second : view) {
                together[first][second]++;
            }
        }
    }

    /** Shows each room once, with the types of object in each of its frames. */
    private static void survey(List<Task> tasks, ClassList classes, BiConsumer<RoomGraph, int[][]> reader) {
        try (Device device = Device.cpu(1)) {
            Set<RoomGraph> done = new HashSet<>();
            for (Task task : tasks) {
                if (done.add(task.graph())) {
                    int features = task.room() instanceof RecordedScene scene
                            ? scene.frames().features()
                            : 1;
                    try (World world = new World(device, List.of(task), classes, features)) {
                        byte[] maps = world.frames().classMaps().toBytes();
                        int[][] views = new int[task.graph().frames()][];
                        Arrays.setAll(
                                views, frame -> Detection.typesOf(Detection.in(maps, frame * NetworkSize.MAP_CELLS)));
                        reader.accept(task.graph(), views);
                    }
                }
            }
        }
    }

    private static HostTensor stack(Stream<float[]> rows, long... shape) {
        FloatBuffer all =
                FloatBuffer.allocate(Math.toIntExact(Arrays.stream(shape).reduce(1, Math::multiplyExact)));
        rows.forEachOrdered(all::put);
        return HostTensor.of(all.array(), shape);
    }

    /** Those among a file's tensors. */
    public static Priors in(SafetensorsFile file) throws IOException {
        Map<String, HostTensor> tensors = new HashMap<>();
        for (String name : file.names()) {
            if (name.startsWith(PREFIX)) {
                tensors.put(name, HostTensor.of(file.floats(name), file.shape(name)));
            }
        }
        return new Priors(tensors);
    }

    /** The tensors, by the names under which they are stored. */
    public Map<String, HostTensor> export() {
        return tensors;
    }

    /** A tensor's first dimension, or 1 if that is missing or empty. */
    int length(String name) {
        long[] shape = tensor(name).shape();
        return shape.length == 0 ? 1 : (int) Math.max(1, shape[0]);
    }

    float[] get(String name, long... shape) {
        HostTensor tensor = tensor(name);
        if (!Arrays.equals(tensor.shape(), shape)) {
            throw new IllegalArgumentException(PREFIX + name + " has shape " + Arrays.toString(tensor.shape())
                    + ", but the network needs " + Arrays.toString(shape));
        }
        float[] values = tensor.floats();
        for (float value : values) {
            if (!Float.isFinite(value)) {
                throw new IllegalArgumentException(PREFIX + name + " holds " + value);
            }
        }
        return values;
    }

    private HostTensor tensor(String name) {
        HostTensor tensor = tensors.get(PREFIX + name);
        if (tensor == null) {
            throw new IllegalArgumentException(
                    "the network needs the tensor " + PREFIX + name + ", which is made from its training rooms");
        }
        return tensor;
    }
}
