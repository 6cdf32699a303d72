package org.metanav.kernels;

import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.metanav.kernels.HostPieces.Direction;

/**
 * One call's traffic between the caller's {@link Span}s and an arena. A wrong input is an {@link
 * IllegalArgumentException}, and a result that fails its check an {@link ArithmeticException}. Tensors that lie in the
 * caller's memory must not be used once this is closed.
 */
public final class Exchange implements AutoCloseable {
    private final Arena arena;
    private final Device device;
    private final Map<Tensor, Span> borrowed = new HashMap<>();
    private final Set<Long> streams = new HashSet<>();

    public Exchange(Arena arena) {
        this.arena = arena;
        device = arena.device();
    }

    /** A copy of the span. */
    public Tensor read(String what, Span span, Type type, Shape shape, ValueCheck check) {
        admit(what, span, type, shape, false);
        Tensor tensor = arena.allocate(type, shape);
        requireInput(what, check, transfer(tensor, span, Direction.IN, check));
        return tensor;
    }

    /** The span itself where kernels can reach it, for kernels that stay in bounds even if it changes meanwhile. */
    public Tensor borrow(String what, Span span, Type type, Shape shape, ValueCheck check) {
        if (!canBorrow(span, shape)) {
            return read(what, span, type, shape, check);
        }
        admit(what, span, type, shape, false);
        Tensor tensor = over(span, shape);
        requireInput(what, check, transfer(tensor, span, Direction.IN_PLACE, check));
        return tensor;
    }

    /** Where to compute a result for {@link #write}: in the span itself, if kernels can reach it. */
    public Tensor roomFor(String what, Span span, Type type, Shape shape) {
        admit(what, span, type, shape, true);
        return canBorrow(span, shape) ? over(span, shape) : arena.allocate(type, shape);
    }

    public void write(String what, Tensor result, Span span, ValueCheck check) {
        admit(what, span, result.type(), result.shape(), true);
        long wrong = transfer(result, span, borrowed.get(result) == span ? Direction.IN_PLACE : Direction.OUT, check);
        if (wrong >= 0) {
            throw new ArithmeticException(what + ": the result at position " + wrong + " is not " + check.rule());
        }
    }

    /** Refuses a span that can't stand for such a tensor. */
    public void admit(String what, Span span, Type type, Shape shape, boolean written) {
        if (span.type() != type || span.length() != shape.elements()) {
            throw new IllegalArgumentException(what + " must be " + shape.elements() + " of " + type + ", not " + span);
        }
        Buffer buffer = span.buffer();
        if (buffer == null) {
            synchronized (device) {
                device.backend().requireForeign(span.address(), span.bytes());
                if (!streams.contains(span.stream())) {
                    device.backend().follow(span.stream());
                    streams.add(span.stream());
                }
            }
        } else if (written && buffer.isReadOnly()) {
            throw new IllegalArgumentException(what + " is a read-only buffer");
        }
    }

    private static void requireInput(String what, ValueCheck check, long wrong) {
        if (wrong >= 0) {
            throw new IllegalArgumentException(what + ": the value at position " + wrong + " must be " + check.rule());
        }
    }

    /** A GPU's kernels may touch the spare rows that an arena adds to a ragged tensor. */
    private boolean canBorrow(Span span, Shape shape) {
        return span.address() != 0
                && device.isGpu() == (span.buffer() == null)
                && shape.rows().bound() == shape.rows().capacity()
                && borrowed.values().stream()
                        .noneMatch(other -> other.address() < span.address() + span.bytes()
                                && span.address() < other.address() + other.bytes());
    }

    private Tensor over(Span span, Shape shape) {
        // Reading through the buffer throws if it belongs to a memory segment that has been freed.
        if (span.buffer() instanceof DoubleBuffer doubles) {
            doubles.get(0);
        }
        Tensor tensor = arena.foreign(span.address(), span.type(), shape);
        borrowed.put(tensor, span);
        return tensor;
    }

    /** Returns the first position that fails the check, or -1. */
    private long transfer(Tensor tensor, Span span, Direction direction, ValueCheck check) {
        Buffer buffer = span.buffer();
        if (buffer == null) {
            synchronized (device) {
                long own = tensor.liveAddress(device);
                if (direction == Direction.IN) {
                    device.backend().copy(own, span.address(), span.bytes());
                } else if (direction == Direction.OUT) {
                    device.backend().copy(span.address(), own, span.bytes());
                }
            }
            return -1;
        }
        HostPieces pieces = new HostPieces(buffer, span.type(), direction, check, device.threads());
        if (direction == Direction.IN) {
            device.upload(tensor, span.bytes(), pieces);
        } else {
            device.download(tensor, span.bytes(), pieces);
        }
        return pieces.firstWrong();
    }

    /** Lets the callers' streams go on once this work is done. Until now, their buffers couldn't be collected. */
    @Override
    public void close() {
        try {
            synchronized (device) {
                streams.forEach(stream -> device.backend().precede(stream));
            }
        } finally {
            Reference.reachabilityFence(borrowed);
        }
    }
}
