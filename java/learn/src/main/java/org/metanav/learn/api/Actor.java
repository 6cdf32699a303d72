package org.metanav.learn.api;

import java.util.Arrays;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.metanav.kernels.Device;
import org.metanav.kernels.LossKernels;
import org.metanav.kernels.Span;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Require;

/** Acts with a trained or adapted policy, as it did in training. Any thread may call it. */
public final class Actor implements AutoCloseable {
    private final NeuralNetwork policy;
    private final NetworkKernels kernels;

    /** The policy ends in {@link Flow#actorCritic}. */
    public Actor(Device device, NeuralNetwork policy, Map<String, HostTensor> weights) {
        Require.within("a policy's outputs", policy.outputs(), 2, LossKernels.MAX_ACTIONS + 1);
        this.policy = policy;
        kernels = new NetworkKernels(device, policy);
        try {
            kernels.setWeights(weights);
        } catch (RuntimeException e) {
            kernels.close();
            throw e;
        }
    }

    /** Draws an action for each row of the observations. */
    public int[] act(float[] observations, RandomGenerator random) {
        int[] actions = new int[Require.rows("the observations", observations.length, policy.inputs())];
        float[] heads = new float[Math.multiplyExact(actions.length, policy.outputs())];
        kernels.forward(Span.of(observations), Span.of(heads));
        Arrays.setAll(actions, row -> draw(heads, row, policy.outputs() - 1, random));
        return actions;
    }

    /** From the softmax of a row's finite logits, which it overwrites. */
    static int draw(float[] heads, int row, int choices, RandomGenerator random) {
        int first = row * (choices + 1);
        float top = heads[first];
        for (int action = 1; action < choices; action++) {
            top = Math.max(top, heads[first + action]);
        }
        float total = 0;
        for (int action = 0; action < choices; action++) {
            total += (float) Math.exp(heads[first + action] - top);
            heads[first + action] = total;
        }
        double drawn = random.nextDouble() * total;
        int action = 0;
        while (action < choices - 1 && heads[first + action] <= drawn) {
            action++;
        }
        return action;
    }

    @Override
    public void close() {
        kernels.close();
    }
}
