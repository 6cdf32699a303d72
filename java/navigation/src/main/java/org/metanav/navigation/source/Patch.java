package org.metanav.navigation.source;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;
import static org.metanav.navigation.policy.NetworkSize.MAP_SIDE;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A box of one class in a frame, in fractions of the frame from its upper left corner. */
record Patch(int code, double left, double top, double right, double bottom) {
    private static final Comparator<Patch> LARGEST_FIRST = Comparator.<Patch>comparingDouble(
                    patch -> (patch.left - patch.right) * (patch.bottom - patch.top))
            .thenComparingInt(Patch::code);

    /** Draws a frame's class map. Small boxes cover large ones, since small things stand on large ones. */
    static void draw(List<Patch> patches, byte[] maps, int frame) {
        for (Patch patch : patches.stream().sorted(LARGEST_FIRST).toList()) {
            int[] rows = cells(patch.top, patch.bottom);
            int[] columns = cells(patch.left, patch.right);
            for (int row = rows[0]; row < rows[1]; row++) {
                int start = frame * MAP_CELLS + row * MAP_SIDE;
                Arrays.fill(maps, start + columns[0], start + columns[1], (byte) patch.code);
            }
        }
    }

    /** The range of cells whose centres are covered, or else the one cell that holds the middle. */
    private static int[] cells(double from, double to) {
        int first = (int) Math.max(0, Math.round(from * MAP_SIDE));
        int end = (int) Math.min(MAP_SIDE, Math.round(to * MAP_SIDE));
        int middle = Math.max(0, Math.min(MAP_SIDE - 1, (int) ((from + to) / 2 * MAP_SIDE)));
        return first < end ? new int[] {first, end} : new int[] {middle, middle + 1};
    }
}
