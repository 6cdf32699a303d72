package org.metanav.navigation.room;

import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A scene whose frames were recorded, and are read when they are needed. Frames are numbered
 * {@code (viewpoint * tilts + tilt) * headings + heading}. Headings run clockwise from +z, and tilts upwards.
 *
 * @param objects for each type of object, the frames at which an agent has found one
 */
public record RecordedScene(
        String name, RoomType type, int number, Viewpoints graph, SortedMap<String, Sightings> objects, Frames frames)
        implements Scene {
    /** The most numbers in one scene's features: 1 GiB. */
    public static final int MAX_FLOATS = 1 << 28;

    /** A class map's codes are bytes, of which 0 shows nothing. */
    public static final int MAX_CLASSES = 255;

    private static final int MAP_CELLS = 100;

    /** The frames that show an object from near enough, and those of them at the viewpoint nearest to an instance. */
    public record Sightings(BitSet inView, BitSet nearest) {}

    /** What each frame shows. Threads may read at once, and each call reads afresh. */
    public interface Frames {
        /** The length of a frame's features. */
        int features();

        /** The names of the class maps' codes, from 1 on. */
        List<String> classes();

        /** [frames, features]. */
        float[] readFeatures() throws IOException;

        /** [frames, 100], row by row. */
        byte[] readClassMaps() throws IOException;
    }

    public RecordedScene {
        Room.requireName(name, number);
        objects = Collections.unmodifiableSortedMap(new TreeMap<>(objects));
        if (frames.features() < 1 || (long) graph.frames() * frames.features() > MAX_FLOATS) {
            throw new IllegalArgumentException(name + " has " + graph.frames() + " frames of " + frames.features()
                    + " features, and a scene holds 1 to " + MAX_FLOATS + " numbers");
        }
        if (frames.classes().size() > MAX_CLASSES || objects.size() > Room.MAX_OBJECTS) {
            throw new IllegalArgumentException(
                    name + " has " + frames.classes().size() + " classes and " + objects.size()
                            + " types of object, and the limits are " + MAX_CLASSES + " and " + Room.MAX_OBJECTS);
        }
        objects.forEach((object, seen) -> {
            if (object.isBlank() || Math.max(seen.inView.length(), seen.nearest.length()) > graph.frames()) {
                throw new IllegalArgumentException(
                        "'" + object + "' in " + name + " has no name, or is seen from a frame that isn't there");
            }
        });
    }

    /** Reads the features, and checks them. */
    public float[] features() throws IOException {
        float[] values = frames.readFeatures();
        int width = frames.features();
        requireLength(values.length, width);
        for (int i = 0; i < values.length; i++) {
            if (!Float.isFinite(values[i])) {
                throw new IllegalArgumentException(
                        "feature " + i % width + " of frame " + i / width + " in " + name + " is " + values[i]);
            }
        }
        return values;
    }

    /** Reads the class maps, and checks them. */
    public byte[] classMaps() throws IOException {
        byte[] codes = frames.readClassMaps();
        requireLength(codes.length, MAP_CELLS);
        int classes = frames.classes().size();
        for (byte code : codes) {
            if (Byte.toUnsignedInt(code) > classes) {
                throw new IllegalArgumentException(
                        "a class map of " + name + " shows class " + Byte.toUnsignedInt(code) + " of " + classes);
            }
        }
        return codes;
    }

    private void requireLength(int length, int perFrame) {
        if (length != (long) graph.frames() * perFrame) {
            throw new IllegalArgumentException(
                    name + " gave " + length + " values for " + graph.frames() + " frames of " + perFrame);
        }
    }

    @Override
    public int viewpoints() {
        return graph.count();
    }

    @Override
    public double x(int viewpoint) {
        return graph.places()[2 * viewpoint];
    }

    @Override
    public double z(int viewpoint) {
        return graph.places()[2 * viewpoint + 1];
    }

    @Override
    public List<String> objectTypes() {
        return List.copyOf(objects.keySet());
    }

    @Override
    public boolean holds(String objectType) {
        return objects.containsKey(objectType);
    }

    @Override
    public List<String> classes() {
        return Stream.concat(objects.keySet().stream(), frames.classes().stream())
                .distinct()
                .sorted()
                .toList();
    }
}
