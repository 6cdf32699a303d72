package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.online.OnlineWalk;
import org.metanav.learn.online.Teacher;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;

/**
 * Agents that walk in lockstep, each adapting its own weights as it goes. They are given their targets' names and
 * their observations, and nothing else. One thread uses a fleet at a time.
 */
public abstract sealed class Fleet implements AutoCloseable permits RecurrentFleet, MapFleet {
    /** The action of an agent whose episode is over. */
    public static final int STOP = OnlineWalk.STOP;

    final Agent agent;
    private boolean[] stopped = new boolean[0];
    private boolean started;
    private boolean training;
    private boolean diverged;
    private boolean closed;

    Fleet(Agent agent) {
        this.agent = agent;
    }

    /** It has no agents until it is {@link #reset}. The weights must outlive it. */
    public static Fleet of(Agent agent, Settings settings, Parameters initial) {
        OnlineNetwork network = OnlineNetwork.of(agent);
        return network.policy() instanceof SightPolicy policy
                ? new RecurrentFleet(agent, settings, policy, initial)
                : new MapFleet(agent, settings, initial);
    }

    abstract OnlineWalk<?> walk();

    abstract void begin(int[] classes, List<float[]> words, long[] seeds);

    abstract int[] choose(List<@Nullable Observation> seen, boolean[] over);

    /** The teacher of the episodes that have just begun. */
    abstract Teacher teach(List<Episode> episodes);

    /** Replaces the agents by this many that hold these weights, which must last as long as they do. */
    public final void reset(Parameters weights, int agents) {
        requireOpen();
        Settings.requireWithin("agents", agents, 1, Settings.MAX_TASKS);
        walk().reset(weights, agents);
        stopped = new boolean[agents];
        diverged = false;
        started = false;
    }

    /** Starts an episode for each agent, which keeps the weights that it has. A seed fixes its random draws. */
    public final void start(List<String> targets, long[] seeds, boolean adapting) {
        walk().start(prepare(targets, seeds), adapting, null);
        training = false;
        started = true;
    }

    private int[] prepare(List<String> targets, long[] seeds) {
        requireOpen();
        if (targets.size() != stopped.length || seeds.length != stopped.length || stopped.length == 0) {
            throw new IllegalArgumentException(stopped.length + " agents can't start with " + targets.size()
                    + " targets and " + seeds.length + " seeds");
        }
        int[] classes = targets.stream().mapToInt(agent::classOf).toArray();
        begin(classes, targets.stream().map(agent::wordOf).toList(), seeds.clone());
        Arrays.fill(stopped, false);
        diverged = false;
        return classes;
    }

    /**
     * Each agent's next action.
     *
     * @param seen by each agent; null once it has stopped
     * @param over whether this is the last that it sees in its episode, so that it stops
     */
    public final int[] act(List<@Nullable Observation> seen, boolean[] over) {
        requireOpen();
        if (!started) {
            throw new IllegalStateException("no episode is under way: start one");
        }
        if (seen.size() != stopped.length || over.length != stopped.length) {
            throw new IllegalArgumentException(
                    "each of the " + stopped.length + " agents needs an observation or null");
        }
        for (int i = 0; i < stopped.length; i++) {
            Observation own = seen.get(i);
            if ((own == null) != stopped[i]) {
                throw new IllegalArgumentException(
                        "agent " + i + (own == null ? " has no observation" : " has stopped"));
            }
            if (own != null) {
                check(own);
            }
        }
        // A failure in the middle of a step leaves the episode in no state to go on.
        started = false;
        int[] actions = choose(seen, over);
        for (int i = 0; i < stopped.length; i++) {
            stopped[i] |= over[i];
            started |= !stopped[i];
        }
        return actions;
    }

    void check(Observation seen) {
        int features = agent.network().size().features();
        if (seen.featureCount() != features) {
            throw new IllegalArgumentException(
                    "the network takes " + features + " features, not " + seen.featureCount());
        }
        int classes = agent.classes().size();
        if (seen.highestClass() >= classes) {
            throw new IllegalArgumentException(
                    "the agent knows " + classes + " classes, so it can't see class " + seen.highestClass());
        }
    }

    /** Writes the initial weights, with an agent's adapted ones in place of theirs. */
    public final void export(int number, Parameters out) {
        requireOpen();
        if (diverged) {
            throw new IllegalStateException("the adapted weights are no longer finite, so they can't be saved");
        }
        walk().export(number, out);
    }

    /** Heads that aren't finite end the episode. In training they become zeros, since that gradient is skipped anyway. */
    final float[][] finite(float[][] heads) {
        for (float[] own : heads) {
            for (int i = 0; own != null && i < own.length; i++) {
                if (!Float.isFinite(own[i])) {
                    if (!training) {
                        diverged = true;
                        throw new ArithmeticException(
                                "an agent's output is not finite: its inner rate, or its features, are"
                                        + " too large. Its next episode starts from the trained weights");
                    }
                    own[i] = 0;
                }
            }
        }
        return heads;
    }

    /** Walks an episode with each agent. */
    final void run(Simulator simulator, List<Episode> episodes, boolean adapting, @Nullable Parameters gradient) {
        int[] classes = prepare(
                episodes.stream().map(episode -> episode.task().target()).toList(),
                episodes.stream().mapToLong(Episode::seed).toArray());
        walk().start(classes, adapting, gradient == null ? null : new OnlineWalk.Training(teach(episodes), gradient));
        training = gradient != null;
        started = true;
        List<@Nullable Observation> seen = new ArrayList<>(Collections.nCopies(episodes.size(), null));
        boolean[] over = new boolean[episodes.size()];
        while (started) {
            for (int i = 0; i < over.length; i++) {
                seen.set(i, stopped[i] ? null : episodes.get(i).observe(simulator));
                over[i] = episodes.get(i).isOver();
            }
            int[] actions = act(seen, over);
            for (int i = 0; i < over.length; i++) {
                if (!over[i]) {
                    episodes.get(i).take(actions[i]);
                }
            }
        }
    }

    /** The policy's mean entropy in the last stretch that it was taught on, or 0 if it doesn't sample. */
    double entropy() {
        return 0;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the agents have been closed");
        }
    }

    @Override
    public final void close() {
        closed = true;
        walk().close();
    }
}
