package org.metanav.kernels;

import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.backend.Backend;
import org.metanav.kernels.binding.Native;

/**
 * A processor with its memory. Any thread may use it, and calls run one at a time. Closing it waits for the running
 * call and frees all its arenas; after that every use throws, and a second close does nothing.
 */
public final class Device implements AutoCloseable {
    public static final int MAX_THREADS = 1024;
    private static final Cleaner CLEANER = Cleaner.create();

    private final Backend backend;
    private final int threads;
    private final List<String> notes;
    private final Call call;
    private final Cleaner.Cleanable cleanable;
    private final long memoryBytes;
    private @Nullable Profiler profiler;
    private long allocatedBytes;
    private boolean closed;

    Device(Backend backend, int threads, List<String> notes) {
        this.backend = backend;
        this.threads = threads;
        this.notes = List.copyOf(notes);
        memoryBytes = backend.memoryBytes();
        call = new Call(this, backend);
        cleanable = CLEANER.register(this, backend::close);
    }

    /** A GPU that passes its first-use check, or else the CPU, with a thread for each processor. */
    public static Device best() {
        return open("auto", defaultThreads());
    }

    public static int defaultThreads() {
        return Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
    }

    /** How many GPUs there are. Without any, the {@link DeviceException} says why. */
    public static int gpuCount() {
        return DeviceChoice.gpus().count();
    }

    public static Device open(String name, int threads) {
        return open(name, threads, Precision.FP32);
    }

    /** Opens {@code auto}, {@code cpu}, {@code cuda} or {@code cuda:N}. The threads are the host's. */
    public static Device open(String name, int threads, Precision precision) {
        return new DeviceChoice(threads, precision).open(name);
    }

    public static Device cpu(int threads) {
        return open("cpu", threads);
    }

    /** The CPU at one instruction set. The portable kernels leave large products to OpenBLAS, which is faster. */
    public static Device cpu(int threads, InstructionSet instructions) {
        return cpu(threads, instructions, instructions.prefersOpenBlas());
    }

    public static Device cpu(int threads, InstructionSet instructions, boolean openBlas) {
        return new Device(
                new CpuBackend(checkedThreads(threads), instructions, openBlas, Precision.FP32), threads, List.of());
    }

    /** For back ends that check themselves. The device owns the back end. */
    public static Device over(Backend backend) {
        return new Device(backend, 1, List.of());
    }

    static int checkedThreads(int threads) {
        if (threads < 1 || threads > MAX_THREADS) {
            throw new IllegalArgumentException("threads must be from 1 to " + MAX_THREADS + ", not " + threads);
        }
        return threads;
    }

    /** How many of the host's threads work for this device. */
    public int threads() {
        return threads;
    }

    public boolean isGpu() {
        return backend.isGpu();
    }

    /** The precision in use: float32, where the processor lacks the one that was asked for. */
    public Precision precision() {
        return backend.precision();
    }

    /** Sentences for the user: why this is the CPU, or which library or precision is not used. */
    public List<String> notes() {
        return notes;
    }

    /** The most that this device's arenas can hold. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /** The bytes that this device's arenas hold. */
    public synchronized long allocatedBytes() {
        return allocatedBytes;
    }

    /** Since the device was opened. A CPU has none. */
    public synchronized Launches launches() {
        return backend().launches();
    }

    /** Starts the calls so far, so that a GPU works while the host prepares more. It doesn't wait. */
    public synchronized void submit() {
        backend().submit();
    }

    /** Waits until all calls have run. Reading a tensor waits too. */
    public synchronized void synchronize() {
        backend().synchronize();
    }

    /** Names some work, for {@link #profile} and as an NVTX range. */
    public <T> T phase(String name, Supplier<T> work) {
        mark(name);
        try {
            return work.get();
        } finally {
            mark(null);
        }
    }

    /** Runs the work with each kernel and transfer timed alone. Other threads wait meanwhile. */
    public synchronized List<Profiler.Entry> profile(Runnable work) {
        Profiler outer = profiler;
        Profiler own = new Profiler(backend());
        profiler = own;
        try {
            work.run();
            return own.entries();
        } finally {
            profiler = outer;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        allocatedBytes = 0;
        cleanable.clean();
    }

    @Override
    public String toString() {
        return backend.description();
    }

    void launch(String kernel, ToIntFunction<Call> body) {
        launch(kernel, () -> 0, body);
    }

    synchronized void launch(String kernel, DoubleSupplier flops, ToIntFunction<Call> body) {
        run(kernel, flops, call::bytesTouched, () -> {
            if (backend.launch(() -> body.applyAsInt(call.begin())) != Native.MN_OK) {
                throw new DeviceException(String.format(
                        Locale.ROOT, "out of memory on %s for the scratch space of %s: %s", this, kernel, usage()));
            }
        });
    }

    synchronized void upload(Tensor tensor, long bytes, Backend.HostCopy copy) {
        run(Profiler.UPLOAD, () -> 0, () -> bytes, () -> backend.upload(call.address(tensor), bytes, copy));
    }

    synchronized void download(Tensor tensor, long bytes, Backend.HostCopy copy) {
        run(Profiler.DOWNLOAD, () -> 0, () -> bytes, () -> backend.download(call.address(tensor), bytes, copy));
    }

    private void run(String name, DoubleSupplier flops, DoubleSupplier bytes, Runnable calls) {
        requireOpen();
        if (profiler == null) {
            calls.run();
        } else {
            profiler.record(name, flops, bytes, calls);
        }
    }

    long bucket(long count) {
        return backend.bucket(count);
    }

    /** An operating system may grant more than it has and kill the process later, so the limit is checked here. */
    synchronized long allocate(long bytes) {
        requireOpen();
        long address = bytes > memoryBytes - allocatedBytes ? 0 : backend.allocate(bytes);
        if (address == 0) {
            throw new DeviceException(String.format(
                    Locale.ROOT, "out of memory on %s: %,d MiB more are needed, and %s", this, bytes >> 20, usage()));
        }
        allocatedBytes += bytes;
        return address;
    }

    synchronized void free(long address, long bytes) {
        if (!closed) {
            allocatedBytes -= bytes;
            backend.free(address);
        }
    }

    /** Use it under the device's lock. */
    Backend backend() {
        requireOpen();
        return backend;
    }

    private synchronized void mark(@Nullable String name) {
        if (!closed) {
            backend.mark(name);
        }
        if (profiler != null) {
            profiler.mark(name);
        }
    }

    private String usage() {
        return String.format(
                Locale.ROOT, "%,d of %,d MiB are in use by metanav", allocatedBytes >> 20, memoryBytes >> 20);
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the device is closed");
        }
    }
}
