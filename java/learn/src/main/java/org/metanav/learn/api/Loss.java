package org.metanav.learn.api;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;

/** The loss of one example, from the network's output and a target. A task's loss is the mean over its examples. */
public final class Loss {
    /**
     * A task's income, whose inequality the penalty measures. The penalty takes it to move as the loss does. Where a batch
     * is computed in blocks it is asked for more than once, and must give the same answer.
     */
    @FunctionalInterface
    public interface Cost {
        /** A positive number, from a task's place in the batch, its support or query, their outputs and their loss. */
        double of(int task, Examples examples, float[] outputs, double loss);
    }

    private final IntUnaryOperator targets;
    private final BiFunction<Flow, Flow, Flow> formula;
    private final boolean needsProbabilities;
    private final @Nullable Cost cost;

    private Loss(
            IntUnaryOperator targets,
            BiFunction<Flow, Flow, Flow> formula,
            boolean needsProbabilities,
            @Nullable Cost cost) {
        this.targets = targets;
        this.formula = formula;
        this.needsProbabilities = needsProbabilities;
        this.cost = cost;
    }

    /** The mean over the outputs of (output - target)², as PyTorch's {@code MSELoss}. */
    public static Loss squaredError() {
        return new Loss(
                outputs -> outputs,
                (output, target) -> output.minus(target).squaredNorm().times(1.0 / output.width()),
                false,
                null);
    }

    /** PyTorch's {@code CrossEntropyLoss}, of logits against class numbers or probabilities. */
    public static Loss crossEntropy() {
        return new Loss(outputs -> outputs, Flow::crossEntropy, true, null);
    }

    /** Your own formula, from (output, target) to one number, where a target has this many numbers. */
    public static Loss of(int targetWidth, BiFunction<Flow, Flow, Flow> formula) {
        Require.within("a target's width", targetWidth, 1, Flow.MAX_WIDTH);
        return new Loss(outputs -> targetWidth, Objects.requireNonNull(formula), false, null);
    }

    /** The same loss, with another cost than the loss itself. */
    public Loss withCost(Cost other) {
        return new Loss(targets, formula, needsProbabilities, Objects.requireNonNull(other));
    }

    /** This loss, after a network with some number of outputs. */
    final class Bound {
        private final Flow output;
        private final Flow target;
        private final Program program;

        Bound(int outputs) {
            output = Flow.input(outputs);
            target = Flow.input(targets.applyAsInt(outputs));
            Flow loss = formula.apply(output, target);
            Layout layers = new Layout();
            program = new Program(loss, layers);
            if (loss.width() != 1 || !layers.matrices().isEmpty()) {
                throw new IllegalArgumentException("a loss must give one number for each row, and have no layers");
            }
            if (!program.sources().contains(output) || !List.of(output, target).containsAll(program.sources())) {
                throw new IllegalArgumentException(
                        "a loss must depend on the output, and on no other input than the target");
            }
        }

        int targetWidth() {
            return target.width();
        }

        boolean needsProbabilities() {
            return needsProbabilities;
        }

        @Nullable
        Cost cost() {
            return cost;
        }

        long activationsPerRow() {
            return program.activationsPerRow();
        }

        Var apply(Weights weights, Var outputs, Var targetRows) {
            return program.apply(weights, Map.of(output, outputs, target, targetRows));
        }
    }
}
