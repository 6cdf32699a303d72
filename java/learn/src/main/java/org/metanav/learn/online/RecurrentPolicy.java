package org.metanav.learn.online;

import java.util.List;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;

/** A policy with a memory, as an {@link OnlineWalk} needs it. Its matrices are the first of their layout. */
public interface RecurrentPolicy {
    /**
     * A pass over some steps.
     *
     * @param heads a row for each step: the logits, and then anything else, such as a value
     * @param logits those columns alone
     * @param hidden what the heads were computed from
     * @param state after the last step, for the agents that took it
     */
    record Unrolled(Var heads, Var logits, Var hidden, List<Var> state) {}

    /** How many of the layout's matrices are the policy's. All of them adapt. */
    int matrices();

    /** Whether it never adapts, and takes the shared matrices in place of each agent's view of them. */
    default boolean sharesWeights() {
        return false;
    }

    /** The inputs have the timeline's rows. The state is empty at an episode's start, and may have more agents. */
    Unrolled unroll(Weights weights, Timeline timeline, List<Var> inputs, List<Var> state);
}
