package org.metanav.kernels;

import static org.metanav.kernels.Checks.require;

import org.metanav.kernels.binding.Native;

/** Numbers each task's distinct keys, which are short rows of ints, in order of first appearance. */
public final class KeyTable {
    public static final int MAX_CAPACITY = 1 << 29;

    /** A guess for rows of many keys, which sizes launches. */
    private static final int KEYS_PER_NEW_KEY = 4;

    private final Arena arena;
    private final Tensor slots;
    private final Tensor owners;
    private final Tensor keys;

    /** It holds at least {@code capacity} keys. Those that don't fit get no number. */
    public KeyTable(Arena arena, int tasks, long capacity, int width) {
        if (capacity < 1 || capacity > MAX_CAPACITY) {
            throw new IllegalArgumentException(
                    "a key table holds from 1 to " + MAX_CAPACITY + " keys, not " + capacity);
        }
        this.arena = arena;
        int room = (int) arena.device().bucket(capacity);
        int slotCount = Integer.highestOneBit(3 * room);
        slots = arena.allocate(Type.INT, Rows.shared(slotCount), 1).fillBytes(0xFF);
        owners = arena.allocate(Type.INT, Rows.shared(room), 1);
        keys = arena.allocate(Type.INT, Rows.growing(arena, tasks, room), width);
    }

    /** The key with each number. Its growing rows are those that the last call to {@link #number} added. */
    public Tensor keys() {
        return keys;
    }

    /** The keys over exact rows, after a single call to {@link #number}. It waits for the device. */
    public Tensor settledKeys() {
        return keys.over(Rows.ragged(arena, keys.rows().counts()));
    }

    /** Writes the number of each of a row's {@code ids.cols()} keys, or -1 for a key that starts with a negative. */
    public void number(Tensor wanted, Tensor ids) {
        boolean fits = wanted.type() == Type.INT
                && wanted.rows().tasks() == keys.rows().tasks()
                && !wanted.rows().equals(keys.rows())
                && Checks.is(ids, Type.INT, wanted.rows(), ids.cols())
                && ids.shape().elements() < Integer.MAX_VALUE
                && wanted.cols() == (long) ids.cols() * keys.cols();
        require(fits, "distinct", wanted, keys, ids);
        keys.rows().expect(Math.max(wanted.rows().expected(), (int)
                ((long) wanted.rows().expected() * ids.cols() / KEYS_PER_NEW_KEY)));
        arena.device().launch("distinct", call -> {
            call.resizes(keys.rows());
            return Native.mn_distinct(
                    call.handle(),
                    call.input(wanted),
                    call.table(slots),
                    call.table(owners),
                    call.tensor(keys),
                    call.tensor(ids));
        });
    }
}
