package org.metanav.navigation.policy;

import java.util.Arrays;
import java.util.List;
import org.metanav.kernels.RowFunction;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Rowwise;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Weights;

/** A critic for all tasks. It values a state together with a task's code, which an LSTM makes of the steps before. */
public final class MetaCritic {
    /** The steps that a code is made of. */
    public static final int STEPS = 9;

    private final int code;
    private final Linear fromStep;
    private final Linear fromHidden;
    private final Linear hidden;
    private final Linear value;
    private final ColumnMap afterLogits;

    MetaCritic(Layout layout, NetworkSize size) {
        code = Math.max(2, size.hidden() / 8);
        fromStep = new Linear(
                layout,
                List.of(Linear.Part.vector(size.fusion()), Linear.Part.vector(size.actions() + 1)),
                List.of(new Linear.Head("encoder.input", 4 * code, 1)));
        fromHidden = new Linear(layout, "encoder.hidden", code, 4 * code, 0.5);
        hidden = new Linear(
                layout,
                List.of(Linear.Part.vector(size.fusion()), Linear.Part.vector(code)),
                List.of(new Linear.Head("critic", size.hidden(), Linear.RELU_GAIN)));
        value = new Linear(layout, "value", size.hidden(), 1, PolicyNetwork.HEAD_GAIN);
        afterLogits = ColumnMap.shifting(1, size.actions() + 1, -size.actions());
    }

    /**
     * Each step's value, as one column. A task's steps follow each other from one of its episodes into the next.
     *
     * @param states the fusion layer's output for each distinct state
     * @param outcomes for each step, its action as a one-hot row, and then its reward
     */
    public Var values(Weights weights, Var states, Observations seen, Var outcomes) {
        Graph graph = weights.graph();
        Var triples = fromStep.project(weights, 1, outcomes)
                .plus(fromStep.bias(weights))
                .plusGathered(fromStep.project(weights, 0, states).linear(), seen.stateOfStep())
                .linear();
        Var zeros = graph.leaf(graph.arena().floats(outcomes.rows(), code).zero());
        List<Var> memory = List.of(zeros, zeros);
        for (int back = STEPS; back > 0; back--) {
            int[] shifts = new int[weights.tasks()];
            Arrays.fill(shifts, -back);
            Var gates = fromHidden
                    .apply(weights, memory.get(0))
                    .plusRows(triples, shifts)
                    .linear();
            memory = Rowwise.apply(RowFunction.LSTM_CELL, 0, null, gates, memory.get(1));
        }
        Var joined = hidden.project(weights, 1, memory.get(0))
                .plus(hidden.bias(weights))
                .plusGathered(hidden.project(weights, 0, states).linear(), seen.stateOfStep())
                .relu();
        return value.apply(weights, joined).linear();
    }

    /** The actor's heads for each step, whose last column is zero, with the values there. */
    public Var join(Var heads, Var values) {
        return afterLogits.apply(values).plus(heads).linear();
    }
}
