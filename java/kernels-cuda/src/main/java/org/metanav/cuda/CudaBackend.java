package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.cudaEventElapsedTime;
import static org.bytedeco.cuda.global.cudart.cudaMemGetInfo;
import static org.bytedeco.cuda.global.cudart.cudaMemcpyAsync;
import static org.bytedeco.cuda.global.cudart.cudaMemcpyDefault;
import static org.metanav.cuda.Cuda.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Launches;
import org.metanav.kernels.Precision;
import org.metanav.kernels.backend.Backend;
import org.metanav.kernels.backend.SharedLinear;
import org.metanav.kernels.binding.Native;

/** One GPU with one stream. Whatever else goes on that stream first flushes the queue, if it depends on that. */
final class CudaBackend implements Backend {
    /** Below this a library saves less than it costs to end a graph, and to run the epilogue apart. */
    static final double LEAST_LIBRARY_FLOPS = 2e10;
    /** Up to here a count is rounded to a power of two, and from here on by at most an eighth. */
    private static final long COARSE_COUNTS = 1 << 16;

    private final Stream stream;
    private final Precision precision;
    private final String description;
    private final double leastLibraryFlops;
    private final long memoryBytes;
    private final LaunchQueue queue;
    private final Staging staging;
    private final Callers callers;
    private final List<Library> libraries = new ArrayList<>();
    private final CUevent_st start;
    private final CUevent_st end;
    private boolean startsTiming;
    private long libraryCalls;

    private CudaBackend(Stream stream, Gpu gpu, Precision precision, Set<Feature> features, double leastLibraryFlops) {
        this.stream = stream;
        this.precision = precision;
        this.leastLibraryFlops = leastLibraryFlops;
        description = "cuda:" + gpu.ordinal() + " (" + gpu.name() + ", " + precision
                + features.stream().sorted().map(feature -> ", " + feature).collect(Collectors.joining()) + ")";
        SizeTPointer free = Cuda.size();
        SizeTPointer total = Cuda.size();
        check(cudaMemGetInfo(free, total), "reading the device's memory");
        memoryBytes = total.get();
        queue = new LaunchQueue(stream, gpu, precision, features.contains(Feature.GRAPHS));
        staging = new Staging(stream);
        callers = new Callers(stream, gpu.ordinal());
        start = stream.newEvent();
        end = stream.newEvent();
        if (features.contains(Feature.CUBLAS)) {
            libraries.add(new Cublas(stream, precision));
        }
        if (features.contains(Feature.CUDNN)) {
            libraries.add(new Cudnn(stream, precision));
        }
    }

    /** A library that isn't installed is a {@link LinkageError}. */
    static CudaBackend open(Gpu gpu, Precision precision, Set<Feature> features, double leastLibraryFlops) {
        Stream stream = new Stream(gpu.ordinal());
        try {
            return new CudaBackend(stream, gpu, precision, features, leastLibraryFlops);
        } catch (RuntimeException | LinkageError e) {
            stream.close();
            throw e;
        }
    }

    @Override
    public Native.mn_device handle() {
        return queue.handle;
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public Precision precision() {
        return precision;
    }

    @Override
    public boolean isGpu() {
        return true;
    }

    @Override
    public long memoryBytes() {
        return memoryBytes;
    }

    @Override
    public long allocate(long bytes) {
        stream.enter();
        return stream.allocate(bytes);
    }

    @Override
    public void free(long address) {
        try {
            flush();
        } finally {
            queue.forgetGraphs();
            stream.free(address);
        }
    }

    /** It overtakes the queue if it can, which leaves that in one piece. */
    @Override
    public void upload(long address, long bytes, HostCopy fromArray) {
        if (startsTiming || queue.calls.anyCallTouches(address, bytes)) {
            flush();
        }
        stream.enter();
        staging.upload(address, bytes, fromArray);
    }

    @Override
    public void download(long address, long bytes, HostCopy toArray) {
        flush();
        staging.download(address, bytes, toArray);
    }

    @Override
    public void requireForeign(long address, long bytes) {
        stream.enter();
        callers.requireForeign(address, bytes);
    }

    @Override
    public void copy(long to, long from, long bytes) {
        flush();
        check(cudaMemcpyAsync(Cuda.at(to), Cuda.at(from), bytes, cudaMemcpyDefault, stream.handle), "a copy");
    }

    @Override
    public void follow(long theirs) {
        flush();
        callers.follow(theirs);
    }

    @Override
    public void precede(long theirs) {
        flush();
        callers.precede(theirs);
    }

    @Override
    public int launch(IntSupplier kernel) {
        stream.enter();
        return queue.add(kernel);
    }

    @Override
    public void touches(long address, long bytes, boolean writes) {
        queue.calls.touch(address, bytes, writes);
    }

    @Override
    public void submit() {
        flush();
    }

    @Override
    public void synchronize() {
        flush();
        stream.await();
    }

    /** The clock starts when the calls reach the stream, so it leaves Java's share out. */
    @Override
    public long time(Runnable calls) {
        synchronize();
        startsTiming = true;
        calls.run();
        flush();
        stream.record(end);
        stream.await();
        float[] millis = {0};
        check(cudaEventElapsedTime(millis, start, end), "timing");
        return Math.round(millis[0] * 1e6);
    }

    /** Profilers give a kernel to the range in which it was launched. */
    @Override
    public void mark(@Nullable String name) {
        flush();
        Native.mn_queue_mark(queue.handle, name);
    }

    @Override
    public long bucket(long count) {
        long step = Math.max(1, count <= COARSE_COUNTS ? Long.highestOneBit(count) : Long.highestOneBit(count) / 8);
        return (count + step - 1) / step * step;
    }

    @Override
    public SharedLinear.@Nullable Routine routineFor(SharedLinear work) {
        if (work.flops() < leastLibraryFlops) {
            return null;
        }
        stream.enter();
        for (Library library : libraries) {
            SharedLinear.Routine routine = library.routineFor(work);
            if (routine != null) {
                return (left, right, out, accumulate) -> {
                    flush();
                    routine.run(left, right, out, accumulate);
                    libraryCalls++;
                };
            }
        }
        return null;
    }

    @Override
    public Launches launches() {
        return new Launches(queue.launches(), queue.replayed(), libraryCalls);
    }

    @Override
    public void close() {
        stream.close();
    }

    private void flush() {
        stream.enter();
        if (startsTiming) {
            startsTiming = false;
            stream.record(start);
        }
        queue.flush();
    }
}
