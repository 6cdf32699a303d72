package org.metanav.learn.api;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.LossKernels;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Convolution;
import org.metanav.learn.layer.Functions;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Resampling;
import org.metanav.learn.meta.Plasticity;

/**
 * A description of how one row of numbers becomes another, for a {@link NeuralNetwork} or a {@link Loss}. It is immutable, and
 * may feed several others. Every step can be differentiated twice. A layer {@code name} has the tensors {@code
 * name.weight} and {@code name.bias}. Wherever an image is seen as a row, its channels come first, as in PyTorch.
 */
public final class Flow {
    /** The most numbers in a row. */
    public static final int MAX_WIDTH = 1 << 24;
    /** The most steps on a path from the input. */
    public static final int MAX_DEPTH = 256;

    private static final int MAX_POOL = 8;
    private static final double HEAD_GAIN = 0.1;

    final List<Flow> inputs;
    /** Null for an input. */
    final Program.@Nullable Maker maker;

    private final int channels;
    /** 1 for a vector. An image is held channels last. */
    private final int side;

    private final int depth;

    private Flow(int channels, long side, List<Flow> inputs, Program.@Nullable Maker maker) {
        this.side = Require.within("an image's side", side, 1, 1 << 12);
        Require.within("a row's width", channels * side * side, 1, MAX_WIDTH);
        this.channels = channels;
        this.inputs = inputs;
        this.maker = maker;
        depth = Require.within(
                "the depth",
                1 + inputs.stream().mapToInt(flow -> flow.depth).max().orElse(0),
                1,
                MAX_DEPTH);
    }

    public static Flow input(int width) {
        return new Flow(width, 1, List.of(), null);
    }

    /** An input of square images. */
    public static Flow image(int channels, int side) {
        return input(new Flow(channels, side, List.of(), null).width()).asImage(channels, side);
    }

    /** The numbers in a row. */
    public int width() {
        return channels * side * side;
    }

    /** A linear layer. It flattens an image. */
    public Flow linear(String name, int outputs) {
        return heads(List.of(new Linear.Head(checked(name), outputs, 1)));
    }

    /** The layers {@code policy} and {@code value}, side by side: a logit for each action, and then the state's value. */
    public Flow actorCritic(int actions) {
        Require.within("the number of actions", actions, 1, LossKernels.MAX_ACTIONS);
        return heads(List.of(new Linear.Head("policy", actions, HEAD_GAIN), new Linear.Head("value", 1, HEAD_GAIN)));
    }

    private Flow heads(List<Linear.Head> heads) {
        return then(heads.stream().mapToInt(Linear.Head::size).sum(), 1, layout -> {
            Linear layer = new Linear(layout, List.of(new Linear.Part(channels, side * side)), heads);
            return (weights, in) ->
                    new Program.Value(layer.apply(weights, in.get(0).var()));
        });
    }

    /** A 3 x 3 convolution of stride 1, over the image with a border of 0 to 2 zeros. */
    public Flow convolution(String name, int outputs, int padding) {
        checked(name);
        int padded = side + 2 * Require.within("the padding", padding, 0, 2);
        Require.within("the side of " + name + "'s padded image", padded, 3, Integer.MAX_VALUE);
        Flow source =
                padding == 0 ? this : remapped(channels, padded, () -> Resampling.padding(side, channels, padding));
        return source.then(outputs, padded - 2, layout -> {
            Convolution layer = Convolution.ofImages(layout, name, padded, channels, outputs);
            return (weights, in) ->
                    new Program.Value(layer.apply(weights, in.get(0).var()));
        });
    }

    /**
     * The greatest of each square of pixels, up to 8 wide. Pixels that fill no square are dropped. It is rounded as the
     * square's largest magnitude is, so don't mask a pixel with a huge negative number.
     */
    public Flow maxPool(int size) {
        return then(channels, pooledSide(size), layout -> onValues(Resampling.maxPooling(side, channels, size)));
    }

    /** The mean of each such square. */
    public Flow averagePool(int size) {
        return remapped(channels, pooledSide(size), () -> Resampling.pooling(side, channels, size, 0))
                .times(1.0 / (size * size));
    }

    private int pooledSide(int size) {
        return side / Require.within("the pool's size", size, 1, Math.min(side, MAX_POOL));
    }

    public Flow asImage(int imageChannels, int imageSide) {
        if ((long) imageChannels * imageSide * imageSide != width()) {
            throw new IllegalArgumentException(
                    width() + " numbers are no image of " + imageChannels + " x " + imageSide + " x " + imageSide);
        }
        return flatten().transposed(imageChannels, imageSide * imageSide, imageChannels, imageSide);
    }

    public Flow flatten() {
        return side == 1 ? this : transposed(side * side, channels, width(), 1);
    }

