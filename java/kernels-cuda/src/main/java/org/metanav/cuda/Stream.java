package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.cudaEventCreate;
import static org.bytedeco.cuda.global.cudart.cudaEventDestroy;
import static org.bytedeco.cuda.global.cudart.cudaEventRecord;
import static org.bytedeco.cuda.global.cudart.cudaFree;
import static org.bytedeco.cuda.global.cudart.cudaSetDevice;
import static org.bytedeco.cuda.global.cudart.cudaStreamCreateWithFlags;
import static org.bytedeco.cuda.global.cudart.cudaStreamDestroy;
import static org.bytedeco.cuda.global.cudart.cudaStreamNonBlocking;
import static org.bytedeco.cuda.global.cudart.cudaStreamSynchronize;
import static org.metanav.cuda.Cuda.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.cudart.CUstream_st;

/** One GPU's stream of work, and all that must be released with it. */
final class Stream implements AutoCloseable {
    final CUstream_st handle = new CUstream_st();
    private final int ordinal;
    private final Set<Long> allocations = new HashSet<>();
    private final Deque<Runnable> releases = new ArrayDeque<>();

    Stream(int ordinal) {
        this.ordinal = ordinal;
        enter();
        check(cudaStreamCreateWithFlags(handle, cudaStreamNonBlocking), "making a stream");
    }

    /** CUDA keeps a current device for each thread, and any thread may call. */
    void enter() {
        check(cudaSetDevice(ordinal), "choosing the device");
    }

    void await() {
        check(cudaStreamSynchronize(handle), "the work on the device");
    }

    CUevent_st newEvent() {
        CUevent_st event = new CUevent_st();
        check(cudaEventCreate(event), "making an event");
        onClose(() -> cudaEventDestroy(event));
        return event;
    }

    void record(CUevent_st event) {
        check(cudaEventRecord(event, handle), "recording an event");
    }

    /** Returns 0 if there is no room. */
    long allocate(long bytes) {
        long address = Cuda.allocate(bytes);
        if (address != 0) {
            allocations.add(address);
        }
        return address;
    }

    /** It waits, since earlier work may still use the memory. An error stays for the next call to report. */
    void free(long address) {
        if (allocations.remove(address)) {
            cudaStreamSynchronize(handle);
            cudaFree(Cuda.at(address));
        }
    }

    boolean owns(long allocation) {
        return allocations.contains(allocation);
    }

    void onClose(Runnable release) {
        releases.push(release);
    }

    /** It ignores errors: after a fault on the device, every call has one. */
    @Override
    public void close() {
        cudaSetDevice(ordinal);
        cudaStreamSynchronize(handle);
        releases.forEach(Runnable::run);
        allocations.forEach(address -> cudaFree(Cuda.at(address)));
        cudaStreamDestroy(handle);
    }
}
