package org.metanav.navigation.extraction;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ONNX models of a frozen perception, and how images are fitted to them.
 *
 * @param features a network that gives a vector for an image, such as ResNet-50 without its classifier
 * @param resize the shorter side of an image before its centre is cut out for {@code features}; 0 is 8/7 of the cut
 * @param segmenter without one, class maps are empty
 */
public record PerceptionModels(
        Path features, int resize, @Nullable Segmenter segmenter) {
    /** The longest side that a model may ask for. */
    public static final int MAX_SIDE = 4096;

    /**
     * A semantic or an instance segmenter.
     *
     * @param classes a text file that names the model's labels
     * @param size the shorter side of an image, for a model that takes any size; 0 is torchvision's
     * @param minScore instances that score less are left out
     */
    public record Segmenter(Path model, Path classes, int size, double minScore) {
        public static final double DEFAULT_MIN_SCORE = 0.5;

        public Segmenter {
            Objects.requireNonNull(model, "model");
            Objects.requireNonNull(classes, "classes");
            requireSide("the segmenter's size", size);
            if (!(minScore >= 0 && minScore <= 1)) {
                throw new IllegalArgumentException("the least score must be from 0 to 1, not " + minScore);
            }
        }
    }

    public PerceptionModels {
        Objects.requireNonNull(features, "features");
        requireSide("resize", resize);
    }

    /** Features alone. */
    public static PerceptionModels of(Path features) {
        return new PerceptionModels(features, 0, null);
    }

    /** Features and class maps, with the default settings. */
    public static PerceptionModels of(Path features, Path segmenter, Path classes) {
        return new PerceptionModels(features, 0, new Segmenter(segmenter, classes, 0, Segmenter.DEFAULT_MIN_SCORE));
    }

    private static void requireSide(String name, int pixels) {
        if (pixels < 0 || pixels > MAX_SIDE) {
            throw new IllegalArgumentException(name + " must be from 1 to " + MAX_SIDE + " pixels, not " + pixels);
        }
    }
}
