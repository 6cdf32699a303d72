package org.metanav.learn.meta;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.UpdateKernels;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Operation;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Weights;

/**
 * The gradient steps that each task takes on its own weights. Meta-training and adaptation take the same step.
 *
 * @param steps 0 gives plain multi-task training
 * @param maxNorm a longer step, over all of a task's weights, is shortened to this length; may be infinite
 * @param firstOrder whether the meta-gradient treats the steps as constants
 * @param plasticity which weights adapt, and which have a learned rate
 */
public record InnerLoop(int steps, double rate, double maxNorm, boolean firstOrder, Plasticity plasticity) {
    public static final int MAX_STEPS = 100;

    public InnerLoop {
        if (steps < 0 || steps > MAX_STEPS) {
            throw new IllegalArgumentException("inner steps must be from 0 to " + MAX_STEPS + ", not " + steps);
        }
        if (!(rate >= 0 && rate < Double.POSITIVE_INFINITY)) {
            throw new IllegalArgumentException("the inner rate must be a finite number, 0 or more, not " + rate);
        }
        if (!(maxNorm > 0)) {
            throw new IllegalArgumentException("the bound on an inner step must be positive, not " + maxNorm);
        }
    }

    /** Every weight adapts, at the one rate. */
    public InnerLoop(int steps, double rate, double maxNorm, boolean firstOrder) {
        this(steps, rate, maxNorm, firstOrder, Plasticity.ALL);
    }

    public InnerLoop with(Plasticity other) {
        return new InnerLoop(steps, rate, maxNorm, firstOrder, other);
    }

    /**
     * Each task's bounded step along the gradient of {@code sum(factors * terms)}, by the number of each matrix that
     * adapts. The factors hold -rate.
     */
    Map<Integer, Sum> step(Weights weights, Var terms, Var factors) {
        Graph graph = weights.graph();
        List<Integer> numbers = IntStream.range(0, weights.matrices().size())
                .filter(plasticity::adapts)
                .boxed()
                .toList();
        List<Var> slopes = Backward.gradients(
                terms, factors, numbers.stream().map(weights.matrices()::get).toList());
        List<Var> moves = new ArrayList<>();
        for (int i = 0; i < slopes.size(); i++) {
            Var slope = firstOrder ? slopes.get(i).constant() : slopes.get(i);
            moves.add(plasticity.atOwnRate(weights, numbers.get(i), slope));
        }
        Var shortening = maxNorm == Double.POSITIVE_INFINITY ? null : shortening(moves, weights);
        Map<Integer, Sum> steps = new LinkedHashMap<>();
        for (int i = 0; i < moves.size(); i++) {
            Var move = moves.get(i);
            Sum sum = graph.sum(move.shape());
            steps.put(numbers.get(i), shortening == null ? sum.plus(move) : sum.plusScaled(move, shortening));
        }
        return steps;
    }

    private Var shortening(List<Var> moves, Weights weights) {
        Shape perTask = new Shape(Rows.each(weights.tasks(), 1), 1);
        Sum squaredNorm = weights.graph().sum(perTask);
        moves.forEach(move -> squaredNorm.plusDot(move, move));
        return weights.graph().apply(perTask, new Bound(squaredNorm.linear(), maxNorm));
    }

    /** The factors of a step in which no task is weighed against another. */
    Var plainFactors(Weights weights) {
        float[] rates = new float[2 * weights.tasks()];
        Arrays.fill(rates, (float) -rate);
        return weights.graph().leaf(Rows.each(weights.tasks(), 1), 2, rates);
    }

    /** Takes all steps in each task on its own, down the {@link TaskLosses#terms} of some weights. */
    public Weights adapt(Weights initial, Function<Weights, Var> terms) {
        Weights weights = initial;
        for (int step = 0; step < steps; step++) {
            weights = advance(weights, terms.apply(weights), plainFactors(weights));
        }
        return weights;
    }

    /** The weights after {@link #step}. */
    Weights advance(Weights weights, Var terms, Var factors) {
        Graph graph = weights.graph();
        List<Var> moved = new ArrayList<>(weights.matrices());
        graph.arena()
                .device()
                .phase("inner step", () -> step(weights, terms, factors))
                .forEach((number, move) -> {
                    Var matrix = moved.get(number);
                    moved.set(
                            number,
                            graph.sum(matrix.shape()).plus(matrix).plus(move).linear());
                });
        return new Weights(moved);
    }

    private record Bound(Var squaredNorm, double limit) implements Operation {
        @Override
        public List<Var> inputs() {
            return List.of(squaredNorm);
        }

        @Override
        public Runnable prepare(Tensor out) {
            Tensor squares = squaredNorm.value();
            return () -> UpdateKernels.stepBound(squares, limit, null, out);
        }

        @Override
        public void differentiate(Var gradient, Backward pass) {
            Graph graph = squaredNorm.graph();
            Tensor slope = graph.arena().floats(squaredNorm.rows(), 1);
            UpdateKernels.stepBound(squaredNorm.value(), limit, gradient.value(), slope);
            pass.add(squaredNorm, graph.known(slope, squaredNorm, gradient));
        }
    }
}
