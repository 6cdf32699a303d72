package org.metanav.navigation.modular;

import java.util.Arrays;
import org.metanav.navigation.world.ClassList;

/** What was seen in each coarse cell, as {@link Crop#classes} has it, and which are spent as goals. */
final class CoarseMap {
    private static final int SIDE = BitGrid.SIDE / Crop.SCALE + 2;

    private final int targetClass;
    private final int firstX;
    private final int firstZ;
    private final byte[] classes = new byte[SIDE * SIDE];
    /** By how many sightings a cell's object leads the others, as in Boyer and Moore's majority vote. */
    private final byte[] leads = new byte[SIDE * SIDE];

    private final boolean[] spent = new boolean[SIDE * SIDE];

    CoarseMap(int targetClass, Pose centre) {
        this.targetClass = targetClass;
        firstX = Crop.coarse(centre.x()) - SIDE / 2;
        firstZ = Crop.coarse(centre.z()) - SIDE / 2;
        Arrays.fill(classes, (byte) Crop.UNEXPLORED);
    }

    /** Takes over the cells of another map that this one covers. */
    void copyFrom(CoarseMap other) {
        for (int at = 0; at < classes.length; at++) {
            int from = other.index(firstX + at % SIDE, firstZ + at / SIDE);
            if (from >= 0) {
                classes[at] = other.classes[from];
                leads[at] = other.leads[from];
                spent[at] = other.spent[from];
            }
        }
    }

    /** Records a sighting in a grid cell. An object of an unlisted type counts as a wall. */
    void mark(int x, int z, int classCode) {
        int at = index(Crop.coarse(x), Crop.coarse(z));
        if (at < 0) {
            return;
        }
        int held = Byte.toUnsignedInt(classes[at]);
        if (isObject(classCode)) {
            vote(at, held, classCode);
        } else if (held == Crop.UNEXPLORED || held == ClassList.WALL) {
            classes[at] = (byte) (classCode == ClassList.FLOOR ? ClassList.FLOOR : ClassList.WALL);
        }
    }

    private void vote(int at, int held, int sighted) {
        if (held == sighted) {
            leads[at] = (byte) Math.min(Byte.MAX_VALUE, leads[at] + 1);
        } else if (sighted == targetClass || !isObject(held) || (held != targetClass && --leads[at] < 0)) {
            classes[at] = (byte) sighted;
            leads[at] = 1;
        }
    }

    private static boolean isObject(int classCode) {
        return classCode > ClassList.UNLISTED;
    }

    /** Ends a cell's use as a goal: the agent stood in it, came as near as it could, or saw a wall in front of it. */
    void spend(int coarseX, int coarseZ) {
        int at = index(coarseX, coarseZ);
        if (at >= 0) {
            spent[at] = true;
        }
    }

    boolean isSpent(int coarseX, int coarseZ) {
        int at = index(coarseX, coarseZ);
        return at < 0 || spent[at];
    }

    boolean isUnexplored(int coarseX, int coarseZ) {
        return classAt(coarseX, coarseZ) == Crop.UNEXPLORED;
    }

    Crop cropAround(Pose pose) {
        int x = Crop.originAround(pose.x());
        int z = Crop.originAround(pose.z());
        byte[] bordered = new byte[Crop.BORDERED_SIDE * Crop.BORDERED_SIDE];
        for (int i = 0; i < bordered.length; i++) {
            bordered[i] = classAt(x - 1 + i % Crop.BORDERED_SIDE, z - 1 + i / Crop.BORDERED_SIDE);
        }
        boolean[] unexplored = new boolean[Crop.CELLS];
        for (int i = 0; i < unexplored.length; i++) {
            unexplored[i] = isUnexplored(x + i % Crop.SIDE, z + i / Crop.SIDE);
        }
        return new Crop(bordered, unexplored, x, z);
    }

    private byte classAt(int coarseX, int coarseZ) {
        int at = index(coarseX, coarseZ);
        return at < 0 ? (byte) Crop.UNEXPLORED : classes[at];
    }

    private int index(int coarseX, int coarseZ) {
        int column = coarseX - firstX;
        int row = coarseZ - firstZ;
        return (column | row | (SIDE - 1 - column) | (SIDE - 1 - row)) >= 0 ? row * SIDE + column : -1;
    }
}
