package org.metanav.navigation.world;

import java.util.BitSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Room;

/** Cells of a room's grid, as bits over the rectangle around them. */
final class CellSet {
    private final int leastX;
    private final int leastZ;
    private final int width;
    private final int depth;
    private final BitSet bits = new BitSet();

    /** The free cells, and those under some boxes as far as one could see them. */
    CellSet(List<Cell> free, List<Box> boxes) {
        int margin = boxes.isEmpty() ? 0 : (int) (Panorama.FARTHEST / Room.GRID);
        IntSummaryStatistics xs = free.stream().mapToInt(Cell::x).summaryStatistics();
        IntSummaryStatistics zs = free.stream().mapToInt(Cell::z).summaryStatistics();
        leastX = xs.getMin() - margin;
        leastZ = zs.getMin() - margin;
        width = xs.getMax() + margin - leastX + 1;
        depth = zs.getMax() + margin - leastZ + 1;
        free.forEach(cell -> bits.set((cell.x() - leastX) * depth + cell.z() - leastZ));
        for (Box box : boxes) {
            int from = Math.max(0, cellAt(box.minZ()) - leastZ);
            int to = Math.min(depth, cellAt(box.maxZ()) - leastZ + 1);
            int end = Math.min(width, cellAt(box.maxX()) - leastX + 1);
            for (int column = Math.max(0, cellAt(box.minX()) - leastX); column < end && from < to; column++) {
                bits.set(column * depth + from, column * depth + to);
            }
        }
    }

    private static int cellAt(double metres) {
        return (int) Math.round(metres / Room.GRID);
    }

    boolean has(int x, int z) {
        int column = x - leastX;
        int row = z - leastZ;
        return column >= 0 && column < width && row >= 0 && row < depth && bits.get(column * depth + row);
    }
}
