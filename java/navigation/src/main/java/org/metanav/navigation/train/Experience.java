package org.metanav.navigation.train;

import org.metanav.kernels.Ending;
import org.metanav.kernels.LossKernels.Steps;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.UpdateKernels;
import org.metanav.kernels.Walkers;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.rl.ActorCritic;
import org.metanav.navigation.policy.FrameTable;
import org.metanav.navigation.policy.MetaCritic;
import org.metanav.navigation.policy.Observations;
import org.metanav.navigation.policy.PolicyNetwork;

/** The steps that a rollout took, with their advantages. It holds no activations, and so is small. */
record Experience(
        PolicyNetwork network, FrameTable table, Tensor words, Walkers.Trails trails, Observations seen, Steps steps) {
    /** Over each distinct state, in the weights' graph and still unevaluated. */
    PolicyNetwork.Pass pass(Weights weights) {
        return network.pass(weights, table, words, seen.frames(), seen.states());
    }

    ActorCritic.Loss loss(PolicyNetwork.Pass pass, Settings settings) {
        Var heads = PolicyNetwork.perStep(pass.heads(), seen);
        MetaCritic critic = network.critic().orElse(null);
        if (critic != null) {
            Var values = critic.values(pass.weights(), pass.fused(), seen, outcomes(heads.graph()));
            takeAdvantagesFrom(values, settings);
            heads = critic.join(heads, values);
        }
        return settings.loss().of(heads, steps);
    }

    private Var outcomes(Graph graph) {
        int[] actions = trails.action().toInts();
        float[] rewards = trails.reward().toFloats();
        int cols = network.size().actions() + 1;
        float[] rows = new float[actions.length * cols];
        for (int step = 0; step < actions.length; step++) {
            rows[step * cols + actions[step]] = 1;
            rows[step * cols + cols - 1] = rewards[step];
        }
        return graph.leaf(trails.action().rows(), cols, rows);
    }

    /** The walk's own values are all zero, but for that of giving up. A time-out is worth what the step before it was. */
    private void takeAdvantagesFrom(Var critic, Settings settings) {
        float[] values = critic.value().toFloats();
        float[] pairs = trails.values().toFloats();
        int[] endings = trails.ending().toInts();
        for (int step = 0; step < values.length; step++) {
            pairs[2 * step] = values[step];
            if (pairs[2 * step + 1] == 0) {
                pairs[2 * step + 1] = values[endings[step] == Ending.CONTINUES ? step + 1 : step];
            }
        }
        estimate(critic.graph().arena().upload(critic.rows(), 2, pairs), settings);
    }

    /** Writes the steps' advantages and targets, from the values of each step's state and of the next. */
    void estimate(Tensor values, Settings settings) {
        UpdateKernels.advantages(
                trails.reward(), values, trails.ending(), settings.advantages(), steps.advantage(), steps.target());
    }
}
