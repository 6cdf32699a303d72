package org.metanav.kernels;

import java.util.ArrayList;
import java.util.List;

/**
 * Device memory that is handed out in order and taken back all at once. Work that resets its arena before each round
 * allocates nothing once the arena has grown to fit. Using a tensor after a reset or a close throws.
 */
public final class Arena implements AutoCloseable {
    /** Gives each tensor an allocation of exactly its size, so that AddressSanitizer sees where it ends. */
    private static final boolean EXACT = Boolean.getBoolean("metanav.exactAllocations");

    private static final long ALIGNMENT = EXACT ? 1 : 64;
    private static final long LEAST_CHUNK_BYTES = 4L << 20;
    private static final long MAX_TENSOR_BYTES = 1L << 48;

    private record Chunk(long address, long bytes) {}

    private final Device device;
    private final List<Chunk> chunks = new ArrayList<>();
    private long usedOfLastChunk;
    private long usedBytes;
    private long plannedBytes;
    private long generation;
    private boolean closed;

    public Arena(Device device) {
        this.device = device;
    }

    public Device device() {
        return device;
    }

    /** A tensor whose contents are undefined. */
    public Tensor allocate(Type type, Shape shape) {
        if (shape.elements() > MAX_TENSOR_BYTES / type.bytes()) {
            throw new DeviceException("no device has the memory for a tensor of " + shape);
        }
        long elements = (long) shape.rows().bound() * shape.cols();
        long bytes = (elements * type.bytes() + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        synchronized (device) {
            if (closed) {
                throw new IllegalStateException("the arena is closed");
            }
            if (EXACT || chunks.isEmpty() || usedOfLastChunk + bytes > chunks.get(chunks.size() - 1).bytes) {
                long least = Math.max(LEAST_CHUNK_BYTES, chunks.isEmpty() ? plannedBytes : usedBytes / 8);
                long size = Math.max(bytes, EXACT ? 1 : least);
                plannedBytes = 0;
                chunks.add(new Chunk(device.allocate(size), size));
                usedOfLastChunk = 0;
            }
            long address = chunks.get(chunks.size() - 1).address + usedOfLastChunk;
            usedOfLastChunk += bytes;
            usedBytes += bytes;
            return new Tensor(this, generation, address, type, shape);
        }
    }

    public Tensor allocate(Type type, Rows rows, int cols) {
        return allocate(type, new Shape(rows, cols));
    }

    public Tensor floats(Rows rows, int cols) {
        return allocate(Type.FLOAT, rows, cols);
    }

    public Tensor upload(Rows rows, int cols, float[] values) {
        return floats(rows, cols).set(values);
    }

    public Tensor upload(Rows rows, int cols, double[] values) {
        return allocate(Type.DOUBLE, rows, cols).set(values);
    }

    public Tensor upload(Rows rows, int cols, int[] values) {
        return allocate(Type.INT, rows, cols).set(values);
    }

    public Tensor upload(Rows rows, int cols, long[] values) {
        return allocate(Type.LONG, rows, cols).set(values);
    }

    public Tensor upload(Rows rows, int cols, byte[] values) {
        return allocate(Type.BYTE, rows, cols).set(values);
    }

    /** Ends the life of all tensors. If they took several chunks, the next round gets one, with room to spare. */
    public void reset() {
        synchronized (device) {
            long used = usedBytes;
            generation++;
            usedOfLastChunk = 0;
            usedBytes = 0;
            if (chunks.size() > 1) {
                freeChunks();
                plannedBytes = used + roomToSpare(used);
            }
        }
    }

    @Override
    public void close() {
        synchronized (device) {
            closed = true;
            generation++;
            freeChunks();
        }
    }

    /** A tensor in memory that someone else owns. */
    Tensor foreign(long address, Type type, Shape shape) {
        synchronized (device) {
            return new Tensor(this, generation, address, type, shape);
        }
    }

    /** Call it under the device's lock. */
    void requireLive(long tensorGeneration) {
        if (tensorGeneration != generation) {
            throw new IllegalStateException("the tensor's arena has been " + (closed ? "closed" : "reset"));
        }
    }

    /** A host's pages take no memory until they are touched, so there a later round may be up to twice as large. */
    private long roomToSpare(long used) {
        long unclaimed = device.memoryBytes() - device.allocatedBytes() - used;
        return Math.max(used / 8, device.isGpu() ? 0 : Math.min(used, unclaimed / 8));
    }

    /** Freeing waits for earlier work, and may report its error. A chunk is gone even then. */
    private void freeChunks() {
        while (!chunks.isEmpty()) {
            Chunk last = chunks.remove(chunks.size() - 1);
            device.free(last.address, last.bytes);
        }
    }
}
