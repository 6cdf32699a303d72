package org.metanav.learn.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.metanav.learn.io.HostTensor;

/** Named weights in double precision, and layers as plain loops in PyTorch's layout. */
record Plain(Map<String, Integer> starts, Map<String, long[]> shapes, double[] values) {
    static Plain of(Map<String, HostTensor> tensors) {
        Map<String, Integer> starts = new LinkedHashMap<>();
        Map<String, long[]> shapes = new LinkedHashMap<>();
        double[] values = new double
                [tensors.values().stream().mapToInt(HostTensor::length).sum()];
        int next = 0;
        for (Map.Entry<String, HostTensor> named : tensors.entrySet()) {
            starts.put(named.getKey(), next);
            shapes.put(named.getKey(), named.getValue().shape());
            for (float value : named.getValue().floats()) {
                values[next++] = value;
            }
        }
        return new Plain(starts, shapes, values);
    }

    Plain with(double[] others) {
        return new Plain(starts, shapes, others);
    }

    String nameAt(int position) {
        return starts.keySet().stream()
                .filter(name -> starts.get(name) <= position)
                .reduce((a, b) -> b)
                .orElseThrow();
    }

    double at(String name, int position) {
        return values[starts.get(name) + position];
    }

    double[] linear(String name, double[] x) {
        int weight = starts.get(name + ".weight");
        double[] y = new double[(int) shapes.get(name + ".bias")[0]];
        for (int out = 0; out < y.length; out++) {
            y[out] = at(name + ".bias", out);
            for (int in = 0; in < x.length; in++) {
                y[out] += values[weight + out * x.length + in] * x[in];
            }
        }
        return y;
    }

    double[] convolution(String name, double[] image, int side, int padding) {
        int inputs = image.length / (side * side);
        int weight = starts.get(name + ".weight");
        int after = side + 2 * padding - 2;
        return map((int) shapes.get(name + ".bias")[0] * after * after, i -> {
            int out = i / (after * after);
            double sum = at(name + ".bias", out);
            for (int k = 0; k < 9 * inputs; k++) {
                int y = i / after % after + k / 3 % 3 - padding;
                int x = i % after + k % 3 - padding;
                if (Math.min(x, y) >= 0 && Math.max(x, y) < side) {
                    sum += values[weight + out * 9 * inputs + k] * image[(k / 9 * side + y) * side + x];
                }
            }
            return sum;
        });
    }

    static double[] pool(double[] image, int side, ToDoubleFunction<DoubleStream> reduction) {
        int after = side / 2;
        return map(image.length / (side * side) * after * after, i -> {
            int corner = (i / (after * after) * side + i / after % after * 2) * side + i % after * 2;
            return reduction.applyAsDouble(IntStream.of(0, 1, side, side + 1).mapToDouble(k -> image[corner + k]));
        });
    }

    static double[] relu(double[] x) {
        return map(x.length, i -> Math.max(0, x[i]));
    }

    static double[] logSoftmax(double[] x) {
        double total = Math.log(sum(x.length, i -> Math.exp(x[i])));
        return map(x.length, i -> x[i] - total);
    }

    static double[] map(int length, IntToDoubleFunction element) {
        double[] values = new double[length];
        Arrays.setAll(values, element);
        return values;
    }

    static double sum(int length, IntToDoubleFunction term) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            sum += term.applyAsDouble(i);
        }
        return sum;
    }

    static double[] row(float[] rows, int row, int width) {
        return map(width, i -> rows[row * width + i]);
    }

    static float[] noise(Random random, int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }

    /** Central differences. */
    static double[] slopes(double[] at, double step, ToDoubleFunction<double[]> function) {
        return map(at.length, i -> {
            double[] moved = at.clone();
            moved[i] = at[i] + step;
            double above = function.applyAsDouble(moved);
            moved[i] = at[i] - step;
            return (above - function.applyAsDouble(moved)) / (2 * step);
        });
    }

    static void assertClose(double[] actual, double[] expected) {
        double scale = Arrays.stream(expected).map(Math::abs).max().orElseThrow();
        assertThat(scale).isGreaterThan(1e-4);
        assertThat(actual).hasSameSizeAs(expected);
        double worst = Arrays.stream(map(actual.length, i -> Math.abs(actual[i] - expected[i])))
                .max()
                .orElseThrow();
        assertThat(worst / scale).isLessThan(2e-4);
    }
}
