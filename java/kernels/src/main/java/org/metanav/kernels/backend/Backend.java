package org.metanav.kernels.backend;

import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Launches;
import org.metanav.kernels.Precision;
import org.metanav.kernels.binding.Native;

/**
 * A processor's memory, and the order of its work. Calls come one at a time, from any thread, and take effect in
 * order. The defaults suit a processor that works at once.
 */
public interface Backend extends AutoCloseable {
    /** Moves a part of a Java array to or from an address that the host can reach. */
    interface HostCopy {
        void copy(long address, long firstByte, long bytes);
    }

    Native.mn_device handle();

    String description();

    Precision precision();

    boolean isGpu();

    /** The most bytes that can be allocated. */
    long memoryBytes();

    /** Returns 0 if there is no room. */
    long allocate(long bytes);

    void free(long address);

    default void upload(long address, long bytes, HostCopy fromArray) {
        fromArray.copy(address, 0, bytes);
    }

    default void download(long address, long bytes, HostCopy toArray) {
        toArray.copy(address, 0, bytes);
    }

    /** Refuses a range unless it lies in one allocation on this GPU, which the back end didn't make. */
    default void requireForeign(long address, long bytes) {
        throw new IllegalArgumentException("memory on a GPU can't be used on " + description());
    }

    /** Copies between ranges of a GPU's memory that don't overlap. */
    default void copy(long to, long from, long bytes) {
        throw new UnsupportedOperationException("only a GPU has memory of its own");
    }

    /** Later work waits for what another stream holds now. */
    default void follow(long stream) {}

    /** Another stream's later work waits for the work so far. */
    default void precede(long stream) {}

    /** Calls a kernel, perhaps more than once, and returns its last status. */
    default int launch(IntSupplier kernel) {
        return kernel.getAsInt();
    }

    /** The kernel that is being called reads this memory, and may write it. It touches no other. */
    default void touches(long address, long bytes, boolean writes) {}

    /** Starts the calls that are waiting. */
    default void submit() {}

    default void synchronize() {}

    /** Runs some calls alone on the device, and returns their nanoseconds there. */
    default long time(Runnable calls) {
        long start = System.nanoTime();
        calls.run();
        return System.nanoTime() - start;
    }

    /** Opens a named range for outside profilers or, without a name, closes one. */
    default void mark(@Nullable String name) {}

    /** Rounds a count that changes between iterations up, so that launches and addresses repeat. */
    default long bucket(long count) {
        return count;
    }

    /** A library's routine for this work, valid until the next call, or null if our own kernels should do it. */
    default SharedLinear.@Nullable Routine routineFor(SharedLinear work) {
        return null;
    }

    default Launches launches() {
        return Launches.NONE;
    }

    @Override
    void close();
}
