package org.metanav.learn.inequality;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Exchange;
import org.metanav.kernels.InequalityKernels.Groups;
import org.metanav.kernels.InequalityKernels.Kind;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Span;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.ValueCheck;

/**
 * Computes measures of the caller's incomes on a device, in double precision, and keeps its memory between calls. What
 * is undefined or out of range throws {@link ArithmeticException}.
 */
public final class InequalityCalculator implements AutoCloseable {
    /** An index for each vector; a gradient and a product entry for each income, or empty if they weren't asked for. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Result(double[] indices, double[] gradient, double[] hessianProduct) {}

    private record Curvature(Span direction, Span product) {}

    private final Arena arena;

    public InequalityCalculator(Device device) {
        arena = new Arena(device);
    }

    /** The index of a single vector. */
    public double index(Inequality measure, Incomes incomes) {
        if (incomes.lengths.length != 1) {
            throw new IllegalArgumentException(
                    "there are " + incomes.lengths.length + " vectors: ask for their indices");
        }
        return indices(measure, incomes)[0];
    }

    public double[] indices(Inequality measure, Incomes incomes) {
        return reduce(measure, incomes, null, null);
    }

    /** Also writes the gradient into the caller's doubles, which may be the incomes. After an exception they are junk. */
    public double[] indices(Inequality measure, Incomes incomes, Span gradient) {
        return reduce(measure, incomes, Objects.requireNonNull(gradient), null);
    }

    public Result withGradient(Inequality measure, Incomes incomes) {
        double[] gradient = new double[incomes.count()];
        return new Result(indices(measure, incomes, Span.of(gradient)), gradient, new double[0]);
    }

    public Result withHessianProduct(Inequality measure, Incomes incomes, double[] direction) {
        double[] gradient = new double[incomes.count()];
        double[] product = new double[incomes.count()];
        Curvature curvature = new Curvature(Span.of(direction), Span.of(product));
        return new Result(reduce(measure, incomes, Span.of(gradient), curvature), gradient, product);
    }

    private synchronized double[] reduce(
            Inequality measure, Incomes incomes, @Nullable Span gradient, @Nullable Curvature curvature) {
        arena.reset();
        Rows rows = incomes.lengths.length == 1 ? Rows.each(1, incomes.count()) : Rows.ragged(arena, incomes.lengths);
        Shape shape = new Shape(rows, 1);
        try (Exchange exchange = new Exchange(arena)) {
            IncomeCheck range = incomes.checkFor(measure);
            ValueCheck check = range.ofIncomes();
            // Gini's ranking reads the incomes three times, and would write out of bounds if they changed meanwhile.
            Tensor values = measure.kind() == Kind.GINI
                    ? exchange.read("incomes", incomes.values, Type.DOUBLE, shape, check)
                    : exchange.borrow("incomes", incomes.values, Type.DOUBLE, shape, check);
            Tensor direction = curvature == null
                    ? null
                    : exchange.read(
                            "the direction", curvature.direction, Type.DOUBLE, shape, ValueCheck.FINITE_DOUBLES);
            Tensor indices = arena.allocate(Type.DOUBLE, Rows.each(rows.tasks(), 1), 1);
            Tensor slopes = gradient == null ? null : exchange.roomFor("the gradient", gradient, Type.DOUBLE, shape);
            Tensor product = curvature == null ? null : arena.allocate(Type.DOUBLE, shape);
            measure.kernels(groupsOf(measure, incomes, rows)).reduce(values, direction, indices, slopes, product);
            double[] result = new double[rows.tasks()];
            Results results = new Results(exchange, measure, incomes);
            results.write("value", indices, Span.of(result), ValueCheck.FINITE_DOUBLES);
            results.write("gradient", slopes, gradient, range.ofGradient());
            results.write("Hessian", product, curvature == null ? null : curvature.product, ValueCheck.FINITE_DOUBLES);
            return result;
        }
    }

    private @Nullable Groups groupsOf(Inequality measure, Incomes incomes, Rows rows) {
        if (!measure.kind().needsGroups()) {
            return null;
        }
        if (incomes.groups == null) {
            throw new IllegalArgumentException(measure + " needs the incomes' groups");
        }
        return Incomes.upload(arena, rows, incomes.groups);
    }

    private record Results(Exchange exchange, Inequality measure, Incomes incomes) {
        void write(String what, @Nullable Tensor result, @Nullable Span span, ValueCheck check) {
            try {
                if (result != null && span != null) {
                    exchange.write("the " + what, result, span, check);
                }
            } catch (ArithmeticException e) {
                throw new ArithmeticException("the " + what + " of " + measure + incomes.whyNotFinite());
            }
        }
    }

    /** It waits for a call that is under way. */
    @Override
    public synchronized void close() {
        arena.close();
    }
}
