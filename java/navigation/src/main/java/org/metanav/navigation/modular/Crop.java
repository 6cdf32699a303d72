package org.metanav.navigation.modular;

import org.metanav.navigation.room.Room;
import org.metanav.navigation.world.ClassList;

/**
 * The predictor's input: the agent's map around it, in coarse cells of {@link #CELL_METRES}. The coarse grid is aligned
 * with the world and fixed for an episode, with the start in the middle of coarse cell (0, 0). Arrays are row-major;
 * rows run along z and columns along x. They belong to the caller.
 *
 * @param classes {@link #BORDERED_SIDE} squared unsigned codes, the map with a border of one cell: {@link #UNEXPLORED};
 *     the target's class if it was sighted there; else the class of object that prevails among the sightings there;
 *     else {@link ClassList#FLOOR} if any floor was seen; else {@link ClassList#WALL}
 * @param unexplored {@link #CELLS} flags, without the border
 * @param x the coarse x of column 0 of {@code unexplored}. The agent is in column and row {@code SIDE / 2}
 * @param z the coarse z of its row 0
 */
@SuppressWarnings("ArrayRecordComponent")
public record Crop(byte[] classes, boolean[] unexplored, int x, int z) {
    public static final int SIDE = 16;
    public static final int CELLS = SIDE * SIDE;
    public static final int BORDERED_SIDE = SIDE + 2;
    public static final int UNEXPLORED = ClassList.UNLISTED;

    /** Grid cells along a coarse cell's side. */
    static final int SCALE = 3;

    public static final double CELL_METRES = SCALE * Room.GRID;

    public Crop {
        if (classes.length != BORDERED_SIDE * BORDERED_SIDE || unexplored.length != CELLS) {
            throw new IllegalArgumentException("a crop has " + BORDERED_SIDE * BORDERED_SIDE + " classes and " + CELLS
                    + " flags, not " + classes.length + " and " + unexplored.length);
        }
    }

    /** The coarse coordinate of a grid cell. The bias rounds down without {@code floorDiv}'s branch on the sign. */
    static int coarse(int cell) {
        long bias = 1L << 31;
        return (int) ((cell + SCALE / 2 + SCALE * bias) / SCALE - bias);
    }

    /** The first coarse coordinate of a crop around a grid cell. */
    static int originAround(int cell) {
        return coarse(cell) - SIDE / 2;
    }
}
