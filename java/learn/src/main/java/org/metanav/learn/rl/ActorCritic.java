package org.metanav.learn.rl;

import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LossKernels;
import org.metanav.kernels.LossKernels.Steps;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.UpdateKernels;
import org.metanav.kernels.UpdateKernels.AdvantageSettings;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Operation;
import org.metanav.learn.autograd.Var;

/**
 * A task's loss, with means over its steps: the policy term -mean(advantage * score), and the rest,
 * valueWeight * mean((V - target)^2) / 2 - entropyWeight * mean(entropy). It can be differentiated twice.
 */
public record ActorCritic(Estimator estimator, double valueWeight, double entropyWeight) {
    /** {@code terms} is [tasks, 2]: the policy term and the rest. {@code entropy} is each task's mean. */
    public record Loss(Var terms, Tensor entropy) {}

    public ActorCritic {
        if (!Double.isFinite(valueWeight) || !Double.isFinite(entropyWeight)) {
            throw new IllegalArgumentException("the value and entropy weights must be finite");
        }
    }

    /** {@code heads} has a row for each step: the logits, and then the value. */
    public Loss of(Var heads, Steps steps) {
        Graph graph = heads.graph();
        Rows tasks = Rows.each(heads.rows().tasks(), 1);
        Tensor entropy = graph.arena().floats(tasks, 1);
        LossKernels kernels = new LossKernels(steps, estimator.score(), valueWeight, entropyWeight);
        Var terms = graph.apply(new Shape(tasks, 2), new Terms(kernels, heads, entropy));
        graph.arena().device().phase("forward", terms::value);
        return new Loss(terms, entropy);
    }

    private record Terms(LossKernels kernels, Var heads, Tensor entropy) implements Operation {
        @Override
        public List<Var> inputs() {
            return List.of(heads);
        }

        @Override
        public Runnable prepare(Tensor out) {
            Tensor values = heads.value();
            return () -> kernels.terms(values, out, entropy);
        }

        @Override
        public void differentiate(Var gradient, Backward pass) {
            pass.add(heads, heads.graph().apply(heads.shape(), new Gradient(kernels, heads, gradient)));
        }
    }

    private record Gradient(LossKernels kernels, Var heads, Var weights) implements Operation {
        @Override
        public List<Var> inputs() {
            return List.of(heads, weights);
        }

        @Override
        public Runnable prepare(Tensor out) {
            Tensor values = heads.value();
            Tensor factors = weights.value();
            return () -> kernels.gradient(values, factors, out);
        }

        @Override
        public void differentiate(Var direction, Backward pass) {
            Graph graph = heads.graph();
            Tensor byHeads = graph.arena().floats(heads.rows(), heads.cols());
            Tensor byWeights = graph.arena().floats(weights.rows(), weights.cols());
            kernels.curvature(heads.value(), weights.value(), direction.value(), byHeads, byWeights);
            pass.add(heads, graph.known(byHeads, heads, weights, direction));
            pass.add(weights, graph.known(byWeights, heads, direction));
        }
    }

    /** Uploads steps, and estimates their advantages. Each has two {@code values}: its state's, and the next. */
    public static Steps steps(
            Arena arena,
            Rows rows,
            int[] actions,
            int[] endings,
            float[] rewards,
            float[] values,
            AdvantageSettings settings) {
        Steps steps = new Steps(
                arena.upload(rows, 1, actions),
                arena.floats(rows, 1),
                arena.floats(rows, 1),
                arena.upload(rows, 1, endings));
        UpdateKernels.advantages(
                arena.upload(rows, 1, rewards),
                arena.upload(rows, 2, values),
                steps.ending(),
                settings,
                steps.advantage(),
                steps.target());
        return steps;
    }
}
