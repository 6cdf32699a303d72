package org.metanav.kernels;

import static org.metanav.kernels.Checks.isPerTask;
import static org.metanav.kernels.Checks.require;

import org.jspecify.annotations.Nullable;
import org.metanav.kernels.backend.SharedLinear;
import org.metanav.kernels.backend.SharedLinear.Direction;
import org.metanav.kernels.binding.Native;

/** The kernels that are linear in each operand. {@code metanav.h} gives their contracts. */
public final class LinearKernels {
    /** Which operand of a product is transposed. */
    public enum ProductForm {
        PLAIN(Native.MN_PLAIN, Direction.FORWARD),
        TRANSPOSE_RIGHT(Native.MN_TRANSPOSE_RIGHT, Direction.INPUT_GRADIENT),
        TRANSPOSE_LEFT(Native.MN_TRANSPOSE_LEFT, Direction.WEIGHT_GRADIENT);

        private final int code;
        private final Direction direction;

        ProductForm(int code, Direction direction) {
            this.code = code;
            this.direction = direction;
        }
    }

    /** A convolution of (images, weights), or its transposes, of (gradient, weights) and of (images, gradient). */
    public enum ConvolutionForm {
        FORWARD(Native.MN_FORWARD, Direction.FORWARD),
        INPUT_GRADIENT(Native.MN_INPUT_GRADIENT, Direction.INPUT_GRADIENT),
        WEIGHT_GRADIENT(Native.MN_WEIGHT_GRADIENT, Direction.WEIGHT_GRADIENT);

        private final int code;
        private final Direction direction;

        ConvolutionForm(int code, Direction direction) {
            this.code = code;
            this.direction = direction;
        }
    }

    /** Weights from (queries, keys); queries from (weights, keys); or keys from (weights, queries). */
    public enum BandForm {
        SCORES(Native.MN_SCORES),
        MIX(Native.MN_MIX),
        SPREAD(Native.MN_SPREAD);

        private final int code;

        BandForm(int code) {
            this.code = code;
        }
    }

    public static final int TAPS = 9;

    private LinearKernels() {}

    public static void product(ProductForm form, Tensor left, Tensor right, Output output) {
        Tensor out = output.out();
        boolean byRow = left.rows().equals(out.rows()) && right.shape().serves(out.shape());
        boolean fits = switch (form) {
            case PLAIN -> byRow && right.cols() == out.cols() && spans(left, right.rows());
            case TRANSPOSE_RIGHT -> byRow && right.cols() == left.cols() && spans(out, right.rows());
            case TRANSPOSE_LEFT ->
                left.rows().equals(right.rows())
                        && out.shape().serves(left.shape())
                        && right.cols() == out.cols()
                        && spans(left, out.rows());
        };
        require(fits && areFloats(left, right) && output.isValid(out.cols()), "product", form, left, right, output);
        Tensor weights = form == ProductForm.TRANSPOSE_LEFT ? out : right;
        if (isShared(weights, left)
                && LibraryCall.run(
                        new SharedLinear(
                                form.direction,
                                0,
                                left.rows().capacity(),
                                weights.rows().longest(),
                                weights.cols()),
                        left,
                        right,
                        output)) {
            return;
        }
        out.device()
                .launch(
                        "product",
                        () -> flops(left.rows(), weights),
                        call -> Native.mn_product(
                                call.handle(), form.code, call.input(left), call.input(right), call.output(output)));
    }

    /** Whether all rows, whose number the host knows, meet the same weights. */
    private static boolean isShared(Tensor weights, Tensor rows) {
        return weights.rows().isShared() && !rows.rows().isGrowing();
    }

    private static double flops(Rows rows, Tensor weights) {
        int[] counts = rows.counts();
        int[] inputs = weights.rows().counts();
        double flops = 0;
        for (int task = 0; task < counts.length; task++) {
            flops += 2.0 * counts[task] * inputs[task % inputs.length] * weights.cols();
        }
        return flops;
    }

    /** Whether the tensor has a column for each of any task's rows. */
    private static boolean spans(Tensor tensor, Rows rows) {
        return rows.isRagged() ? tensor.cols() >= rows.longest() : tensor.cols() == rows.longest();
    }

    /** Images of bytes are class maps, which stand for their one-hot form. */
    public static void convolve(ConvolutionForm form, int side, Tensor left, Tensor right, Output output) {
        Tensor images = form == ConvolutionForm.INPUT_GRADIENT ? output.out() : left;
        Tensor weights = form == ConvolutionForm.WEIGHT_GRADIENT ? output.out() : right;
        Tensor result = switch (form) {
            case FORWARD -> output.out();
            case INPUT_GRADIENT -> left;
            case WEIGHT_GRADIENT -> right;
        };
        boolean oneHot = images.type() == Type.BYTE;
        int channels = weights.rows().longest() / TAPS;
        boolean fits = side >= 3
                && side <= 1 << 15
                && (long) images.rows().capacity() * side * side <= Integer.MAX_VALUE
                && channels >= 1
                && !weights.rows().isRagged()
                && weights.rows().longest() == channels * TAPS
                && weights.shape().serves(images.shape())
                && !(form == ConvolutionForm.WEIGHT_GRADIENT && weights.rows().isShared())
                && images.rows().equals(result.rows())
                && images.cols() == (long) side * side * (oneHot ? 1 : channels)
                && result.cols() == (long) (side - 2) * (side - 2) * weights.cols()
                && (oneHot || images.type() == Type.FLOAT);
        int biasWidth = form == ConvolutionForm.FORWARD ? weights.cols() : 0;
        require(
                fits && areFloats(weights, result) && output.isValid(biasWidth),
                "convolve",
                form,
                side,
                left,
                right,
                output);
        if (!oneHot
                && isShared(weights, left)
                && LibraryCall.run(
                        new SharedLinear(form.direction, side, left.rows().capacity(), channels, weights.cols()),
                        left,
                        right,
                        output)) {
            return;
        }
        left.device()
                .launch(
                        oneHot ? "convolve classes" : "convolve",
                        () -> flops(left.rows(), weights) * (side - 2) * (side - 2) / (oneHot ? 2 * channels : 1),
                        call -> Native.mn_convolve(
                                call.handle(),
                                form.code,
                                side,
                                oneHot ? 1 : 0,
                                call.input(left),
                                call.input(right),
                                call.output(output)));
    }

