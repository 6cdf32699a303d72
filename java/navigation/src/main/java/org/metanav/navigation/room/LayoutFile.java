package org.metanav.navigation.room;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.NpyFile;

/** Reads a room's free cells from an NPY file of n rows (x, z), in metres. */
final class LayoutFile {
    private static final long MAX_BYTES = 2L * Double.BYTES * Room.MAX_CELLS + (1 << 16);

    private LayoutFile() {}

    static List<Cell> read(Path file) throws IOException {
        BadFileException.requireFile(file);
        if (Files.size(file) > MAX_BYTES) {
            throw new BadFileException(file, "too large: a room has at most " + Room.MAX_CELLS + " positions");
        }
        NpyFile npy = NpyFile.open(file);
        if (!npy.dtype().matches("[<>]f[48]")) {
            throw new BadFileException(file, "has dtype " + quote(npy.dtype()) + ", but must be float64 or float32");
        }
        int[] shape = npy.shape();
        if (shape.length != 2 || shape[0] < 1 || shape[0] > Room.MAX_CELLS || shape[1] != 2) {
            throw new BadFileException(
                    file,
                    "has shape " + quote(npy.shapeText()) + ", but must have 1 to " + Room.MAX_CELLS
                            + " rows of (x, z)");
        }
        int rows = shape[0];
        double[] values = new double[2 * rows];
        npy.forEachNonZero(values.length, (index, value) -> values[index] = value);
        List<Cell> cells = new ArrayList<>(rows);
        for (int row = 0; row < rows; row++) {
            try {
                cells.add(new Cell(
                        Cell.index("x", values[npy.byColumn() ? row : 2 * row]),
                        Cell.index("z", values[npy.byColumn() ? rows + row : 2 * row + 1])));
            } catch (IllegalArgumentException e) {
                throw new BadFileException(file, "position " + (row + 1) + ": " + e.getMessage(), e);
            }
        }
        return cells;
    }
}
