package org.metanav.navigation.run;

/** How long a run trains in all, over every time that it is resumed: some iterations, minutes, or steps in the rooms. */
public record Budget(long iterations, double minutes, long steps) {
    public static final Budget DEFAULT = ofIterations(4000);
    private static final double MAX_MINUTES = 1e7;

    public Budget {
        if (iterations < 0
                || steps < 0
                || (iterations > 0 ? 1 : 0) + (minutes != 0 ? 1 : 0) + (steps > 0 ? 1 : 0) > 1) {
            throw new IllegalArgumentException("a budget has iterations, minutes or steps, and only one of them");
        }
        if (iterations == 0 && steps == 0 && !(minutes > 0 && minutes <= MAX_MINUTES)) {
            throw new IllegalArgumentException("--minutes must be above 0, and at most ten million, not " + minutes);
        }
    }

    public static Budget ofIterations(long iterations) {
        if (iterations < 1) {
            throw new IllegalArgumentException("--iterations must be 1 or more, not " + iterations);
        }
        return new Budget(iterations, 0, 0);
    }

    public static Budget ofMinutes(double minutes) {
        return new Budget(0, minutes, 0);
    }

    /** Training ends with the iteration that reaches them. */
    public static Budget ofSteps(long steps) {
        if (steps < 1) {
            throw new IllegalArgumentException("--steps must be 1 or more, not " + steps);
        }
        return new Budget(0, 0, steps);
    }

    /** In iterations, seconds or steps. */
    public double total() {
        return used(iterations, 60 * minutes, steps);
    }

    /** In the units of {@link #total}. */
    public double used(long iterationsDone, double seconds, long stepsDone) {
        return iterations > 0 ? (double) iterationsDone : steps > 0 ? (double) stepsDone : seconds;
    }
}
