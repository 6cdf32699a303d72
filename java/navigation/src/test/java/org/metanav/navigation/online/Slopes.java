package org.metanav.navigation.online;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;

/** Checks gradients against central differences. */
public final class Slopes {
    /** A long step may cross a ReLU's kink, and a short one drowns in rounding, so one of these must agree. */
    private static final double[] STEPS = {3e-3, 5e-4, 2e-2, 1e-1, 1e-4};

    private static final double TOLERANCE = 0.02;

    private Slopes() {}

    /** Along the gradient of each of these tensors, which must not be zero, the loss rises by that gradient's norm. */
    public static void requireAgreement(
            Parameters weights, Parameters gradient, List<String> names, DoubleSupplier loss) {
        float[] start = weights.buffer().toFloats();
        float[] slopes = gradient.buffer().toFloats();
        for (String name : names) {
            for (int number : weights.layout().homeOf(name)) {
                Layout.Matrix matrix = weights.layout().matrices().get(number);
                int[] own = IntStream.range(matrix.offset(), matrix.offset() + matrix.rows() * matrix.cols())
                        .toArray();
                double norm = Math.sqrt(Arrays.stream(own)
                        .mapToDouble(i -> slopes[i] * slopes[i])
                        .sum());
                assertThat(norm).as(name).isGreaterThan(1e-5);
                double error = Double.POSITIVE_INFINITY;
                for (int trial = 0; trial < STEPS.length && error > TOLERANCE; trial++) {
                    double rise = 0;
                    for (int sign = -1; sign <= 1; sign += 2) {
                        float[] moved = start.clone();
                        for (int i : own) {
                            moved[i] += (float) (sign * STEPS[trial] * slopes[i] / norm);
                        }
                        weights.buffer().set(moved);
                        rise += sign * loss.getAsDouble();
                    }
                    error = Math.min(error, Math.abs(rise / (2 * STEPS[trial] * norm) - 1));
                }
                assertThat(error).as("%s, whose gradient is %s", name, norm).isLessThan(TOLERANCE);
            }
        }
        weights.buffer().set(start);
    }
}
