package org.metanav.learn.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;

/**
 * The memory of an object that a host program holds. Calls run one at a time, and closing waits for the running one.
 * Use after that throws, and so does a call from within a call, as from the host's callback.
 */
public final class Handle implements AutoCloseable {
    private final String name;
    private final Device device;
    private final List<Runnable> releases = new ArrayList<>();
    private boolean busy;
    private boolean closed;

    public Handle(String name, Device device) {
        this.name = name;
        this.device = Objects.requireNonNull(device);
    }

    /** It is closed with this. */
    public Arena arena() {
        Arena arena = new Arena(device);
        onClose(arena::close);
        return arena;
    }

    public synchronized void onClose(Runnable release) {
        releases.add(release);
    }

    public synchronized <T> T call(Supplier<T> work) {
        if (closed) {
            throw new IllegalStateException("the " + name + " is closed");
        }
        requireIdle();
        busy = true;
        try {
            return work.get();
        } finally {
            busy = false;
        }
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return this;
        });
    }

    private void requireIdle() {
        if (busy) {
            throw new IllegalStateException("the " + name + " can't be used from within one of its own calls");
        }
    }

    @Override
    public synchronized void close() {
        requireIdle();
        closed = true;
        releases.forEach(Runnable::run);
        releases.clear();
    }
}
