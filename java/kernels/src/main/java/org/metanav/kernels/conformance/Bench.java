package org.metanav.kernels.conformance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;

/** Makes one case's tensors, each between guards, and compares its results. */
final class Bench {
    /** Guards would hide a tensor's ends from AddressSanitizer. */
    private static final int GUARD = Boolean.getBoolean("metanav.exactAllocations") ? 0 : 64;

    private static final double INTEGER_GUARD = 113;

    final Arena arena;
    final Random random;
    private final String name;
    private final List<Tensor> guards = new ArrayList<>();
    private long hash;

    Bench(String name, Arena arena) {
        this.name = name;
        this.arena = arena;
        random = new Random(name.hashCode());
    }

    Rows ragged(int... counts) {
        return Rows.ragged(arena, counts);
    }

    /** A value that the device multiplies exactly, so that one tolerance serves every precision. */
    float gaussian() {
        return arena.device().precision().truncate((float) random.nextGaussian());
    }

    Mirror floats(Rows rows, int cols) {
        return of(Type.FLOAT, rows, cols, i -> gaussian());
    }

    /** An output that a kernel must overwrite. */
    Mirror blank(Type type, Rows rows, int cols) {
        return of(type, rows, cols, i -> guardOf(type));
    }

    Mirror of(Type type, Rows rows, int cols, IntToDoubleFunction element) {
        int length = rows.capacity() * cols;
        double[] padded = new double[length + 2 * GUARD];
        Arrays.setAll(padded, i -> i < GUARD || i >= GUARD + length ? guardOf(type) : element.applyAsDouble(i - GUARD));
        Tensor whole = arena.allocate(type, Rows.shared(padded.length), 1);
        write(whole, padded);
        guards.add(whole.view(0, Rows.shared(GUARD), 1));
        guards.add(whole.view(GUARD + length, Rows.shared(GUARD), 1));
        Tensor tensor = whole.view(GUARD, rows, cols);
        return new Mirror(tensor, read(tensor));
    }

    private static double guardOf(Type type) {
        return type == Type.FLOAT || type == Type.DOUBLE ? Double.NaN : INTEGER_GUARD;
    }

    /** The tolerance is relative to the largest expected value. A NaN passes only where one is expected. */
    void expect(String what, Tensor tensor, double[] expected, double tolerance) {
        expect(what, read(tensor), expected, tolerance);
    }

    void expect(String what, double[] actual, double[] expected, double tolerance) {
        if (actual.length != expected.length) {
            throw new Conformance.Failure(
                    name + ": " + what + " has " + actual.length + " values, not " + expected.length);
        }
        double allowed = tolerance
                * Arrays.stream(expected)
                        .filter(Double::isFinite)
                        .map(Math::abs)
                        .max()
                        .orElse(0);
        for (int i = 0; i < expected.length; i++) {
            if (!(Math.abs(actual[i] - expected[i]) <= allowed) && Double.compare(actual[i], expected[i]) != 0) {
                throw new Conformance.Failure(
                        name + ": " + what + "[" + i + "] is " + actual[i] + ", not " + expected[i]);
            }
        }
        hash = 31 * hash + Arrays.hashCode(actual);
    }

    long finish() {
        for (Tensor guard : guards) {
            expect(
                    "a guard",
                    guard,
                    IntStream.range(0, GUARD)
                            .mapToDouble(i -> guardOf(guard.type()))
                            .toArray(),
                    0);
        }
        return hash;
    }

    static double[] read(Tensor tensor) {
        double[] values = new double[(int) tensor.shape().elements()];
        switch (tensor.type()) {
            case FLOAT -> {
                float[] floats = tensor.toFloats();
                Arrays.setAll(values, i -> floats[i]);
            }
            case BYTE -> {
                byte[] bytes = tensor.toBytes();
                Arrays.setAll(values, i -> Byte.toUnsignedInt(bytes[i]));
            }
            case DOUBLE -> values = tensor.toDoubles();
            case INT -> values = Arrays.stream(tensor.toInts()).asDoubleStream().toArray();
            case LONG ->
                values = Arrays.stream(tensor.toLongs()).asDoubleStream().toArray();
        }
        return values;
    }

    private static void write(Tensor tensor, double[] values) {
        switch (tensor.type()) {
            case FLOAT -> {
                float[] floats = new float[values.length];
                IntStream.range(0, values.length).forEach(i -> floats[i] = (float) values[i]);
                tensor.set(floats);
            }
            case BYTE -> {
                byte[] bytes = new byte[values.length];
                IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) (int) values[i]);
                tensor.set(bytes);
            }
            case DOUBLE -> tensor.set(values);
            case INT ->
                tensor.set(Arrays.stream(values).mapToInt(value -> (int) value).toArray());
            case LONG ->
                tensor.set(
                        Arrays.stream(values).mapToLong(value -> (long) value).toArray());
        }
    }
}
