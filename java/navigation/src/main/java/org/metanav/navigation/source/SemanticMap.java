package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;
import static org.metanav.navigation.io.JsonFile.required;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;
import org.metanav.navigation.io.NpyFile;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;

/**
 * A floor's top-down map: an NPY array (channels, rows, columns), and a JSON file with its origin and classes. Rows run
 * along Habitat's x and columns along its z. Habitat is right-handed and metanav is not, so our z is its -z.
 */
final class SemanticMap {
    static final int PIXELS_PER_METRE = 20;
    static final int MAX_SIDE = 4000;
    static final int MAX_VALUES = 1 << 28;

    final int rows;
    final int columns;

    /** The names of channels 1 and on. */
    final List<String> classes = new ArrayList<>();

    private final BitSet[] channels;
    private double @Nullable [] origin;
    private final double originX;
    private final double originZ;

    SemanticMap(Path array, Path description) throws IOException {
        JsonFile.read(description, json -> {
            json.fields(field -> {
                switch (field) {
                    case "origin" -> origin = json.numbers(2);
                    case "classes" ->
                        json.elements(RecordedScene.MAX_CLASSES, index -> classes.add(TypeNames.of(json.text())));
                    default -> {}
                }
            });
            if (Arrays.stream(required(origin, "origin"))
                    .anyMatch(centimetres -> Math.abs(centimetres) > 70 * Room.MAX_COORDINATE)) {
                throw new IllegalArgumentException("its origin is in centimetres, and must lie within 700 m");
            }
        });
        originX = required(origin, "origin")[1] / 100;
        originZ = required(origin, "origin")[0] / 100;
        NpyFile npy = NpyFile.open(array);
        int[] shape = npy.shape();
        if (shape.length != 3
                || Arrays.stream(shape).anyMatch(length -> length < 1 || length > MAX_SIDE)
                || (long) shape[0] * shape[1] * shape[2] > MAX_VALUES) {
            throw new BadFileException(
                    array,
                    "has shape " + quote(npy.shapeText())
                            + ", but must be (channels, rows, columns), with sides of at most " + MAX_SIDE
                            + " and at most " + MAX_VALUES + " values");
        }
        if (shape[0] != classes.size() + 1) {
            throw new BadFileException(
                    description,
                    "its 'classes' has " + classes.size() + " names, but the map has " + (shape[0] - 1)
                            + " channels after the floor");
        }
        rows = shape[1];
        columns = shape[2];
        channels = Stream.generate(BitSet::new).limit(shape[0]).toArray(BitSet[]::new);
        npy.forEachNonZero(shape[0] * rows * columns, (index, value) -> {
            if (value > 0 && npy.byColumn()) {
                int place = index / channels.length;
                channels[index % channels.length].set(place % rows * columns + place / rows);
            } else if (value > 0) {
                channels[index / (rows * columns)].set(index % (rows * columns));
            }
        });
    }

    /** The pixels that are set, as {@code row * columns + column}. Channel 0 is the free floor. */
    BitSet channel(int channel) {
        return channels[channel];
    }

    /** Our x at the start of a row. */
    double x(double row) {
        return originX + row / PIXELS_PER_METRE;
    }

    /** Our z at the start of a column. It falls as the column grows. */
    double z(double column) {
        return -(originZ + column / PIXELS_PER_METRE);
    }

    int row(double x) {
        return (int) Math.floor((x - originX) * PIXELS_PER_METRE);
    }

    int column(double z) {
        return (int) Math.floor((-z - originZ) * PIXELS_PER_METRE);
    }

    boolean contains(int row, int column) {
        return row >= 0 && row < rows && column >= 0 && column < columns;
    }
}
