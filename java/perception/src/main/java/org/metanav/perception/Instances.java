package org.metanav.perception;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.metanav.learn.io.BadFileException;

/**
 * An instance segmenter's detections, merged as FCIS merges them: suppression within each label, and then a vote on each
 * remaining mask. Outputs are known by their shapes, since exports name and order them freely.
 */
final class Instances {
    private static final double SUPPRESSION_IOU = 0.3;
    private static final double VOTING_IOU = 0.5;
    private static final float FOREGROUND = 0.5f;
    private static final int MAX_DETECTIONS = 10_000;
    private static final int CORNERS = 4;

    private final float[] boxes;
    private final float[] labels;
    private final float[] scores;
    private final float[] masks;
    private final int pixels;

    Instances(OnnxModel model, List<ModelOutput> outputs, Size size) throws BadFileException {
        labels = only(model, outputs, "whole labels [n]", o -> o.whole && o.shape.length == 1);
        int count = labels.length;
        if (count > MAX_DETECTIONS) {
            throw model.bad("gave " + count + " detections, and the limit is " + MAX_DETECTIONS);
        }
        pixels = size.pixels();
        scores = only(model, outputs, "scores [n]", o -> floats(o, count));
        boxes = only(model, outputs, "boxes [n, 4]", o -> floats(o, count, CORNERS));
        masks = only(
                model,
                outputs,
                "masks of the input's size, [n, 1, " + size.height() + ", " + size.width() + "]",
                o -> floats(o, count, 1, size.height(), size.width())
                        || floats(o, count, size.height(), size.width())
                        || (count == 0 && o.shape.length > 2));
        for (float[] values : List.of(scores, masks)) {
            for (float value : values) {
                // An interpolated mask may pass 1 by its rounding.
                if (value < 0 || value > 1.001f) {
                    throw model.bad("its scores and masks must be probabilities, but one is " + value);
                }
            }
        }
    }

    private static boolean floats(ModelOutput output, long... shape) {
        return !output.whole && Arrays.equals(output.shape, shape);
    }

    private static float[] only(OnnxModel model, List<ModelOutput> outputs, String what, Predicate<ModelOutput> test)
            throws BadFileException {
        List<ModelOutput> found = outputs.stream().filter(test).toList();
        if (found.size() != 1) {
            throw model.bad(
                    "an instance segmenter must give one output of " + what + ", but its outputs are " + outputs);
        }
        return found.get(0).values;
    }

    /** Each pixel's class: that of the best-scoring instance that covers it, or 0. */
    byte[] paint(ClassNames classes, double minScore) throws BadFileException {
        byte[] painted = new byte[pixels];
        float[] votes = new float[pixels];
        for (int instance : survivors(minScore)) {
            byte itsClass = classes.classOf((int) labels[instance]);
            float threshold = FOREGROUND * vote(instance, votes);
            for (int pixel = 0; pixel < pixels; pixel++) {
                if (painted[pixel] == 0 && votes[pixel] > threshold) {
                    painted[pixel] = itsClass;
                }
            }
        }
        return painted;
    }

    /** The detections that no better survivor suppresses, best first. */
    private List<Integer> survivors(double minScore) {
        List<Integer> survivors = new ArrayList<>();
        List<Integer> ranked = IntStream.range(0, scores.length)
                .filter(detection -> scores[detection] >= (float) minScore)
                .boxed()
                .sorted(Comparator.comparingDouble(detection -> -scores[detection]))
                .toList();
        for (int detection : ranked) {
            if (survivors.stream().noneMatch(better -> overlap(better, detection) > SUPPRESSION_IOU)) {
                survivors.add(detection);
            }
        }
        return survivors;
    }

    /** Sums the masks of an instance and of its near doubles, each times its score, and gives the scores' sum. */
    private float vote(int instance, float[] votes) {
        Arrays.fill(votes, 0);
        float total = 0;
        for (int voter = 0; voter < scores.length; voter++) {
            if (voter == instance || overlap(instance, voter) > VOTING_IOU) {
                total += scores[voter];
                for (int pixel = 0; pixel < pixels; pixel++) {
                    votes[pixel] += scores[voter] * masks[voter * pixels + pixel];
                }
            }
        }
        return total;
    }

    /** The intersection over the union of two boxes of one label, and 0 for different labels. */
    private double overlap(int a, int b) {
        if (labels[a] != labels[b]) {
            return 0;
        }
        double shared = sharedArea(a, b);
        return shared == 0 ? 0 : shared / (sharedArea(a, a) + sharedArea(b, b) - shared);
    }

    private double sharedArea(int a, int b) {
        double area = 1;
        for (int axis = 0; axis < 2; axis++) {
            double low = Math.max(boxes[CORNERS * a + axis], boxes[CORNERS * b + axis]);
            double high = Math.min(boxes[CORNERS * a + 2 + axis], boxes[CORNERS * b + 2 + axis]);
            area *= Math.max(0, high - low);
        }
        return area;
    }
}
