package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.policy.NetworkSize;

/**
 * The features and class maps of one folder's images, as {@code metanav extract} stores them. Opening reads the header
 * alone. Several threads may read at once.
 */
public final class ExtractedFrames implements AutoCloseable {
    public static final String FILE_NAME = "frames.safetensors";

    /** A cell is one byte, and 0 is nothing. */
    public static final int MAX_CLASSES = 255;

    private static final String FORMAT = "metanav-frames";
    private static final String VERSION = "1";
    private static final String FEATURES = "features";
    private static final String CLASS_MAPS = "class_maps";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final SafetensorsFile file;
    private final List<String> names;
    private final List<String> classes;
    private final int featureCount;
    private final Map<String, Integer> rows = new HashMap<>();
    private byte @Nullable [] classMaps;

    private ExtractedFrames(SafetensorsFile file) throws IOException {
        this.file = file;
        if (!FORMAT.equals(file.metadata().get("format"))) {
            throw bad("was not written by metanav extract: its metadata lacks format = " + FORMAT);
        }
        String version = String.valueOf(file.metadata().get("format_version"));
        if (!version.equals(VERSION)) {
            throw bad("has format version " + quote(version) + ", and this metanav reads version " + VERSION);
        }
        names = list("frames");
        classes = list("classes");
        if (classes.size() > MAX_CLASSES) {
            throw bad("has " + classes.size() + " classes, and the limit is " + MAX_CLASSES);
        }
        for (String name : names) {
            if (rows.putIfAbsent(name, rows.size()) != null) {
                throw bad("names the frame " + quote(name) + " twice");
            }
        }
        long[] shape = file.shape(FEATURES);
        if (shape.length != 2 || shape[0] != names.size() || shape[1] < 1 || shape[1] > Integer.MAX_VALUE) {
            throw bad("names " + names.size() + " frames, but its features have the shape " + Arrays.toString(shape));
        }
        featureCount = (int) shape[1];
        if (!Arrays.equals(file.shape(CLASS_MAPS), new long[] {names.size(), NetworkSize.MAP_CELLS})) {
            throw bad("its class maps must have the shape [" + names.size() + ", " + NetworkSize.MAP_CELLS + "], not "
                    + Arrays.toString(file.shape(CLASS_MAPS)));
        }
    }

    /** Opens a file, and checks its header. */
    public static ExtractedFrames open(Path path) throws IOException {
        SafetensorsFile file = Safetensors.open(path);
        try {
            return new ExtractedFrames(file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /**
     * Writes a file atomically.
     *
     * @param features a row for each name
     * @param classMaps 100 cells for each name, row by row: 0 is nothing, and k the k-th class, counted from 1
     * @param origin what made the frames, so that a later extraction can tell whether it would make the same
     */
    public static void write(
            Path path, List<String> names, List<String> classes, float[] features, byte[] classMaps, String origin)
            throws IOException {
        if (names.isEmpty() || Set.copyOf(names).size() != names.size()) {
            throw new IllegalArgumentException("there must be frames, each with a name of its own");
        }
        if (features.length == 0 || classes.size() > MAX_CLASSES || highest(classMaps) > classes.size()) {
            throw new IllegalArgumentException("there must be features, at most " + MAX_CLASSES
                    + " classes, and a name for each class in the maps");
        }
        Safetensors.write(
                path,
                Map.of(
                        FEATURES, HostTensor.of(features, names.size(), features.length / names.size()),
                        CLASS_MAPS, HostTensor.of(classMaps, names.size(), NetworkSize.MAP_CELLS)),
                Map.of(
                        "format", FORMAT,
                        "format_version", VERSION,
                        "frames", JSON.writeValueAsString(names),
                        "classes", JSON.writeValueAsString(classes),
                        "origin", origin));
    }

    public Path path() {
        return file.path();
    }

    /** The images' file names without their extensions, in the order of the rows. */
    public List<String> names() {
        return names;
    }

    /** The row of a frame, or -1 if there is none of that name. */
    public int rowOf(String name) {
        return rows.getOrDefault(name, -1);
    }

    /** The names of classes 1, 2 and so on. Without a segmenter there are none, and every cell is 0. */
    public List<String> classes() {
        return classes;
    }

    public int featureCount() {
        return featureCount;
    }

    /** What made the frames. */
    public String origin() {
        return file.metadata().getOrDefault("origin", "");
    }

    /** Reads one frame's features, which are finite. */
    public float[] features(int row) throws IOException {
        Objects.checkIndex(row, names.size());
        float[] values = new float[featureCount];
        file.readFloats(FEATURES, (long) row * featureCount, values, featureCount);
        for (float value : values) {
            if (!Float.isFinite(value)) {
                throw bad("the features of " + quote(names.get(row)) + " hold " + value);
            }
        }
        return values;
    }

    /** One frame's 100 unsigned cells, row by row. The first call reads all of the maps. */
    public synchronized byte[] classMap(int row) throws IOException {
        int first = Objects.checkIndex(row, names.size()) * NetworkSize.MAP_CELLS;
        if (classMaps == null) {
            byte[] all = file.bytes(CLASS_MAPS);
            if (highest(all) > classes.size()) {
                throw bad("its maps hold class " + highest(all) + ", but it names " + classes.size() + " classes");
            }
            classMaps = all;
        }
        return Arrays.copyOfRange(classMaps, first, first + NetworkSize.MAP_CELLS);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static int highest(byte[] cells) {
        int highest = 0;
        for (byte cell : cells) {
            highest = Math.max(highest, Byte.toUnsignedInt(cell));
        }
        return highest;
    }

    private List<String> list(String key) throws BadFileException {
        String problem = "its metadata must give " + key + " as a JSON list of names";
        try {
            String[] values = JSON.readValue(file.metadata().getOrDefault(key, "null"), String[].class);
            if (values == null || Arrays.asList(values).contains(null)) {
                throw bad(problem);
            }
            return List.of(values);
        } catch (JsonProcessingException e) {
            throw new BadFileException(file.path(), problem, e);
        }
    }

    private BadFileException bad(String problem) {
        return new BadFileException(file.path(), problem);
    }
}
