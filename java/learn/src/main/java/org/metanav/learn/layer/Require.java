package org.metanav.learn.layer;

/** Checks of the caller's numbers, which return what passes. */
public final class Require {
    private Require() {}

    public static int within(String what, long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(what + " must be from " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }

    public static double between(String what, double value, double least, double most) {
        if (!(value >= least && value <= most)) {
            throw new IllegalArgumentException(what + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** How many rows of this width there are: at least one, and no part of one. */
    public static int rows(String what, long length, int width) {
        if (length == 0 || length % width != 0 || length / width > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    what + " must be one or more rows of " + width + ", not " + length + " numbers");
        }
        return (int) (length / width);
    }

    public static float[] finite(String what, float[] values) {
        int wrong = firstNotFinite(values);
        if (wrong >= 0) {
            throw new IllegalArgumentException(what + " holds " + values[wrong] + " at position " + wrong);
        }
        return values;
    }

    /** For what has been computed from numbers that were finite. */
    public static float[] finiteResult(String what, float[] values) {
        if (firstNotFinite(values) >= 0) {
            throw new ArithmeticException(what + " is not finite: the rates, weights or inputs are too large");
        }
        return values;
    }

    public static int firstNotFinite(float[] values) {
        for (int i = 0; i < values.length; i++) {
            if (!Float.isFinite(values[i])) {
                return i;
            }
        }
        return -1;
    }
}
