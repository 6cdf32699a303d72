package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;
import static org.metanav.navigation.io.JsonFile.required;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.io.JsonFile;

/** Reads REVERIE's {@code SCAN_VIEWPOINT.json}: the boxes of the objects within 3 m, in a viewpoint's 36 views. */
final class BoxFile {
    static final double WIDTH = 640;
    static final double HEIGHT = 480;

    /** In pixels, for a frame that is 60 degrees high. */
    static final double FOCAL = HEIGHT / 2 * Math.sqrt(3);

    private static final int VIEWS = 3 * Forward.HEADINGS;
    private static final int MAX_OBJECTS = 1000;
    private static final int MAX_NAME = 200;
    private static final double TILT_DEGREES = 30;

    /** A box in one view, in pixels from the frame's centre, right and down. */
    record View(int number, double left, double top, double right, double bottom) {
        int heading() {
            return number % Forward.HEADINGS;
        }

        /** The part of the sphere that it covers, in steradians. */
        double solidAngle() {
            return corner(right, bottom) - corner(left, bottom) - corner(right, top) + corner(left, top);
        }

        /** The three views of a heading share a class map, which runs from 60 degrees up to 60 down. */
        Patch patch(int code) {
            return new Patch(code, 0.5 + left / WIDTH, height(top), 0.5 + right / WIDTH, height(bottom));
        }

        private double height(double y) {
            int tilt = number / Forward.HEADINGS - 1;
            return 0.5 + (Math.toDegrees(StrictMath.atan(y / FOCAL)) - tilt * TILT_DEGREES) / (4 * TILT_DEGREES);
        }

        private static double corner(double x, double y) {
            return StrictMath.atan(x * y / (FOCAL * Math.sqrt(x * x + y * y + FOCAL * FOCAL)));
        }
    }

    /** An object as one viewpoint sees it. Its id is the same throughout the scan. */
    record Seen(String id, String type, List<View> views) {
        /** Grows as the object comes nearer. The mean over all views tells apart objects that fill a frame. */
        double apparentSize() {
            double[] angles = views.stream().mapToDouble(View::solidAngle).toArray();
            return Arrays.stream(angles).max().orElse(0) + Arrays.stream(angles).sum() / VIEWS;
        }
    }

    private final List<Integer> numbers = new ArrayList<>();
    private final List<double[]> boxes = new ArrayList<>();
    private @Nullable String name;

    private BoxFile() {}

    /** The objects that have a box and a class other than the background. */
    static List<Seen> read(Path file, String viewpoint, Categories categories) throws IOException {
        List<Seen> objects = new ArrayList<>();
        int[] count = {0};
        JsonFile.read(file, json -> {
            if (json.isEmpty()) {
                return;
            }
            json.fields(key -> {
                if (!key.equals(viewpoint)) {
                    throw new IllegalArgumentException(
                            "it holds the viewpoint " + quote(key) + ", and not " + quote(viewpoint));
                }
                json.fields(id -> {
                    BoxFile object = new BoxFile();
                    List<View> views = object.views(json);
                    if (views.isEmpty()) {
                        return;
                    }
                    String name = required(object.name, "name");
                    if (++count[0] > MAX_OBJECTS || Math.max(name.length(), id.length()) > MAX_NAME) {
                        throw new IllegalArgumentException("a viewpoint sees at most " + MAX_OBJECTS
                                + " objects, with names of at most " + MAX_NAME + " characters");
                    }
                    categories
                            .typeOf(name)
                            .filter(type -> !TypeNames.isBackground(type))
                            .ifPresent(type -> objects.add(new Seen(id, type, views)));
                });
            });
        });
        return objects;
    }

    private List<View> views(JsonFile json) throws IOException {
        json.fields(field -> {
            switch (field) {
                case "name" -> name = json.text();
                case "visible_pos" -> json.elements(4 * VIEWS, index -> numbers.add(json.integer()));
                case "bbox2d" -> json.elements(4 * VIEWS, index -> boxes.add(json.numbers(4)));
                default -> {}
            }
        });
        if (numbers.size() != boxes.size()) {
            throw new IllegalArgumentException("an object has " + numbers.size() + " views in 'visible_pos', but "
                    + boxes.size() + " boxes in 'bbox2d'");
        }
        return IntStream.range(0, boxes.size())
                .mapToObj(i -> view(numbers.get(i), boxes.get(i)))
                .toList();
    }

    private static View view(int number, double[] box) {
        if (number < 0 || number >= VIEWS || box[2] < 0 || box[3] < 0 || box[0] > WIDTH || box[1] > HEIGHT) {
            throw new IllegalArgumentException("view " + number + " has the box " + Arrays.toString(box)
                    + ", but views are 0 to 35, and a box is x, y, width and height in 640 by 480 pixels");
        }
        return new View(
                number,
                centred(box[0], WIDTH),
                centred(box[1], HEIGHT),
                centred(box[0] + box[2], WIDTH),
                centred(box[1] + box[3], HEIGHT));
    }

    private static double centred(double pixel, double side) {
        return Math.max(0, Math.min(side, pixel)) - side / 2;
    }
}
