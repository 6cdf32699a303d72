package org.metanav.navigation.source;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RecordedScene.Sightings;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.room.Viewpoints;

/** One scene's tensors in a {@link ScenePack}, whose names start with a prefix. */
record PackedScene(SafetensorsFile file, String prefix, ScenePack.Entry entry) {
    private static final int BOX = 6;
    private static final int IN_VIEW = 1;
    private static final int NEAREST = 2;

    static Map<String, HostTensor> tensorsOf(Scene scene) {
        return scene instanceof Room room ? tensorsOf(room) : tensorsOf((RecordedScene) scene);
    }

    private static Map<String, HostTensor> tensorsOf(Room room) {
        int[] cells = room.cells().stream()
                .flatMapToInt(cell -> IntStream.of(cell.x(), cell.z()))
                .toArray();
        double[] boxes = Stream.concat(
                        Stream.of(room.floor()), room.objects().stream().map(Furnishing::box))
                .flatMapToDouble(
                        box -> DoubleStream.of(box.minX(), box.minY(), box.minZ(), box.maxX(), box.maxY(), box.maxZ()))
                .toArray();
        return Map.of(
                "cells",
                HostTensor.of(cells, room.viewpoints(), 2),
                "boxes",
                HostTensor.of(boxes, boxes.length / BOX, BOX));
    }

    private static Map<String, HostTensor> tensorsOf(RecordedScene scene) {
        Viewpoints graph = scene.graph();
        long[] features = {
            graph.count(), graph.tilts(), graph.headings(), scene.frames().features()
        };
        long[] maps = {graph.frames(), MAP_CELLS};
        long[] seen = {scene.objects().size(), graph.frames()};
        return Map.of(
                "places", HostTensor.of(graph.places(), graph.count(), 2),
                "ahead", HostTensor.of(graph.ahead(), graph.count(), graph.headings()),
                "sightings", HostTensor.later(HostTensor.Dtype.U8, seen, () -> HostTensor.of(flagsOf(scene), seen)),
                "features",
                        HostTensor.later(
                                HostTensor.Dtype.F32, features, () -> HostTensor.of(scene.features(), features)),
                "class_maps",
                        HostTensor.later(HostTensor.Dtype.U8, maps, () -> HostTensor.of(scene.classMaps(), maps)));
    }

    private static byte[] flagsOf(RecordedScene scene) {
        int frames = scene.graph().frames();
        byte[] flags = new byte[Math.multiplyExact(scene.objects().size(), frames)];
        int at = 0;
        for (Sightings seen : scene.objects().values()) {
            for (int frame = 0; frame < frames; frame++) {
                flags[at++] = (byte) ((seen.inView().get(frame) ? IN_VIEW : 0)
                        | (seen.nearest().get(frame) ? NEAREST : 0));
            }
        }
        return flags;
    }

    Scene scene() throws IOException {
        if (entry.objects().size() > Room.MAX_OBJECTS) {
            throw new IllegalArgumentException(entry.name() + " has more than " + Room.MAX_OBJECTS + " objects");
        }
        return file.has(prefix + "cells") ? room() : recorded();
    }

    private Room room() throws IOException {
        int[] cells = file.ints(shaped("cells", viewpointsIn("cells"), 2));
        double[] boxes = file.doubles(shaped("boxes", entry.objects().size() + 1, BOX));
        IntFunction<Box> boxAt =
                at -> new Box(boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3], boxes[at + 4], boxes[at + 5]);
        return new Room(
                entry.name(),
                entry.type(),
                entry.number(),
                IntStream.range(0, cells.length / 2)
                        .mapToObj(i -> new Cell(cells[2 * i], cells[2 * i + 1]))
                        .toList(),
                boxAt.apply(0),
                IntStream.range(0, entry.objects().size())
                        .mapToObj(i -> new Furnishing(entry.objects().get(i), boxAt.apply(BOX * (i + 1))))
                        .toList());
    }

    private RecordedScene recorded() throws IOException {
        int count = viewpointsIn("places");
        long[] shape = file.shape(prefix + "features");
        if (shape.length != 4
                || shape[0] != count
                || shape[1] > 2
                || shape[2] > 12
                || shape[3] > NetworkSize.MAX_WIDTH) {
            throw new IllegalArgumentException("the features of " + entry.name() + " have the shape "
                    + Arrays.toString(shape) + ", not [viewpoints, tilts, headings, features]");
        }
        Viewpoints graph = new Viewpoints(
                (int) shape[2],
                (int) shape[1],
                file.doubles(shaped("places", count, 2)),
                file.ints(shaped("ahead", count, (int) shape[2])));
        int frames = graph.frames();
        byte[] flags = file.bytes(shaped("sightings", entry.objects().size(), frames));
        SortedMap<String, Sightings> objects = new TreeMap<>();
        int at = 0;
        for (String object : entry.objects()) {
            Sightings seen = new Sightings(new BitSet(), new BitSet());
            for (int frame = 0; frame < frames; frame++, at++) {
                if (flags[at] != 0) {
                    seen.inView().set(frame, (flags[at] & IN_VIEW) != 0);
                    seen.nearest().set(frame, (flags[at] & NEAREST) != 0);
                }
            }
            objects.put(object, seen);
        }
        Stored stored = new Stored(
                file,
                prefix + "features",
                shaped("class_maps", frames, MAP_CELLS),
                (int) shape[3],
                List.copyOf(entry.classes()));
        return new RecordedScene(entry.name(), entry.type(), entry.number(), graph, objects, stored);
    }

    private int viewpointsIn(String name) throws BadFileException {
        long[] shape = file.shape(prefix + name);
        if (shape.length != 2 || shape[0] > Room.MAX_CELLS) {
            throw new BadFileException(
                    file.path(),
                    "tensor '" + prefix + name + "' must have at most " + Room.MAX_CELLS + " rows of x and z");
        }
        return (int) shape[0];
    }

    /** The whole name of a tensor, which must have this shape. */
    String shaped(String name, int rows, int cols) throws BadFileException {
        long[] shape = file.shape(prefix + name);
        if (!Arrays.equals(shape, new long[] {rows, cols})) {
            throw new BadFileException(
                    file.path(),
                    "tensor '" + prefix + name + "' has the shape " + Arrays.toString(shape) + ", not "
                            + List.of(rows, cols));
        }
        return prefix + name;
    }

    private record Stored(
            SafetensorsFile file, String featureTensor, String mapTensor, int features, List<String> classes)
            implements RecordedScene.Frames {
        @Override
        public float[] readFeatures() throws IOException {
            return file.floats(featureTensor);
        }

        @Override
        public byte[] readClassMaps() throws IOException {
            return file.bytes(mapTensor);
        }
    }
}