    private Flow transposed(int rows, int cols, int newChannels, int newSide) {
        return rows == 1 || cols == 1
                ? then(newChannels, newSide, layout -> (weights, in) -> in.get(0))
                : remapped(newChannels, newSide, () -> Resampling.transposing(rows, cols));
    }

    /** Some adjacent numbers of the row. */
    public Flow slice(int first, int count) {
        Require.within("a slice's start", first, 0, width() - 1L);
        Require.within("a slice's width", count, 1, (long) width() - first);
        return flatten().remapped(count, 1, () -> ColumnMap.shifting(width(), count, first));
    }

    /** This row, and then the other. */
    public Flow concat(Flow other) {
        int both = width() + other.width();
        return flatten()
                .remapped(both, 1, () -> ColumnMap.shifting(width(), both, 0))
                .plus(other.flatten().remapped(both, 1, () -> ColumnMap.shifting(other.width(), both, -width())));
    }

    public Flow relu() {
        return then(
                channels,
                side,
                layout -> (weights, in) -> new Program.Value(in.get(0).sum().relu()));
    }

    public Flow leakyRelu(double slope) {
        Require.between("the slope", slope, -1, 1);
        return mapped(rows -> Functions.leakyRelu(rows, slope));
    }

    /** Over the whole row, without a gain or a bias. */
    public Flow layerNorm() {
        return mapped(Functions::layerNorm);
    }

    /** Over the whole row. */
    public Flow softmax() {
        return mapped(rows -> Functions.softmax(rows, 1));
    }

    /** The square root of each number plus a positive floor, which keeps the derivatives at zero finite. */
    public Flow sqrt(double floor) {
        Require.between("the floor", floor, Float.MIN_NORMAL, Float.MAX_VALUE);
        return mapped(rows -> Functions.squareRoot(rows, floor));
    }

    public Flow plus(Flow other) {
        return paired(
                other,
                (left, right) ->
                        left.graph().sum(left.shape()).plus(left).plus(right).linear());
    }

    public Flow plus(double constant) {
        float value = finite(constant);
        return mapped(rows -> rows.graph()
                .sum(rows.shape())
                .plus(rows)
                .plus(Functions.scalar(rows.graph(), value))
                .linear());
    }

    public Flow minus(Flow other) {
        return paired(
                other, (left, right) -> Functions.scaled(right, -1).plus(left).linear());
    }

    /** The product of each pair of numbers. */
    public Flow times(Flow other) {
        return paired(other, Functions::product);
    }

    public Flow times(double factor) {
        float value = finite(factor);
        return mapped(rows -> Functions.scaled(rows, value).linear());
    }

    /** One number: the row's sum. */
    public Flow sum() {
        return remapped(
                1,
                1,
                () -> new ColumnMap(
                        width(), 1, 1, only -> IntStream.range(0, width()).toArray()));
    }

    /** One number: the row's sum of squares. */
    public Flow squaredNorm() {
        return then(1, 1, layout -> onValues(Functions::squaredNorm));
    }

    /** The target is a constant. */
    Flow crossEntropy(Flow probabilities) {
        return new Flow(
                1,
                1,
                List.of(this, probabilities),
                layout -> (weights, in) -> new Program.Value(Functions.softmaxCrossEntropy(
                        in.get(0).var(), in.get(1).var().value())));
    }

    private Flow then(int newChannels, int newSide, Program.Maker step) {
        return new Flow(newChannels, newSide, List.of(this), step);
    }

    private Flow mapped(UnaryOperator<Var> function) {
        return then(channels, side, layout -> onValues(function));
    }

    private static Program.Step onValues(UnaryOperator<Var> function) {
        return (weights, in) -> new Program.Value(function.apply(in.get(0).var()));
    }

    private Flow remapped(int newChannels, int newSide, Supplier<ColumnMap> columns) {
        return then(newChannels, newSide, layout -> {
            ColumnMap map = columns.get();
            return (weights, in) -> new Program.Value(map.apply(in.get(0).var()));
        });
    }

    private Flow paired(Flow other, BiFunction<Var, Var, Var> function) {
        if (other.channels != channels || other.side != side) {
            throw new IllegalArgumentException("can't combine " + this + " with " + other);
        }
        return new Flow(
                channels,
                side,
                List.of(this, other),
                layout -> (weights, in) -> new Program.Value(
                        function.apply(in.get(0).var(), in.get(1).var())));
    }

    private static float finite(double constant) {
        return (float) Require.between("a constant", constant, -Float.MAX_VALUE, Float.MAX_VALUE);
    }

    private static String checked(String name) {
        if (name.isBlank() || (name + ".").startsWith(Plasticity.RATE_PREFIX) || (name + ".").startsWith("adam.")) {
            throw new IllegalArgumentException("a layer can't be named '" + name + "'");
        }
        return name;
    }

    @Override
    public String toString() {
        return side == 1 ? "a row of " + channels : "an image of " + channels + " x " + side + " x " + side;
    }
}
