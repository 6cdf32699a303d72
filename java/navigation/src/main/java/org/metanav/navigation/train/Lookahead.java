package org.metanav.navigation.train;

import org.metanav.kernels.Device;
import org.metanav.navigation.policy.NetworkSize;

/**
 * How many steps a rollout takes for each pass through the network. A GPU takes about as long for thousands of states as
 * for one, so there each pass covers all that an agent may meet in its next few steps. The episodes are the same.
 */
record Lookahead(int steps, int actions) {
    private static final long MOST_FLOATS_PER_ROUND = 1L << 22;
    private static final long MOST_NODES_PER_ROUND = 1 << 14;

    /** Of the device's memory, in floats that a whole rollout keeps. */
    private static final long BYTES_PER_KEPT_FLOAT = 128;

    static Lookahead on(Device device, NetworkSize size, EpisodePlan plan) {
        long floatsPerState = (long) size.visual() + size.fusion() + size.hidden();
        Lookahead chosen = new Lookahead(1, size.actions());
        while (device.isGpu() && chosen.steps <= plan.horizon()) {
            Lookahead further = new Lookahead(chosen.steps + 1, size.actions());
            long nodes = (long) plan.agents() * further.nodes();
            if (nodes > MOST_NODES_PER_ROUND
                    || nodes * floatsPerState > MOST_FLOATS_PER_ROUND
                    || nodes * floatsPerState * further.rounds(plan) > device.memoryBytes() / BYTES_PER_KEPT_FLOAT) {
                break;
            }
            chosen = further;
        }
        return chosen;
    }

    /** The nodes of an agent's tree of futures. */
    int nodes() {
        return steps == 1 ? 1 : 1 + actions * new Lookahead(steps - 1, actions).nodes();
    }

    /** One step more than the horizon values the state in which an episode times out. */
    int rounds(EpisodePlan plan) {
        return plan.horizon() / steps + 1;
    }

    /** The most nodes that one task's agents meet. */
    long visits(EpisodePlan plan) {
        return (long) plan.episodes() * rounds(plan) * nodes();
    }

    /** A history is its oldest frame, and the actions since then or since the episode's start. */
    long statesPerFrame() {
        return new Lookahead(NetworkSize.HISTORY, actions).nodes();
    }
}
