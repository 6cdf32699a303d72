package org.metanav.learn.layer;

import static org.metanav.kernels.LinearKernels.TAPS;

import java.util.List;
import org.metanav.kernels.Shape;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;

/** A 3x3 convolution without padding. Each row of its input and of its output is a square image, channels last. */
public final class Convolution {
    private final int side;
    private final Layout.Matrix matrix;
    private final Layout.Matrix bias;

    private Convolution(Layout layout, String name, int side, int inputs, int outputs, int activeInputs) {
        if (side < 3) {
            throw new IllegalArgumentException(name + " needs images of at least 3 x 3 pixels, not " + side);
        }
        Layout.Matrix byTap = layout.addMatrix((long) TAPS * inputs, outputs);
        this.side = side;
        matrix = byTap;
        bias = layout.addMatrix(1, outputs);
        layout.addEntry(
                name + ".weight",
                List.of(outputs, inputs, 3, 3),
                List.of(byTap),
                Linear.RELU_GAIN / Math.sqrt(TAPS * activeInputs),
                i -> byTap.position(i % TAPS * inputs + i / TAPS % inputs, i / TAPS / inputs));
        layout.addBias(name, bias, 0, outputs);
    }

    public static Convolution ofImages(Layout layout, String name, int side, int channels, int outputs) {
        return new Convolution(layout, name, side, channels, outputs, channels);
    }

    /** Its input is a byte for each pixel, which stands for that class's one-hot vector. */
    public static Convolution ofClassMaps(Layout layout, String name, int side, int classes, int outputs) {
        return new Convolution(layout, name, side, classes, outputs, 1);
    }

    public int outputSide() {
        return side - 2;
    }

    /** The output, as the input of a linear layer. */
    public Linear.Part output() {
        return new Linear.Part(matrix.cols(), outputSide() * outputSide());
    }

    public Sum apply(Weights weights, Var images) {
        return images.graph()
                .sum(new Shape(images.rows(), output().size()))
                .plusConvolution(images, side, weights.get(matrix))
                .plus(weights.get(bias));
    }
}
