package org.metanav.learn.api;

import java.util.SplittableRandom;
import org.metanav.kernels.UpdateKernels.AdvantageSettings;
import org.metanav.learn.rl.ActorCritic;

/** How a trainer collects episodes, and learns from them. */
record Practice(
        int tasks,
        int episodes,
        int horizon,
        ActorCritic loss,
        AdvantageSettings advantages,
        double outerRate,
        long seed) {
    /** The most floats that one step's observations, or one task's steps, may hold. */
    static final int MAX_FLOATS = 1 << 28;

    /** The seed of a stream's {@code counter}-th child. A draw never depends on what was drawn before. */
    static long child(long seed, long counter) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + counter).nextLong();
    }
}
