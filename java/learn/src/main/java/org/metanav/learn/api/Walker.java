package org.metanav.learn.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LossKernels;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;

/** Runs a policy in an environment: one forward pass for each step of all episodes that still go on. */
final class Walker<T> {
    private final NeuralNetwork policy;
    private final Environment<T> environment;
    private final int horizon;
    private final Arena scratch;
    private final int width;
    private final int choices;

    Walker(NeuralNetwork policy, Environment<T> environment, int horizon, Arena scratch) {
        this.policy = policy;
        this.environment = environment;
        this.horizon = horizon;
        this.scratch = scratch;
        width = environment.observationSize();
        choices = Require.within("the number of actions", environment.actions(), 1, LossKernels.MAX_ACTIONS);
        if (policy.inputs() != width || policy.outputs() != choices + 1) {
            throw new IllegalArgumentException("the environment needs a policy from " + width + " numbers to " + choices
                    + " logits and a value, not from " + policy.inputs() + " to " + policy.outputs());
        }
    }

    /** Each task's episodes with its own weights. Their randomness comes from the task's seed. */
    List<Trail> walk(Weights weights, List<T> tasks, IntToLongFunction taskSeeds, int episodes, boolean withCosts) {
        Require.within(
                "the floats of a step's observations", (long) tasks.size() * episodes * width, 1, Practice.MAX_FLOATS);
        int count = tasks.size() * episodes;
        List<T> repeated = new ArrayList<>();
        List<Trail> trails = new ArrayList<>();
        long[] seeds = new long[count];
        for (int episode = 0; episode < count; episode++) {
            long seed = Practice.child(taskSeeds.applyAsLong(episode / episodes), episode % episodes);
            repeated.add(tasks.get(episode / episodes));
            seeds[episode] = Practice.child(seed, 0);
            trails.add(new Trail(width, Practice.child(seed, 1)));
        }
        // Formed once here, since every step meets them again.
        List<Tensor> matrices =
                weights.matrices().stream().map(Var::sharedOrOwnValue).toList();
        Environment.Outcome outcome = new Environment.Outcome(
                new float[count * width], new float[count], new boolean[count], new boolean[count]);
        try (Environment.Episodes running = Objects.requireNonNull(
                environment.start(Collections.unmodifiableList(repeated), seeds, outcome.observations()),
                "the episodes")) {
            for (int episode = 0; episode < count; episode++) {
                trails.get(episode).see(outcome.observations(), episode);
            }
            int[] actions = new int[count];
            while (decide(matrices, trails, episodes, actions)) {
                step(running, trails, actions, outcome);
            }
            for (int episode = 0; withCosts && episode < count; episode++) {
                Trail trail = trails.get(episode);
                trail.setCost(Method.checkedCost("an episode's cost", running.cost(episode, trail.totalReward())));
            }
        }
        return trails;
    }

    /** Returns whether any episode has an action. */
    private boolean decide(List<Tensor> matrices, List<Trail> trails, int episodes, int[] actions) {
        int[] counts = new int[trails.size() / episodes];
        int rows = 0;
        for (int episode = 0; episode < actions.length; episode++) {
            int row = trails.get(episode).isFinished() ? 0 : 1;
            counts[episode / episodes] += row;
            rows += row;
        }
        if (rows == 0) {
            return false;
        }
        float[] seen = new float[rows * width];
        for (int episode = 0, row = 0; row < rows; episode++) {
            if (!trails.get(episode).isFinished()) {
                trails.get(episode).copyLatest(seen, row++);
            }
        }
        float[] heads = heads(matrices, counts, Require.finite("the environment's observation", seen));
        boolean any = false;
        for (int episode = 0, row = 0; episode < actions.length; episode++) {
            Trail trail = trails.get(episode);
            actions[episode] = trail.isFinished() ? Environment.OVER : trail.decide(heads, row++, choices);
            any |= actions[episode] != Environment.OVER;
        }
        return any;
    }

    private float[] heads(List<Tensor> matrices, int[] counts, float[] seen) {
        scratch.reset();
        Graph graph = new Graph(scratch);
        Weights weights = new Weights(matrices.stream().map(graph::leaf).toList());
        Var heads = policy.apply(weights, graph.leaf(graph.rows(counts), width, seen));
        return Require.finiteResult("the policy's output", heads.value().toFloats());
    }

    private void step(Environment.Episodes running, List<Trail> trails, int[] actions, Environment.Outcome outcome) {
        Arrays.fill(outcome.observations(), 0);
        Arrays.fill(outcome.rewards(), 0);
        Arrays.fill(outcome.terminated(), false);
        Arrays.fill(outcome.truncated(), false);
        running.step(actions, outcome);
        for (int episode = 0; episode < actions.length; episode++) {
            Trail trail = trails.get(episode);
            if (!trail.isFinished()) {
                float reward = outcome.rewards()[episode];
                if (!Float.isFinite(reward)) {
                    throw new IllegalArgumentException(
                            "the environment's reward is " + reward + " in episode " + episode);
                }
                boolean cut = outcome.truncated()[episode] || trail.length() + 1 == horizon;
                if (trail.advance(reward, outcome.terminated()[episode], cut)) {
                    trail.see(outcome.observations(), episode);
                }
            }
        }
    }
}
