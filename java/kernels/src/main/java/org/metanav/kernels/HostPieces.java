package org.metanav.kernels;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.bytedeco.javacpp.BytePointer;
import org.metanav.kernels.backend.Backend;

/** Copies between a buffer and native memory, and checks each piece while it is in the cache. */
final class HostPieces implements Backend.HostCopy {
    private static final long PIECE_BYTES = 1 << 17;
    private static final long PIECES_PER_THREAD = 8;

    /** Whether the native memory gets the buffer's values, gives it its own, or is the buffer. */
    enum Direction {
        IN,
        OUT,
        IN_PLACE
    }

    private final Buffer buffer;
    private final int width;
    private final Direction direction;
    private final ValueCheck check;
    private final int threads;
    private final AtomicLong firstWrong = new AtomicLong(Long.MAX_VALUE);

    HostPieces(Buffer buffer, Type type, Direction direction, ValueCheck check, int threads) {
        this.buffer = buffer;
        width = type.bytes();
        this.direction = direction;
        this.check = check;
        this.threads = threads;
    }

    /** The first position that failed the check, or -1. */
    long firstWrong() {
        return firstWrong.get() == Long.MAX_VALUE ? -1 : firstWrong.get();
    }

    /**
     * It waits for the pieces and not for the helpers, which may never start: the pool's threads could all be waiting for
     * this device. No piece is under way when it returns or throws, so the memory may then be freed.
     */
    @Override
    public void copy(long address, long firstByte, long bytes) {
        int pieces = (int) ((bytes + PIECE_BYTES - 1) / PIECE_BYTES);
        AtomicLong next = new AtomicLong();
        AtomicBoolean failed = new AtomicBoolean();
        Semaphore done = new Semaphore(0);
        LongConsumer piece =
                at -> move(new At(address + at, Math.min(PIECE_BYTES, bytes - at)).asByteBuffer(), firstByte + at);
        Runnable work = () -> {
            for (long at = next.getAndAdd(PIECE_BYTES); at < bytes; at = next.getAndAdd(PIECE_BYTES)) {
                try {
                    piece.accept(at);
                } catch (RuntimeException | Error e) {
                    failed.set(true);
                } finally {
                    done.release();
                }
            }
        };
        for (int helper = 1; helper < Math.min(threads, pieces / PIECES_PER_THREAD); helper++) {
            ForkJoinPool.commonPool().execute(work);
        }
        work.run();
        done.acquireUninterruptibly(pieces);
        try {
            // A confined memory segment's buffer serves only the caller's thread.
            for (long at = 0; failed.get() && at < bytes; at += PIECE_BYTES) {
                piece.accept(at);
            }
        } catch (RuntimeException | InternalError e) {
            throw new IllegalStateException("the buffer can't be used: " + e, e);
        }
    }

    private void move(ByteBuffer piece, long firstByte) {
        int first = (int) (firstByte / width);
        if (direction != Direction.IN_PLACE) {
            transfer(piece, buffer.slice(first, piece.limit() / width));
        }
        int wrong = check.firstWrong().applyAsInt(piece);
        if (wrong >= 0) {
            firstWrong.accumulateAndGet((long) first + wrong, Math::min);
        }
    }

    private void transfer(ByteBuffer piece, Buffer part) {
        boolean in = direction == Direction.IN;
        if (part instanceof DoubleBuffer doubles) {
            (in ? piece.asDoubleBuffer() : doubles).put(in ? doubles : piece.asDoubleBuffer());
        } else if (part instanceof FloatBuffer floats) {
            (in ? piece.asFloatBuffer() : floats).put(in ? floats : piece.asFloatBuffer());
        } else if (part instanceof IntBuffer ints) {
            (in ? piece.asIntBuffer() : ints).put(in ? ints : piece.asIntBuffer());
        } else if (part instanceof ByteBuffer bytes) {
            (in ? piece.slice() : bytes).put(in ? bytes : piece.slice());
        }
    }

    private static final class At extends BytePointer {
        At(long start, long bytes) {
            address = start;
            limit = bytes;
            capacity = bytes;
        }
    }
}
