package org.metanav.learn.api;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.metanav.kernels.Ending;
import org.metanav.learn.layer.Require;

/** One episode, as it is walked: each state's observation and value, and the action and reward that leave it. */
final class Trail {
    private static final int FIRST_STATES = 16;

    private final int width;
    private final SplittableRandom random;
    private float[] observations;
    private float[] values = new float[FIRST_STATES];
    private float[] rewards = new float[FIRST_STATES];
    private int[] actions = new int[FIRST_STATES];
    private int length;
    private int ending = Ending.CONTINUES;
    private boolean finished;
    private double totalReward;
    private double cost;

    Trail(int width, long seed) {
        this.width = width;
        random = new SplittableRandom(seed);
        observations = new float[width];
    }

    int length() {
        return length;
    }

    double totalReward() {
        return totalReward;
    }

    double cost() {
        return cost;
    }

    void setCost(double value) {
        cost = value;
    }

    /** Whether its latest state needs no more from the network. */
    boolean isFinished() {
        return finished;
    }

    /** Takes its row of the observations as the latest state's. */
    void see(float[] all, int episode) {
        long needed = (length + 1L) * width;
        if (needed > observations.length) {
            Require.within("the floats of an episode's observations", needed, 1, Practice.MAX_FLOATS);
            observations = Arrays.copyOf(observations, (int)
                    Math.max(2 * needed, Math.min(1 << 10, (long) FIRST_STATES * width)));
        }
        System.arraycopy(all, episode * width, observations, length * width, width);
    }

    void copyLatest(float[] into, int row) {
        System.arraycopy(observations, length * width, into, row * width, width);
    }

    /** Takes the latest state's row of the heads, and returns its action. A cut episode only needed the value. */
    int decide(float[] heads, int row, int choices) {
        if (length + 1 >= values.length) {
            values = Arrays.copyOf(values, 2 * values.length);
            rewards = Arrays.copyOf(rewards, values.length);
            actions = Arrays.copyOf(actions, values.length);
        }
        values[length] = heads[row * (choices + 1) + choices];
        finished = ending != Ending.CONTINUES;
        actions[length] = finished ? Environment.OVER : Actor.draw(heads, row, choices, random);
        return actions[length];
    }

    /** Returns whether the episode has a new state to see. */
    boolean advance(float reward, boolean terminated, boolean cut) {
        rewards[length++] = reward;
        totalReward += reward;
        ending = terminated ? Ending.TERMINAL : cut ? Ending.TIME_OUT : Ending.CONTINUES;
        finished = terminated;
        return !terminated;
    }

    /** Writes its steps from a row on. */
    void copyTo(StepRows steps, int first) {
        System.arraycopy(observations, 0, steps.observations, first * width, length * width);
        System.arraycopy(actions, 0, steps.actions, first, length);
        System.arraycopy(rewards, 0, steps.rewards, first, length);
        for (int step = 0; step < length; step++) {
            steps.values[2 * (first + step)] = values[step];
            steps.values[2 * (first + step) + 1] = values[step + 1];
            steps.endings[first + step] = step == length - 1 ? ending : Ending.CONTINUES;
        }
    }
}
