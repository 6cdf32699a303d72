package org.metanav.kernels;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Numbers in the caller's memory: an array, the remaining elements of a buffer, or a range on a GPU. It copies nothing,
 * never moves a buffer's position, and may be used for many calls. Memory must stay allocated until a call returns.
 */
public final class Span {
    /** CUDA's streams 0, 1 and 2 are constants. Any other is an aligned address, above the first page. */
    private static final long LEAST_STREAM_ADDRESS = 4096;

    private final Type type;
    private final long length;
    private final @Nullable Buffer buffer;
    private final long address;
    private final long stream;

    private Span(Type type, long length, @Nullable Buffer buffer, long address, long stream) {
        this.type = type;
        this.length = length;
        this.buffer = buffer;
        this.address = address;
        this.stream = stream;
    }

    private static Span over(Type type, Buffer slice, ByteOrder order) {
        long address = slice.isDirect() && order == ByteOrder.nativeOrder() ? addressOf(slice) : 0;
        return new Span(type, slice.remaining(), slice, address % type.bytes() == 0 ? address : 0, 0);
    }

    private static long addressOf(Buffer direct) {
        NativeLibrary.load();
        return new Pointer(direct).address();
    }

    public static Span of(float[] values) {
        return of(FloatBuffer.wrap(values));
    }

    public static Span of(double[] values) {
        return of(DoubleBuffer.wrap(values));
    }

    public static Span of(int[] values) {
        return of(IntBuffer.wrap(values));
    }

    public static Span of(byte[] values) {
        return of(ByteBuffer.wrap(values));
    }

    public static Span of(FloatBuffer values) {
        return over(Type.FLOAT, values.slice(), values.order());
    }

    /** A direct buffer in native order is the fastest on a CPU, since the inequality kernels work on it in place. */
    public static Span of(DoubleBuffer values) {
        return over(Type.DOUBLE, values.slice(), values.order());
    }

    public static Span of(IntBuffer values) {
        return over(Type.INT, values.slice(), values.order());
    }

    public static Span of(ByteBuffer values) {
        return over(Type.BYTE, values.slice(), ByteOrder.nativeOrder());
    }

    /**
     * Memory on a GPU. A call's work on it follows what the stream holds already, and precedes what it is given later.
     * Each call checks that the range lies in one allocation on its device. The values never reach the host, so they are
     * not checked.
     *
     * @param length in elements
     * @param stream a live {@code cudaStream_t}, or 0 for the default stream. CUDA offers no way to check it
     */
    public static Span onGpu(long address, Type type, long length, long stream) {
        if (address <= 0 || address % type.bytes() != 0) {
            throw new IllegalArgumentException("0x" + Long.toHexString(address) + " is no address of a " + type);
        }
        if (length < 1 || length > (Long.MAX_VALUE - address) / type.bytes()) {
            throw new IllegalArgumentException("a range on a GPU can't hold " + length + " elements");
        }
        if (stream < 0 || (stream > 2 && (stream < LEAST_STREAM_ADDRESS || stream % Long.BYTES != 0))) {
            throw new IllegalArgumentException("0x" + Long.toHexString(stream) + " is no CUDA stream");
        }
        return new Span(type, length, null, address, stream);
    }

    public Type type() {
        return type;
    }

    /** In elements. */
    public long length() {
        return length;
    }

    @Override
    public String toString() {
        return length + " of " + type + (buffer == null ? " on a GPU" : "");
    }

    /** Null on a GPU. */
    @Nullable
    Buffer buffer() {
        return buffer;
    }

    /** Where kernels can work on it in place, or 0. */
    long address() {
        return address;
    }

    long stream() {
        return stream;
    }

    long bytes() {
        return length * type.bytes();
    }
}
