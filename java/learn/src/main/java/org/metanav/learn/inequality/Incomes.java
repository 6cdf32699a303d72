package org.metanav.learn.inequality;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.InequalityKernels.Groups;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Span;
import org.metanav.kernels.Type;

/** One or many vectors of incomes. Their memory isn't copied, so don't change it during a call. */
public final class Incomes {
    /** A positive income lies within these bounds, so that sums and ratios stay in range. */
    public static final double LEAST = 1e-290;

    public static final double MOST = 1e290;

    static final String RANGE = "from " + LEAST + " to " + MOST;
    private static final int UNKNOWN = -2;

    final Span values;
    final int[] lengths;
    final int @Nullable [] groups;
    /** The position of the first zero, -1 for none, or {@link #UNKNOWN}. */
    private final int firstZero;

    private Incomes(Span values, int[] lengths, int @Nullable [] groups, int firstZero) {
        this.values = values;
        this.lengths = lengths;
        this.groups = groups;
        this.firstZero = firstZero;
    }

    /** Doubles that may change between calls. Each call checks them, unless they are on a GPU. */
    public static Incomes of(Span values) {
        if (values.type() != Type.DOUBLE || values.length() < 1 || values.length() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("incomes must be from 1 to 2^31 - 1 doubles, not " + values);
        }
        return new Incomes(values, new int[] {(int) values.length()}, null, UNKNOWN);
    }

    /** Checks the values at once. */
    public static Incomes of(double... values) {
        if (values.length == 0) {
            throw new IllegalArgumentException("there are no incomes");
        }
        int firstZero = -1;
        for (int i = 0; i < values.length; i++) {
            if (!isInRange(values[i])) {
                if (values[i] != 0) {
                    throw new IllegalArgumentException(
                            "the income at position " + i + " is " + values[i] + ", but must be 0, or " + RANGE);
                }
                firstZero = firstZero < 0 ? i : firstZero;
            }
        }
        return new Incomes(Span.of(values), new int[] {values.length}, null, firstZero);
    }

    /** With any number as the label of each income's group, for the parts of Theil. */
    public Incomes groupedBy(int... labels) {
        if (labels.length != count()) {
            throw new IllegalArgumentException(count() + " incomes have " + labels.length + " group labels");
        }
        return new Incomes(values, lengths, labels, firstZero);
    }

    /** As consecutive vectors of these lengths, each with an index of its own. */
    public Incomes splitInto(int... vectorLengths) {
        if (Arrays.stream(vectorLengths).anyMatch(length -> length < 1)
                || Arrays.stream(vectorLengths).asLongStream().sum() != count()) {
            throw new IllegalArgumentException("the lengths must be positive, and add up to " + count());
        }
        return new Incomes(values, vectorLengths.clone(), groups, firstZero);
    }

    /** Known only for incomes that were made from an array. */
    public boolean hasZero() {
        if (firstZero == UNKNOWN) {
            throw new IllegalStateException("a span's values are read only by a calculator");
        }
        return firstZero >= 0;
    }

    int count() {
        return (int) values.length();
    }

    static boolean isInRange(double income) {
        return income >= LEAST && income <= MOST;
    }

    /** Refuses a zero that is known already, and that the measure can't take. */
    IncomeCheck checkFor(Inequality measure) {
        if (firstZero >= 0 && !measure.isDefinedAtZero()) {
            throw new ArithmeticException(measure + whyNotFinite());
        }
        return new IncomeCheck(measure);
    }

    String whyNotFinite() {
        return switch (firstZero) {
            case UNKNOWN -> " overflows for these incomes, or one of them is zero or out of range";
            case -1 -> " overflows for these incomes";
            default -> " is undefined for the zero income at position " + firstZero;
        };
    }

    /** Puts any labels on the device, renumbered if they lie outside [0, labels.length). */
    public static Groups upload(Arena arena, Rows rows, int[] labels) {
        var range = Arrays.stream(labels).summaryStatistics();
        if (range.getMin() >= 0 && range.getMax() < labels.length) {
            return new Groups(arena.upload(rows, 1, labels), range.getMax() + 1);
        }
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] dense = Arrays.stream(labels)
                .map(label -> numbers.computeIfAbsent(label, unused -> numbers.size()))
                .toArray();
        return new Groups(arena.upload(rows, 1, dense), numbers.size());
    }
}
