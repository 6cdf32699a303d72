package org.metanav.navigation.source;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.Hdf5File;

/** An offline scene's HDF5 file, with a dataset for each state. */
final class StateDatasets {
    /** The rows of a detection, as HOZ, DAT and their forerunners order them. */
    static final List<String> DETECTED = List.of(
            "AlarmClock",
            "Book",
            "Bowl",
            "CellPhone",
            "Chair",
            "CoffeeMachine",
            "DeskLamp",
            "FloorLamp",
            "Fridge",
            "GarbageCan",
            "Kettle",
            "Laptop",
            "LightSwitch",
            "Microwave",
            "Pan",
            "Plate",
            "Pot",
            "RemoteControl",
            "Sink",
            "StoveBurner",
            "Television",
            "Toaster");

    /** The side of AI2-THOR's frames, in pixels. */
    static final int FRAME = 300;

    /** Appearance, then the box's corners and the score. */
    static final int DETECTION = 517;

    private static final int BOX = DETECTION - 5;
    private static final double OVERHANG = 0.1;
    private static final int MAX_VALUES = 1 << 20;

    private final Path file;
    private final Map<StateKey, String> names;
    private final long[] shape;

    private StateDatasets(Path file, Hdf5File hdf) throws BadFileException {
        this.file = file;
        names = StateKey.index(hdf.names());
        if (names.isEmpty()) {
            throw new BadFileException(file, "has no dataset that is named after a state, such as -1.25|2.75|135|0");
        }
        String first = Collections.min(names.values());
        shape = hdf.shape(first);
        for (String name : names.values()) {
            requireShape(hdf, name, shape);
        }
    }

    static StateDatasets open(Path file) throws IOException {
        return Hdf5File.read(file, hdf -> new StateDatasets(file, hdf));
    }

    Map<StateKey, String> names() {
        return names;
    }

    /** The mean over space of maps (1, channels, rows, columns). Axes of length 1 in front are optional. */
    LazyFrames.Features features(List<String> datasets) throws BadFileException {
        long channels =
                Arrays.stream(shape).filter(length -> length != 1).findFirst().orElse(1);
        double size = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (shape.length == 0 || channels > LazyFrames.MAX_FEATURES || size < 1 || size > MAX_VALUES) {
            throw new BadFileException(
                    file,
                    "its datasets have the shape " + Arrays.toString(shape)
                            + ", but must be like [1, 512, 7, 7], with at most " + LazyFrames.MAX_FEATURES
                            + " channels and " + MAX_VALUES + " values");
        }
        return means(file, datasets, shape, (int) channels);
    }

    private static LazyFrames.Features means(Path file, List<String> datasets, long[] shape, int channels) {
        return new LazyFrames.Features(channels, () -> {
            float[] means = new float[datasets.size() * channels];
            return Hdf5File.read(file, hdf -> {
                for (int frame = 0; frame < datasets.size(); frame++) {
                    requireShape(hdf, datasets.get(frame), shape);
                    average(hdf.floats(datasets.get(frame)), channels, means, frame * channels);
                    if (!LazyFrames.allFinite(means, frame * channels, channels)) {
                        throw hdf.bad(datasets.get(frame), "holds a value that is not finite");
                    }
                }
                return means;
            });
        });
    }

    private static void average(float[] map, int channels, float[] means, int at) {
        int area = map.length / channels;
        for (int channel = 0; channel < channels; channel++) {
            double sum = 0;
            for (int i = channel * area; i < (channel + 1) * area; i++) {
                sum += map[i];
            }
            means[at + channel] = (float) (sum / area);
        }
    }

    /** Class maps from each class's one box, where its score is above 0. */
    LazyFrames.Maps detections(List<String> datasets) throws BadFileException {
        long[] expected = {DETECTED.size(), DETECTION};
        Path path = file;
        if (!Arrays.equals(shape, expected)) {
            throw new BadFileException(
                    file,
                    "its datasets have the shape " + Arrays.toString(shape) + ", but must have "
                            + Arrays.toString(expected));
        }
        return new LazyFrames.Maps(
                DETECTED,
                () -> Hdf5File.read(path, hdf -> {
                    byte[] maps = new byte[datasets.size() * MAP_CELLS];
                    for (int frame = 0; frame < datasets.size(); frame++) {
                        requireShape(hdf, datasets.get(frame), expected);
                        Patch.draw(patches(hdf, datasets.get(frame)), maps, frame);
                    }
                    return maps;
                }));
    }

    private static List<Patch> patches(Hdf5File hdf, String dataset) throws BadFileException {
        float[] values = hdf.floats(dataset);
        List<Patch> patches = new ArrayList<>();
        for (int row = 0; row < DETECTED.size(); row++) {
            float[] box = Arrays.copyOfRange(values, row * DETECTION + BOX, (row + 1) * DETECTION);
            if (box[4] > 0) {
                // No detector reports a box within one pixel, so such a box is in fractions of the frame.
                double side = Math.max(box[2], box[3]) <= 1 ? 1 : FRAME;
                Patch patch = new Patch(row + 1, box[0] / side, box[1] / side, box[2] / side, box[3] / side);
                if (!isSpan(patch.left(), patch.right()) || !isSpan(patch.top(), patch.bottom())) {
                    throw hdf.bad(
                            dataset,
                            "gives " + DETECTED.get(row) + " the box " + Arrays.toString(Arrays.copyOf(box, 4))
                                    + ", but a box is left, top, right and bottom in a frame of " + FRAME + " by "
                                    + FRAME + " pixels");
                }
                patches.add(patch);
            }
        }
        return patches;
    }

    private static boolean isSpan(double from, double to) {
        return -OVERHANG <= from && from <= to && to <= 1 + OVERHANG;
    }

    private static void requireShape(Hdf5File hdf, String dataset, long[] shape) throws BadFileException {
        if (!Arrays.equals(hdf.shape(dataset), shape)) {
            throw hdf.bad(
                    dataset,
                    "has the shape " + Arrays.toString(hdf.shape(dataset)) + ", but others have "
                            + Arrays.toString(shape));
        }
    }
}
