package org.metanav.learn.autograd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;

/** A value in a {@link Graph}. It is computed when it is first needed, and at most once. */
public final class Var {
    /** A smaller matrix is formed in less time than the extra kernels take that would avoid it. */
    private static final long LEAST_OUTER_SUM = 1 << 16;

    private final Graph graph;
    private final long id;
    private final Type type;
    private final Shape shape;
    private final @Nullable Operation operation;
    private @Nullable Tensor value;
    private @Nullable Factors factors;
    private @Nullable List<Var> inputs;

    Var(Graph graph, long id, Type type, Shape shape, @Nullable Operation operation) {
        this.graph = graph;
        this.id = id;
        this.type = type;
        this.shape = shape;
        this.operation = operation;
    }

    Var(Graph graph, long id, Tensor value) {
        this(graph, id, value.type(), value.shape(), null);
        this.value = value;
    }

    public Graph graph() {
        return graph;
    }

    public Type type() {
        return type;
    }

    public Shape shape() {
        return shape;
    }

    public Rows rows() {
        return shape.rows();
    }

    public int cols() {
        return shape.cols();
    }

    public Tensor value() {
        if (value == null) {
            value = operation instanceof Reshape same ? same.view(shape) : graph.evaluate(type, shape, operation());
        }
        return value;
    }

    /** Writes the value to a tensor of the same shape, computing it there if it is still unknown. */
    public void writeTo(Tensor out) {
        if (!out.shape().equals(shape)) {
            throw new IllegalArgumentException("can't write " + shape + " to " + out);
        }
        Operation source =
                value == null ? operation() : graph.sum(shape).plus(this).toOperation(false, null, true);
        source.prepare(out).run();
    }

    /** Adds the value to a tensor of the same shape. A sum that is still unknown takes no memory of its own. */
    public void addTo(Tensor total) {
        Sum sum = graph.sum(shape).plus(graph.leaf(total));
        if (value == null && operation instanceof Summation own && own.gate(this) == null) {
            own.terms().forEach(sum::add);
        } else {
            sum.plus(this);
        }
        sum.linear().writeTo(total);
    }

    /** Takes a copy of another value in place of computing its own, which must be the same. Derivatives don't change. */
    public void knownAs(Var same) {
        Tensor copy = graph.arena().allocate(type, shape);
        same.writeTo(copy);
        value = copy;
    }

    /** The same elements in another shape, without a copy. */
    public Var reshape(Shape other) {
        if (other.elements() != shape.elements() || type != Type.FLOAT) {
            throw new IllegalArgumentException("can't see " + shape + " as " + other);
        }
        return other.equals(shape) ? this : graph.apply(other, new Reshape(this));
    }

    /** Each row cut into {@code pieces} rows. */
    public Var splitRows(int pieces) {
        int[] counts = rows().counts();
        Arrays.setAll(counts, task -> Math.multiplyExact(counts[task], pieces));
        return reshape(new Shape(graph.rows(counts), cols() / pieces));
    }

    /** Each task's first rows, or all of them followed by zeros. */
    public Var resize(Rows rows) {
        Shape other = new Shape(rows, cols());
        return rows.equals(rows()) || Arrays.equals(rows.counts(), rows().counts())
                ? reshape(other)
                : graph.sum(other).plusRows(this, new int[rows.tasks()]).linear();
    }

    /** The same value, through which no gradient flows. */
    public Var constant() {
        return graph.apply(shape, graph.sum(shape).plus(this).toOperation(false, null, false));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** An identity hash calls into the JVM at its first use, and most values are hashed only a few times. */
    @Override
    public int hashCode() {
        return (int) id;
    }

    @Override
    public String toString() {
        return "Var " + shape;
    }

    /** Inputs have smaller numbers than their users. */
    long id() {
        return id;
    }

    Operation operation() {
        if (operation == null) {
            throw new IllegalStateException("a leaf has no operation");
        }
        return operation;
    }

    List<Var> inputs() {
        if (inputs == null) {
            inputs = operation == null ? List.of() : operation.inputs();
        }
        return inputs;
    }

    boolean isEvaluated() {
        return value != null;
    }

    void assume(Tensor known) {
        value = known;
    }

    /**
     * Whether this is a still unformed sum of whole matrices and outer products, as adapted weights and their gradients
     * are. Its users choose between forming it and working with its {@link #parts}.
     */
    boolean isDeferred() {
        return value == null && !rows().isRagged() && operation instanceof Summation sum && sum.isLowRank(shape);
    }

    /** Whether this is a large, still unformed sum of outer products alone, as the gradient of a wide layer is. */
    boolean isOuterSum() {
        return (long) rows().longest() * cols() >= LEAST_OUTER_SUM
                && isDeferred()
                && parts().stream().allMatch(Product.class::isInstance);
    }

    /** The term, if this is nothing but rows of another value. */
    @Nullable
    Gather asGather() {
        return operation instanceof Summation sum
                        && sum.gate(this) == null
                        && sum.terms().size() == 1
                        && sum.terms().get(0) instanceof Gather only
                        && only.source().cols() == cols()
                ? only
                : null;
    }

    double meanRows() {
        return (double) rows().capacity() / rows().tasks();
    }

    /** The {@link #parts} as they were when this was first called. */
    Factors factors() {
        if (factors == null) {
            factors = new Factors(this);
        }
        return factors;
    }

    /** Terms that add up to this value, with deferred sums opened. */
    List<Term> parts() {
        List<Term> parts = new ArrayList<>();
        addParts(parts);
        return parts;
    }

    private void addParts(List<Term> parts) {
        if (!isDeferred()) {
            parts.add(new Repeat(this));
            return;
        }
        for (Term term : ((Summation) operation()).terms()) {
            if (term instanceof Repeat repeat && repeat.source().shape.equals(shape)) {
                repeat.source().addParts(parts);
            } else if (term instanceof Scale scaled) {
                parts.addAll(scaled.outerProducts());
            } else {
                parts.add(term);
            }
        }
    }

    /** The value, or the one shared matrix that it repeats for every task. */
    public Tensor sharedOrOwnValue() {
        if (value != null) {
            return value;
        }
        List<Term> parts = parts();
        return parts.size() == 1 && parts.get(0) instanceof Repeat only
                ? only.source().value()
                : value();
    }
}
