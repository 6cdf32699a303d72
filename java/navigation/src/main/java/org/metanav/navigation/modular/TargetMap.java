package org.metanav.navigation.modular;

import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.world.Task;

/** The predictor's labels. They come from the room's geometry, so they are for training only. */
public final class TargetMap {
    private TargetMap() {}

    /** Laid out as {@link Crop#unexplored}: 1 in each cell that a target's box overlaps, else 0. */
    public static float[] of(Task task, int startFrame, Crop crop) {
        Cell start = task.graph().cell(startFrame);
        float[] labels = new float[Crop.CELLS];
        for (Furnishing object : task.graph().geometry().objects()) {
            if (object.type().equals(task.target())) {
                Box box = object.box();
                int firstColumn = Math.max(0, coarse(box.minX() - start.metresX()) - crop.x());
                int lastColumn = Math.min(Crop.SIDE - 1, coarse(box.maxX() - start.metresX()) - crop.x());
                int firstRow = Math.max(0, coarse(box.minZ() - start.metresZ()) - crop.z());
                int lastRow = Math.min(Crop.SIDE - 1, coarse(box.maxZ() - start.metresZ()) - crop.z());
                for (int row = firstRow; row <= lastRow; row++) {
                    for (int column = firstColumn; column <= lastColumn; column++) {
                        labels[row * Crop.SIDE + column] = 1;
                    }
                }
            }
        }
        return labels;
    }

    private static int coarse(double metres) {
        return (int) Math.round(metres / Crop.CELL_METRES);
    }
}
