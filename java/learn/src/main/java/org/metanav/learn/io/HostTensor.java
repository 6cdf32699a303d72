package org.metanav.learn.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A row-major tensor on the Java heap, on its way to a file. It shares the array that it was made from. An empty shape
 * is a scalar.
 */
public final class HostTensor {
    /** Element types, named as safetensors names them. */
    public enum Dtype {
        F32(4),
        F64(8),
        I32(4),
        I64(8),
        U8(1);

        private final int bytes;

        Dtype(int bytes) {
            this.bytes = bytes;
        }

        /** The size of one element. */
        public int bytes() {
            return bytes;
        }
    }

    private final Dtype dtype;
    private final long[] shape;
    private final Object values;
    private final int length;

    private HostTensor(Dtype dtype, Object values, int length, long[] shape) {
        if (elementCount(shape) != length) {
            throw new IllegalArgumentException(
                    "shape " + Arrays.toString(shape) + " does not fit " + length + " values");
        }
        this.dtype = dtype;
        this.shape = shape.clone();
        this.values = values;
        this.length = length;
    }

    public static HostTensor of(float[] values, long... shape) {
        return new HostTensor(Dtype.F32, values, values.length, shape);
    }

    public static HostTensor of(double[] values, long... shape) {
        return new HostTensor(Dtype.F64, values, values.length, shape);
    }

    public static HostTensor of(int[] values, long... shape) {
        return new HostTensor(Dtype.I32, values, values.length, shape);
    }

    public static HostTensor of(long[] values, long... shape) {
        return new HostTensor(Dtype.I64, values, values.length, shape);
    }

    public static HostTensor of(byte[] values, long... shape) {
        return new HostTensor(Dtype.U8, values, values.length, shape);
    }

    /** Makes a tensor's values. */
    public interface Source {
        HostTensor get() throws IOException;
    }

    /** A tensor whose values are made only when it is written, so that a file can be larger than the heap. */
    public static HostTensor later(Dtype dtype, long[] shape, Source source) {
        return new HostTensor(dtype, source, Math.toIntExact(elementCount(shape)), shape);
    }

    /** This tensor, with its values at hand. */
    HostTensor loaded() throws IOException {
        HostTensor made = values instanceof Source source ? source.get() : this;
        if (made.dtype != dtype || !Arrays.equals(made.shape, shape)) {
            throw new IllegalArgumentException(
                    "a tensor of " + dtype + " " + Arrays.toString(shape) + " was made as another");
        }
        return made;
    }

    public Dtype dtype() {
        return dtype;
    }

    public long[] shape() {
        return shape.clone();
    }

    /** The number of elements. */
    public int length() {
        return length;
    }

    /** The values of an F32 tensor, not copied. */
    public float[] floats() {
        return (float[]) valuesOf(Dtype.F32);
    }

    /** The values of an F64 tensor, not copied. */
    public double[] doubles() {
        return (double[]) valuesOf(Dtype.F64);
    }

    /** The values of an I32 tensor, not copied. */
    public int[] ints() {
        return (int[]) valuesOf(Dtype.I32);
    }

    /** The values of an I64 tensor, not copied. */
    public long[] longs() {
        return (long[]) valuesOf(Dtype.I64);
    }

    /** The values of a U8 tensor, not copied. */
    public byte[] bytes() {
        return (byte[]) valuesOf(Dtype.U8);
    }

    /** Copies a run of elements to the start of {@code buffer}, in the buffer's byte order. */
    void copyTo(ByteBuffer buffer, int first, int count) {
        switch (dtype) {
            case F32 -> buffer.asFloatBuffer().put(floats(), first, count);
            case F64 -> buffer.asDoubleBuffer().put(doubles(), first, count);
            case I32 -> buffer.asIntBuffer().put(ints(), first, count);
            case I64 -> buffer.asLongBuffer().put(longs(), first, count);
            case U8 -> buffer.put(0, bytes(), first, count);
        }
    }

    /** The product of the sizes, or -1 if one is negative or the product overflows. */
    static long elementCount(long[] shape) {
        long count = 1;
        for (long size : shape) {
            if (size < 0 || (size > 0 && count > Long.MAX_VALUE / size)) {
                return -1;
            }
            count *= size;
        }
        return count;
    }

    private Object valuesOf(Dtype wanted) {
        if (values instanceof Source) {
            throw new IllegalArgumentException("this tensor has no values until it is written to a file");
        }
        if (dtype != wanted) {
            throw new IllegalStateException("the tensor is " + dtype + ", not " + wanted);
        }
        return values;
    }
}
