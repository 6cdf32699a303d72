package org.metanav.navigation.room;

import static org.metanav.learn.io.BadFileException.quote;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;

/**
 * Reads types and boxes from gzipped AI2-THOR metadata, a JSON object keyed by object id. It streams, because all but
 * seven of each object's hundred or so values are of no use here.
 */
final class ObjectsFile {
    private static final List<String> AXES = List.of("x", "y", "z");

    private @Nullable String type;
    private @Nullable Box box;

    private ObjectsFile() {}

    /** Returns every object, the floor included, in the file's order. */
    static List<Furnishing> read(Path file) throws IOException {
        List<Furnishing> objects = new ArrayList<>();
        JsonFile.read(file, json -> {
            if (!json.is(JsonToken.START_OBJECT)) {
                throw new BadFileException(file, "must hold a JSON object that maps object ids to AI2-THOR metadata");
            }
            json.fields(id -> {
                if (objects.size() > Room.MAX_OBJECTS) {
                    throw new BadFileException(file, "has more than " + Room.MAX_OBJECTS + " objects");
                }
                try {
                    objects.add(new ObjectsFile().object(json));
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException("object " + quote(id) + ": " + e.getMessage(), e);
                }
            });
        });
        return objects;
    }

    private Furnishing object(JsonFile json) throws IOException {
        json.fields(field -> {
            switch (field) {
                case "objectType" -> type = json.is(JsonToken.VALUE_STRING) ? json.text() : null;
                case "axisAlignedBoundingBox" -> box = box(json);
                default -> {}
            }
        });
        if (type == null || box == null) {
            throw new IllegalArgumentException("it has no " + (type == null ? "objectType" : "axisAlignedBoundingBox"));
        }
        return new Furnishing(type, box);
    }

    private static Box box(JsonFile json) throws IOException {
        Map<String, double[]> vectors = new HashMap<>();
        json.fields(field -> {
            if (field.equals("center") || field.equals("size")) {
                vectors.put(field, vector(json, field));
            }
        });
        double[] centre = vectors.get("center");
        double[] size = vectors.get("size");
        if (centre == null || size == null) {
            throw new IllegalArgumentException("its box has no " + (centre == null ? "center" : "size"));
        }
        return new Box(
                centre[0] - size[0] / 2,
                centre[1] - size[1] / 2,
                centre[2] - size[2] / 2,
                centre[0] + size[0] / 2,
                centre[1] + size[1] / 2,
                centre[2] + size[2] / 2);
    }

    private static double[] vector(JsonFile json, String name) throws IOException {
        double[] vector = {Double.NaN, Double.NaN, Double.NaN};
        json.fields(field -> {
            if (AXES.contains(field) && json.isNumber()) {
                vector[AXES.indexOf(field)] = json.number();
            }
        });
        if (Arrays.stream(vector).anyMatch(Double::isNaN)) {
            throw new IllegalArgumentException("its box's " + name + " needs the numbers x, y and z");
        }
        return vector;
    }
}
