package org.metanav.navigation.modular;

/** A set of the cells in a square around a centre. Cells outside it are never members. */
final class BitGrid {
    static final int SIDE = 2 * Long.SIZE;

    private final int firstX;
    private final int firstZ;
    /** Two words a row. */
    private final long[] words = new long[2 * SIDE];

    BitGrid(int centreX, int centreZ) {
        firstX = centreX - SIDE / 2;
        firstZ = centreZ - SIDE / 2;
    }

    boolean has(int x, int z) {
        return covers(x, z) && (words[word(x, z)] & bit(x)) != 0;
    }

    /** Returns whether the set changed. */
    boolean add(int x, int z) {
        if (!covers(x, z) || (words[word(x, z)] & bit(x)) != 0) {
            return false;
        }
        words[word(x, z)] |= bit(x);
        return true;
    }

    /** Adds the cells of another grid that this one covers. */
    void addAll(BitGrid other) {
        for (int word = 0; word < words.length; word++) {
            for (long left = other.words[word]; left != 0; left &= left - 1) {
                add(other.firstX + word % 2 * Long.SIZE + Long.numberOfTrailingZeros(left), other.firstZ + word / 2);
            }
        }
    }

    void remove(int x, int z) {
        if (covers(x, z)) {
            words[word(x, z)] &= ~bit(x);
        }
    }

    /** Bit i is cell (x + i, z). All 64 must lie in the square. */
    long row(int x, int z) {
        int word = word(x, z);
        int shift = (x - firstX) % Long.SIZE;
        return shift == 0 ? words[word] : words[word] >>> shift | words[word + 1] << (Long.SIZE - shift);
    }

    private boolean covers(int x, int z) {
        return (((x - firstX) | (z - firstZ)) & -SIDE) == 0;
    }

    private int word(int x, int z) {
        return 2 * (z - firstZ) + ((x - firstX) >>> 6);
    }

    private long bit(int x) {
        return 1L << (x - firstX);
    }
}
