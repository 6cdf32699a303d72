package org.metanav.learn.api;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Require;

/** Rows of inputs, each with a target. The arrays aren't copied, so don't change them during a call. */
public final class Examples {
    private static final double PROBABILITY_TOLERANCE = 1e-3;

    private final float[] inputs;
    private final float @Nullable [] targets;
    private final int @Nullable [] classes;

    private Examples(float[] inputs, float @Nullable [] targets, int @Nullable [] classes) {
        this.inputs = Objects.requireNonNull(inputs);
        this.targets = targets;
        this.classes = classes;
    }

    /** With a row of the targets for each row of the inputs. */
    public static Examples of(float[] inputs, float[] targets) {
        return new Examples(inputs, Objects.requireNonNull(targets), null);
    }

    /** With a class number for each row, which stands for its one-hot target. */
    public static Examples labelled(float[] inputs, int[] classes) {
        return new Examples(inputs, null, Objects.requireNonNull(classes));
    }

    public float[] inputs() {
        return inputs;
    }

    /** Of examples that were made with {@link #of}. */
    public float[] targets() {
        if (targets == null) {
            throw new IllegalStateException("these examples have classes");
        }
        return targets;
    }

    /** Of examples that were made with {@link #labelled}. */
    public int[] classes() {
        if (classes == null) {
            throw new IllegalStateException("these examples have rows of targets");
        }
        return classes;
    }

    /** Examples that suit a network and a loss. */
    @SuppressWarnings("ArrayRecordComponent")
    record Checked(Examples given, int rows, float[] targets) {}

    Checked checked(String what, NeuralNetwork network, Loss.Bound loss) {
        String ofInputs = what + "'s inputs";
        int rows = Require.rows(ofInputs, Require.finite(ofInputs, inputs).length, network.inputs());
        int width = loss.targetWidth();
        long given = classes == null ? targets().length : (long) classes.length * width;
        if (given != (long) rows * width) {
            throw new IllegalArgumentException(what + " has " + rows + " rows of inputs, and "
                    + (classes == null ? given + " numbers for targets of " + width : classes.length + " classes"));
        }
        if (classes != null) {
            float[] oneHot = new float[Require.within(what + "'s targets", given, 1, Layout.MAX_WEIGHTS)];
            for (int row = 0; row < rows; row++) {
                oneHot[row * width + Require.within("a class", classes[row], 0, width - 1L)] = 1;
            }
            return new Checked(this, rows, oneHot);
        }
        Require.finite(what + "'s targets", targets());
        for (int row = 0; row < rows && loss.needsProbabilities(); row++) {
            requireProbabilities(what, row, width);
        }
        return new Checked(this, rows, targets());
    }

    private void requireProbabilities(String what, int row, int width) {
        double sum = 0;
        for (int col = 0; col < width; col++) {
            float share = targets()[row * width + col];
            sum += share < 0 ? Double.NaN : share;
        }
        if (!(Math.abs(sum - 1) <= PROBABILITY_TOLERANCE)) {
            throw new IllegalArgumentException(what + "'s target " + row + " must be probabilities that add up to 1");
        }
    }
}
