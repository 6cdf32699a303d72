package org.metanav.kernels;

import static org.metanav.kernels.Checks.require;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.binding.Native;

/** The fused functions of a row, to second order. {@code math/rowwise.h} defines them and their parameters. */
public enum RowFunction {
    LSTM_CELL(Native.MN_LSTM_CELL, "lstmCell"),
    NORMALISE(Native.MN_NORMALISE, "normalise"),
    SOFTMAX(Native.MN_SOFTMAX, "softmax"),
    SOFT_ARG_MAX(Native.MN_SOFT_ARG_MAX, "softArgMax"),
    LEAKY_RELU(Native.MN_LEAKY_RELU, "leakyRelu"),
    SQUARED_NORM(Native.MN_SQUARED_NORM, "squaredNorm"),
    SQUARE_ROOT(Native.MN_SQUARE_ROOT, "squareRoot"),
    POLICY_TERM(Native.MN_POLICY_TERM, "policyTerm"),
    CROSS_ENTROPY(Native.MN_CROSS_ENTROPY, "crossEntropy");

    /** The columns of each input, of the given constant (0 if there is none) and of each output. */
    public record Widths(List<Integer> inputs, long given, List<Integer> outputs) {}

    private final int code;
    private final String kernel;

    RowFunction(int code, String kernel) {
        this.code = code;
        this.kernel = kernel;
    }

    /** The widths that go with a first input of {@code n} columns. */
    public Widths widths(int n) {
        return switch (this) {
            case LSTM_CELL -> new Widths(List.of(n / 4 * 4, n / 4), 0, List.of(n / 4, n / 4));
            case NORMALISE, SOFTMAX, LEAKY_RELU, SQUARE_ROOT -> new Widths(List.of(n), 0, List.of(n));
            case SOFT_ARG_MAX -> new Widths(List.of(n), 2L * n, List.of(2));
            case SQUARED_NORM -> new Widths(List.of(n), 0, List.of(1));
            case POLICY_TERM -> new Widths(List.of(n, 1, n), n, List.of(1));
            case CROSS_ENTROPY -> new Widths(List.of(n), 2L * n, List.of(1));
        };
    }

    /** {@code given} has the inputs' rows, or is one shared row. */
    public Bound at(List<Tensor> inputs, @Nullable Tensor given, double parameter) {
        return new Bound(this, inputs, given, parameter);
    }

    /** A function with its arguments. In each array, null stands for zeros, or for a result that isn't wanted. */
    public static final class Bound {
        private final RowFunction function;
        private final @Nullable Tensor[] arguments = new Tensor[Native.MN_OPERANDS];
        private final Tensor first;
        private final Widths widths;
        private final double parameter;

        private Bound(RowFunction function, List<Tensor> inputs, @Nullable Tensor given, double parameter) {
            require(!inputs.isEmpty(), function.kernel, inputs);
            this.function = function;
            this.parameter = parameter;
            first = inputs.get(0);
            widths = function.widths(first.cols());
            place(
                    arguments,
                    Native.MN_INPUTS,
                    widths.inputs,
                    List.copyOf(inputs).toArray(new Tensor[0]));
            boolean fits = given == null
                    ? widths.given == 0
                    : given.type() == Type.FLOAT
                            && given.cols() == widths.given
                            && (given.rows().equals(first.rows())
                                    || given.rows().equals(Rows.shared(1)));
            require(fits, function.kernel, inputs, given);
            arguments[Native.MN_GIVEN] = given;
        }

        public void value(@Nullable Tensor[] outputs) {
            @Nullable Tensor[] operands = arguments.clone();
            place(operands, Native.MN_OUTPUTS, widths.outputs, outputs);
            launch(0, operands);
        }

        /** Writes the gradient of {@code sum(cotangents * outputs)} by each input. */
        public void gradient(@Nullable Tensor[] cotangents, @Nullable Tensor[] slopes) {
            @Nullable Tensor[] operands = arguments.clone();
            place(operands, Native.MN_COTANGENTS, widths.outputs, cotangents);
            place(operands, Native.MN_SLOPES, widths.inputs, slopes);
            launch(1, operands);
        }

        /** Writes the derivatives of {@code sum(directions * that gradient)}, by the inputs and by the cotangents. */
        public void curvature(
                @Nullable Tensor[] cotangents,
                @Nullable Tensor[] directions,
                @Nullable Tensor[] byInputs,
                @Nullable Tensor[] byCotangents) {
            @Nullable Tensor[] operands = arguments.clone();
            place(operands, Native.MN_COTANGENTS, widths.outputs, cotangents);
            place(operands, Native.MN_DIRECTIONS, widths.inputs, directions);
            place(operands, Native.MN_SLOPES, widths.inputs, byInputs);
            place(operands, Native.MN_OUTPUTS, widths.outputs, byCotangents);
            launch(2, operands);
        }

        private void place(@Nullable Tensor[] operands, int start, List<Integer> cols, @Nullable Tensor[] tensors) {
            boolean fits = tensors.length == cols.size();
            for (int i = 0; fits && i < tensors.length; i++) {
                Tensor tensor = tensors[i];
                fits = tensor == null || Checks.is(tensor, Type.FLOAT, first.rows(), cols.get(i));
                operands[start + i] = tensor;
            }
            if (!fits) {
                throw new IllegalArgumentException(
                        function.kernel + " of " + first + " can't take " + Arrays.toString(tensors));
            }
        }

        private void launch(int order, @Nullable Tensor[] operands) {
            first.device()
                    .launch(
                            function.kernel,
                            call -> Native.mn_rowwise(
                                    call.handle(),
                                    function.code,
                                    order,
                                    parameter,
                                    call.array(operands, Native.MN_OUTPUTS)));
        }
    }
}
