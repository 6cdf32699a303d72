package org.metanav.learn.api;

import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LossKernels.Steps;
import org.metanav.kernels.Rows;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.rl.ActorCritic;

/** The steps of some tasks' episodes, by task and in order of time, as the loss takes them. */
final class StepRows {
    final float[] observations;
    final int[] actions;
    final float[] rewards;
    /** Of each step's state, and of the next. */
    final float[] values;

    final int[] endings;
    private final int[] counts;

    /** Each task has as many trails. */
    StepRows(List<Trail> trails, int tasks, int width) {
        long steps = trails.stream().mapToLong(Trail::length).sum();
        observations = new float
                [Require.within("the floats of a block's observations", steps * width, 1, Practice.MAX_FLOATS)];
        actions = new int[(int) steps];
        rewards = new float[actions.length];
        values = new float[2 * actions.length];
        endings = new int[actions.length];
        counts = new int[tasks];
        for (int episode = 0, first = 0; episode < trails.size(); episode++) {
            Trail trail = trails.get(episode);
            trail.copyTo(this, first);
            first += trail.length();
            counts[episode / (trails.size() / tasks)] += trail.length();
        }
    }

    ActorCritic.Loss loss(NeuralNetwork policy, Weights weights, Practice practice) {
        Graph graph = weights.graph();
        Arena arena = graph.arena();
        Rows rows = graph.rows(counts);
        Steps steps = ActorCritic.steps(arena, rows, actions, endings, rewards, values, practice.advantages());
        return practice.loss().of(policy.apply(weights, graph.leaf(rows, policy.inputs(), observations)), steps);
    }
}
