package org.metanav.learn.layer;

import java.util.ArrayList;
import java.util.List;
import org.metanav.kernels.Shape;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;

/**
 * A linear layer. Its input may be several parts, which are never joined in memory: each is projected on its own rows,
 * so a part that is the same for many rows costs one. Its output may be several heads, side by side.
 */
public final class Linear {
    /** The gain that keeps the size of activations through a ReLU. */
    public static final double RELU_GAIN = Math.sqrt(2);

    /** A part of the input. An image is held channels last, and a checkpoint flattens it channel first. */
    public record Part(int channels, int pixels) {
        public static Part vector(int size) {
            return new Part(size, 1);
        }

        int size() {
            return channels * pixels;
        }
    }

    /** Outputs with the tensors {@code name.weight} and {@code name.bias}, whose weights start at gain / sqrt(inputs). */
    public record Head(String name, int size, double gain) {}

    private final List<Part> parts;
    private final List<Layout.Matrix> matrices = new ArrayList<>();
    private final Layout.Matrix bias;

    /** One input and one output, ready for a ReLU. */
    public Linear(Layout layout, String name, int inputs, int outputs) {
        this(layout, name, inputs, outputs, RELU_GAIN);
    }

    public Linear(Layout layout, String name, int inputs, int outputs, double gain) {
        this(layout, List.of(Part.vector(inputs)), List.of(new Head(name, outputs, gain)));
    }

    public Linear(Layout layout, List<Part> parts, List<Head> heads) {
        this.parts = List.copyOf(parts);
        long outputs = heads.stream().mapToLong(Head::size).sum();
        parts.forEach(part -> matrices.add(layout.addMatrix((long) part.channels * part.pixels, outputs)));
        bias = layout.addMatrix(1, outputs);
        int inputs = parts.stream().mapToInt(Part::size).sum();
        int next = 0;
        for (Head head : heads) {
            int first = next;
            layout.addEntry(
                    head.name + ".weight",
                    List.of(head.size, inputs),
                    matrices,
                    head.gain / Math.sqrt(inputs),
                    i -> position(i % inputs, first + i / inputs));
            layout.addBias(head.name, bias, first, head.size);
            next += head.size;
        }
    }

    private int position(int input, int output) {
        int part = 0;
        int within = input;
        for (; within >= parts.get(part).size(); part++) {
            within -= parts.get(part).size();
        }
        Part shape = parts.get(part);
        return matrices.get(part).position(within % shape.pixels * shape.channels + within / shape.pixels, output);
    }

    /** The whole layer, on one value for each part. */
    public Sum apply(Weights weights, Var... inputs) {
        if (inputs.length != parts.size()) {
            throw new IllegalArgumentException("the layer takes " + parts.size() + " inputs, not " + inputs.length);
        }
        Sum sum = project(weights, 0, inputs[0]);
        for (int part = 1; part < inputs.length; part++) {
            sum.plus(project(weights, part, inputs[part]));
        }
        return sum.plus(bias(weights));
    }

    /** One part's share of the output, without the bias. */
    public Sum project(Weights weights, int part, Var input) {
        return input.graph()
                .sum(new Shape(input.rows(), bias.cols()))
                .plusProduct(input, weights.get(matrices.get(part)));
    }

    public Var bias(Weights weights) {
        return weights.get(bias);
    }
}
