package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.cudaMemsetAsync;
import static org.metanav.cuda.Cuda.check;

import java.util.Locale;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.binding.Native;

/** The kernels' scratch space, after its counters. Calls take it in turns, so that neighbours needn't wait for each other. */
final class Scratch {
    private static final long BYTES_PER_COUNTER_BYTE = Native.MN_SCRATCH_UNIT / Integer.BYTES;
    private static final long STEP = Native.MN_SCRATCH_UNIT * BYTES_PER_COUNTER_BYTE;

    private final Stream stream;
    private final Native.mn_device queue;
    private final Workspace memory;
    private long bytes;
    private long used;

    Scratch(Stream stream, Native.mn_device queue) {
        this.stream = stream;
        this.queue = queue;
        memory = new Workspace(stream);
    }

    long bytes() {
        return bytes;
    }

    /** Gives the rest to the next call. */
    void offer() {
        Native.mn_queue_set_scratch(queue, next(), bytes - used, memory.address() + used / BYTES_PER_COUNTER_BYTE);
    }

    /** Returns the address of what that call took. */
    long take(long taken) {
        long address = next();
        used += taken;
        return address;
    }

    void rewind() {
        used = 0;
    }

    /** No launch may be waiting. */
    void grow(long wanted) {
        long size = (wanted + wanted / 4 + STEP - 1) / STEP * STEP;
        long counterBytes = size / BYTES_PER_COUNTER_BYTE;
        if (!memory.reserve(counterBytes + size)) {
            throw new DeviceException(String.format(
                    Locale.ROOT, "out of memory on the GPU: %,d MiB more are needed for scratch space", size >> 20));
        }
        bytes = size;
        rewind();
        check(cudaMemsetAsync(Cuda.at(memory.address()), 0, counterBytes, stream.handle), "clearing counters");
    }

    private long next() {
        return memory.address() + bytes / BYTES_PER_COUNTER_BYTE + used;
    }
}
