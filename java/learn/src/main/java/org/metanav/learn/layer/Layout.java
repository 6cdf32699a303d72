package org.metanav.learn.layer;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.metanav.learn.io.HostTensor;

/**
 * Where a network's weights lie in one flat buffer. Layers add their matrices as they are built, in the order that the
 * kernels read fastest, and say how those appear in a checkpoint, which has PyTorch's names and order.
 */
public final class Layout {
    public static final int MAX_WEIGHTS = 1 << 30;
    private static final int ALIGNMENT = 16;

    /** A row-major matrix of weights, the {@code number}-th of its layout. */
    public record Matrix(int number, int offset, int rows, int cols) {
        int position(int row, int col) {
            return offset + row * cols + col;
        }
    }

    /** A checkpoint's tensor: the matrices that hold it, its initial value from a draw in [-1, 1), and each position. */
    record Entry(List<Integer> dimensions, List<Matrix> home, DoubleUnaryOperator initial, IntUnaryOperator position) {
        int length() {
            return dimensions.stream().reduce(1, Math::multiplyExact);
        }

        long[] shape() {
            return dimensions.stream().mapToLong(Integer::longValue).toArray();
        }
    }

    private final List<Matrix> matrices = new ArrayList<>();
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private int size;

    Matrix addMatrix(long rows, long cols) {
        if (rows < 1 || cols < 1 || rows > (MAX_WEIGHTS - size) / cols) {
            throw new IllegalArgumentException("a layer of " + rows + " x " + cols
                    + " weights is empty, or takes the network past " + MAX_WEIGHTS);
        }
        Matrix matrix = new Matrix(matrices.size(), size, (int) rows, (int) cols);
        matrices.add(matrix);
        size += (matrix.rows * matrix.cols + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        return matrix;
    }

    void addEntry(
            String name, List<Integer> dimensions, List<Matrix> home, double deviation, IntUnaryOperator position) {
        double bound = deviation * Math.sqrt(3);
        add(name, new Entry(dimensions, List.copyOf(home), draw -> bound * draw, position));
    }

    private void add(String name, Entry entry) {
        if (entries.putIfAbsent(name, entry) != null) {
            throw new IllegalArgumentException("two layers have a tensor named " + name);
        }
    }

    /** Adds a matrix that a checkpoint holds transposed, as PyTorch holds a linear layer's. */
    Matrix addTransposed(String name, int inputs, long outputs, double deviation) {
        Matrix matrix = addMatrix(inputs, outputs);
        addEntry(
                name,
                List.of(matrix.cols, inputs),
                List.of(matrix),
                deviation,
                i -> matrix.position(i % inputs, i / inputs));
        return matrix;
    }

    /** Adds the bias {@code name.bias}, which starts at zero, as some columns of a one-row matrix. */
    void addBias(String name, Matrix row, int firstCol, int cols) {
        addEntry(name + ".bias", List.of(cols), List.of(row), 0, i -> row.position(0, firstCol + i));
    }

    /** Adds one number that no layer owns, such as a learned rate. */
    public Matrix addScalar(String name, double initial) {
        Matrix matrix = addMatrix(1, 1);
        add(name, new Entry(List.of(1), List.of(matrix), draw -> initial, i -> matrix.offset));
        return matrix;
    }

    /** A layout that serves the same layers, and can grow without changing this one. */
    public Layout copy() {
        Layout copy = new Layout();
        copy.matrices.addAll(matrices);
        copy.entries.putAll(entries);
        copy.size = size;
        return copy;
    }

    /** The tensors' names, in order. */
    public List<String> names() {
        return List.copyOf(entries.keySet());
    }

    /**
     * The numbers of the matrices that hold some layers. {@code a} names the tensor {@code a} and all {@code a.*}. Heads
     * that share a matrix must be named together.
     */
    public Set<Integer> matricesOf(Collection<String> layers) {
        for (String layer : layers) {
            if (entries.keySet().stream().noneMatch(name -> isIn(name, layer))) {
                throw new IllegalArgumentException("there is no layer '" + layer + "': the tensors are " + names());
            }
        }
        Predicate<String> chosen = name -> layers.stream().anyMatch(layer -> isIn(name, layer));
        Set<Integer> numbers = new TreeSet<>();
        names().stream().filter(chosen).forEach(name -> numbers.addAll(homeOf(name)));
        for (String name : names()) {
            if (!chosen.test(name) && !Collections.disjoint(numbers, homeOf(name))) {
                throw new IllegalArgumentException(name + " is computed with " + layers + ", so choose it too");
            }
        }
        return numbers;
    }

    private static boolean isIn(String name, String layer) {
        return name.equals(layer) || name.startsWith(layer + ".");
    }

    /** The numbers of the matrices that hold all or part of one tensor. */
    public List<Integer> homeOf(String name) {
        return Objects.requireNonNull(entries.get(name), name).home.stream()
                .map(Matrix::number)
                .toList();
    }

    /** Each tensor's dimensions, in order. */
    public Map<String, List<Integer>> shapes() {
        Map<String, List<Integer>> shapes = new LinkedHashMap<>();
        entries.forEach((name, entry) -> shapes.put(name, entry.dimensions));
        return shapes;
    }

    /** How many weights the tensors hold. */
    public int weightCount() {
        return entries.values().stream().mapToInt(Entry::length).sum();
    }

    /** The tensors that {@link Parameters#initialise} draws. */
    public Map<String, HostTensor> initialWeights(long seed) {
        return named(initialValues(seed));
    }

    float[] initialValues(long seed) {
        Random random = new Random(seed);
        float[] values = new float[size];
        for (Entry entry : entries.values()) {
            for (int i = 0, length = entry.length(); i < length; i++) {
                values[entry.position().applyAsInt(i)] =
                        (float) entry.initial().applyAsDouble(2 * random.nextDouble() - 1);
            }
        }
        return values;
    }

    Map<String, HostTensor> named(float[] values) {
        Map<String, HostTensor> tensors = new LinkedHashMap<>();
        entries.forEach((name, entry) -> {
            float[] ordered = new float[entry.length()];
            for (int i = 0; i < ordered.length; i++) {
                ordered[i] = values[entry.position().applyAsInt(i)];
            }
            tensors.put(name, HostTensor.of(ordered, entry.shape()));
        });
        return tensors;
    }

    public List<Matrix> matrices() {
        return List.copyOf(matrices);
    }

    Map<String, Entry> entries() {
        return entries;
    }

    /** The buffer's length, with the zeros that align its matrices. */
    public int size() {
        return size;
    }
}
