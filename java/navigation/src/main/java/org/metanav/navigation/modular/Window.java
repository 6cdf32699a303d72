package org.metanav.navigation.modular;

import java.util.Arrays;

/** The part of a map in which walks are searched: a square with one word to a row, so that 64 cells move at once. */
final class Window {
    static final int SIDE = Long.SIZE;
    /** How far within the edge {@link #nearestInside} lies, in cells. */
    static final int MARGIN = 4;

    static final int UNREACHABLE = Integer.MAX_VALUE;

    final int firstX;
    final int firstZ;
    /** As in {@link TopDownMap#isPassable}. */
    final boolean wary;
    /** Bit i of word j is cell (firstX + i, firstZ + j). The first and last rows stay empty, to end every search. */
    final long[] passable = new long[SIDE];

    Window(Pose centre, boolean wary) {
        firstX = centre.x() - SIDE / 2;
        firstZ = centre.z() - SIDE / 2;
        this.wary = wary;
    }

    /** The point nearest to (x, z) that lies well within the window. */
    Area nearestInside(double x, double z) {
        return Area.point(
                Math.max(firstX + MARGIN, Math.min(x, firstX + SIDE - MARGIN)),
                Math.max(firstZ + MARGIN, Math.min(z, firstZ + SIDE - MARGIN)));
    }

    /**
     * The fewest steps forward from a pose into each coarse cell of a square, row by row, or {@link #UNREACHABLE}.
     * Turns are free.
     */
    int[] stepsToCoarseCells(Pose from, int coarseX, int coarseZ, int side) {
        int[] steps = new int[side * side];
        Arrays.fill(steps, UNREACHABLE);
        long[] reached = new long[SIDE];
        long[] noted = new long[side];
        int low = from.z() - firstZ;
        int high = low;
        reached[low] = 1L << (from.x() - firstX);
        note(steps, noted, coarseX, Crop.coarse(from.z()) - coarseZ, reached[low], 0);
        boolean grew = true;
        for (int step = 1; grew; step++) {
            grew = false;
            low = reached[low] == 0 ? low : Math.max(1, low - 1);
            high = reached[high] == 0 ? high : Math.min(SIDE - 2, high + 1);
            long previousRow = 0;
            for (int row = low; row <= high; row++) {
                long near = previousRow | reached[row] | reached[row + 1];
                long fresh = (near | near << 1 | near >>> 1) & passable[row] & ~reached[row];
                previousRow = reached[row];
                if (fresh != 0) {
                    grew = true;
                    reached[row] |= fresh;
                    note(steps, noted, coarseX, Crop.coarse(firstZ + row) - coarseZ, fresh, step);
                }
            }
        }
        return steps;
    }

    /** Notes that a step reached these cells of one row. {@code noted} marks, by coarse row, those that came too late. */
    private void note(int[] steps, long[] noted, int coarseX, int coarseRow, long cells, int step) {
        int side = noted.length;
        if (coarseRow < 0 || coarseRow >= side) {
            return;
        }
        for (long left = cells & ~noted[coarseRow]; left != 0; left &= ~noted[coarseRow]) {
            int coarse = Crop.coarse(firstX + Long.numberOfTrailingZeros(left));
            int first = coarse * Crop.SCALE - Crop.SCALE / 2 - firstX;
            long span = (1L << Crop.SCALE) - 1;
            noted[coarseRow] |= first < 0 ? span >>> -first : span << first;
            if (coarse >= coarseX && coarse < coarseX + side) {
                steps[coarseRow * side + coarse - coarseX] = step;
            }
        }
    }
}
