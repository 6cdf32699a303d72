package org.metanav.perception;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;
import static org.metanav.navigation.policy.NetworkSize.MAP_SIDE;

import java.util.Arrays;
import java.util.List;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.extraction.PerceptionModels;
import org.metanav.navigation.source.ExtractedFrames;

/** Makes class maps with a semantic or an instance segmenter, which it tells apart by their outputs. */
final class Segmentation {
    /** The shorter sides at which torchvision's segmenters work. */
    private static final int SEMANTIC_SIDE = 520;

    private static final int INSTANCE_SIDE = 800;

    private final OnnxModel model;
    private final ClassNames classes;
    private final PerceptionModels.Segmenter settings;
    private final boolean instances;

    Segmentation(OnnxModel model, ClassNames classes, PerceptionModels.Segmenter settings) throws BadFileException {
        this.model = model;
        this.classes = classes;
        this.settings = settings;
        instances =
                model.outputTypes().size() > 2 && model.outputTypes().stream().anyMatch(ModelOutput::isWhole);
        if (instances || model.outputTypes().stream().limit(1).anyMatch(ModelOutput::isWhole)) {
            classes.requireKnownStart();
        }
        if (settings.size() != 0 && model.fixedSize().isPresent()) {
            throw model.bad("takes only " + model.fixedSize().get() + " pixels, so its size can't be chosen");
        }
    }

    List<String> classes() {
        return classes.names();
    }

    /** The settings that shape its results. */
    String settings() {
        return "size " + settings.size() + ", least score " + settings.minScore() + ", " + classes.settings();
    }

    /** The map covers the whole image, so a model of a fixed size gets it stretched, and not cut. */
    byte[] classMap(RgbImage image) throws BadFileException {
        int usual = instances ? Math.min(INSTANCE_SIDE, Math.min(image.width, image.height)) : SEMANTIC_SIDE;
        Size size = model.fixedSize().orElse(image.withShorterSide(settings.size() == 0 ? usual : settings.size()));
        if (size.pixels() > RgbImage.MAX_PIXELS) {
            throw model.bad("would get " + size + " pixels, and the limit is " + RgbImage.MAX_PIXELS);
        }
        if (instances) {
            List<ModelOutput> outputs = model.run(
                    image, Preprocessing.UNIT, size, size, model.outputTypes().size());
            return mostFrequent(new Instances(model, outputs, size).paint(classes, settings.minScore()), size);
        }
        ModelOutput output =
                model.run(image, Preprocessing.IMAGENET, size, size, 1).get(0);
        long[] shape = output.shape;
        boolean fits = output.whole
                ? shape.length == 3 || (shape.length == 4 && shape[1] == 1)
                : shape.length == 4 && shape[1] > 1;
        if (!fits || shape[0] != 1 || output.values.length == 0) {
            throw model.bad("its output " + output + " must be scores [1, labels, height, width] of two labels or"
                    + " more, or whole labels [1, height, width]");
        }
        return mostFrequent(paint(output), output.plane());
    }

    private byte[] paint(ModelOutput output) throws BadFileException {
        float[] labels = output.whole ? output.values : bestLabels(output);
        byte[] pixels = new byte[labels.length];
        for (int pixel = 0; pixel < pixels.length; pixel++) {
            pixels[pixel] = classes.classOf((int) labels[pixel]);
        }
        return pixels;
    }

    private float[] bestLabels(ModelOutput scores) throws BadFileException {
        classes.requireLabels(scores.shape[1]);
        int pixels = scores.plane().pixels();
        float[] best = Arrays.copyOf(scores.values, pixels);
        float[] labels = new float[pixels];
        for (int label = 1; label < scores.shape[1]; label++) {
            for (int pixel = 0; pixel < pixels; pixel++) {
                float score = scores.values[label * pixels + pixel];
                if (score > best[pixel]) {
                    best[pixel] = score;
                    labels[pixel] = label;
                }
            }
        }
        return labels;
    }

    /** Each cell takes the most frequent class of the pixels that it touches, and the lowest in a tie. */
    private static byte[] mostFrequent(byte[] pixels, Size size) {
        byte[] map = new byte[MAP_CELLS];
        for (int cell = 0; cell < MAP_CELLS; cell++) {
            int[] counts = new int[ExtractedFrames.MAX_CLASSES + 1];
            int left = start(cell % MAP_SIDE, size.width());
            int right = end(cell % MAP_SIDE, size.width());
            for (int y = start(cell / MAP_SIDE, size.height()); y < end(cell / MAP_SIDE, size.height()); y++) {
                for (int x = left; x < right; x++) {
                    counts[Byte.toUnsignedInt(pixels[y * size.width() + x])]++;
                }
            }
            int best = 0;
            for (int candidate = 1; candidate < counts.length; candidate++) {
                best = counts[candidate] > counts[best] ? candidate : best;
            }
            map[cell] = (byte) best;
        }
        return map;
    }

    private static int start(int cell, long pixels) {
        return (int) (cell * pixels / MAP_SIDE);
    }

    private static int end(int cell, long pixels) {
        return (int) (((cell + 1) * pixels + MAP_SIDE - 1) / MAP_SIDE);
    }
}