    /** An index outside the source adds nothing. */
    public static void gather(Tensor source, Tensor index, Output output) {
        Tensor out = output.out();
        require(indexes(index, out, source) && output.isValid(out.cols()), "gather", source, index, output);
        out.device()
                .launch(
                        "gather",
                        call -> Native.mn_gather(
                                call.handle(), call.input(source), call.input(index), call.output(output)));
    }

    /** An index outside its task's rows of the output is skipped. */
    public static void segmentSum(Tensor source, Tensor index, Output output) {
        Tensor out = output.out();
        boolean sameTasks =
                !out.rows().isShared() && out.rows().tasks() == source.rows().tasks();
        require(sameTasks && indexes(index, source, out) && output.isValid(0), "segmentSum", source, index, output);
        out.device()
                .launch(
                        "segmentSum",
                        call -> Native.mn_segment_sum(
                                call.handle(), call.input(source), call.input(index), call.output(output)));
    }

    private static boolean indexes(Tensor index, Tensor rows, Tensor table) {
        return index.type() == Type.INT
                && areFloats(rows, table)
                && index.rows().equals(rows.rows())
                && table.cols() % rows.cols() == 0
                && table.cols() / rows.cols() <= index.cols();
    }

    /** Copies rows of any type. An index outside the source gives zeros. */
    public static void select(Tensor source, Tensor index, Tensor out) {
        boolean fits = index.type() == Type.INT && Checks.is(out, source.type(), index.rows(), source.cols());
        require(fits, "select", source, index, out);
        out.device()
                .launch(
                        "select",
                        call -> Native.mn_select(
                                call.handle(), call.bytes(source, out), call.input(index), call.bytes(out, out)));
    }

    /** Block b of each row is the sum of the source's blocks {@code map[b][...]}. One outside it adds nothing. */
    public static void remap(Tensor source, Tensor map, Output output) {
        Tensor out = output.out();
        int blocks = map.rows().capacity();
        boolean fits = map.type() == Type.INT
                && map.rows().isShared()
                && blocks > 0
                && out.cols() % blocks == 0
                && source.cols() % (out.cols() / blocks) == 0
                && source.rows().equals(out.rows());
        require(fits && areFloats(source, out) && output.isValid(out.cols()), "remap", source, map, output);
        out.device()
                .launch(
                        "remap",
                        call -> Native.mn_remap(
                                call.handle(), call.input(source), call.input(map), call.output(output)));
    }

    /** The products of causal attention, for some number of heads. */
    public static void band(BandForm form, int heads, Tensor left, Tensor right, Output output) {
        Tensor out = output.out();
        Tensor weights = form == BandForm.SCORES ? out : left;
        Tensor queries = form == BandForm.SCORES ? left : form == BandForm.MIX ? out : right;
        Tensor keys = form == BandForm.SPREAD ? out : right;
        boolean fits = heads > 0
                && weights.cols() % heads == 0
                && keys.cols() % heads == 0
                && queries.cols() == keys.cols()
                && weights.rows().equals(queries.rows())
                && keys.rows().tasks() == queries.rows().tasks();
        require(fits && areFloats(left, right) && output.isValid(out.cols()), "band", form, heads, left, right, output);
        out.device()
                .launch(
                        "band",
                        () -> 2.0 * weights.shape().elements() * keys.cols() / heads,
                        call -> Native.mn_band(
                                call.handle(),
                                form.code,
                                heads,
                                call.input(left),
                                call.input(right),
                                call.output(output)));
    }

    public static void repeat(Tensor source, @Nullable Tensor scale, Output output) {
        Tensor out = output.out();
        boolean fits = source.shape().repeatsOver(out.shape())
                && (scale == null || isPerTask(scale, Type.FLOAT, out.rows(), 1));
        require(fits && areFloats(source, out) && output.isValid(0), "repeat", source, scale, output);
        out.device()
                .launch(
                        "repeat",
                        call -> Native.mn_repeat(
                                call.handle(), call.input(source), call.input(scale), call.output(output)));
    }

    public static void fold(Tensor source, Output output) {
        Tensor out = output.out();
        boolean fits = !out.rows().isRagged()
                && out.rows().longest() > 0
                && out.shape().repeatsOver(source.shape());
        require(fits && areFloats(source, out) && output.isValid(0), "fold", source, output);
        out.device().launch("fold", call -> Native.mn_fold(call.handle(), call.input(source), call.output(output)));
    }

    public static void dot(Tensor left, Tensor right, Output output) {
        boolean fits = left.shape().equals(right.shape()) && isPerTask(output.out(), Type.FLOAT, left.rows(), 1);
        require(fits && areFloats(left, right) && output.isValid(0), "dot", left, right, output);
        left.device()
                .launch(
                        "dot",
                        call -> Native.mn_dot(call.handle(), call.input(left), call.input(right), call.output(output)));
    }

    private static boolean areFloats(Tensor first, Tensor second) {
        return first.type() == Type.FLOAT && second.type() == Type.FLOAT;
    }
}
