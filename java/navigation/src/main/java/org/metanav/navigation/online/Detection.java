package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.world.ClassList;

/** What a class map shows of one type of object: the box around its cells, and a score that grows with their number. */
final class Detection {
    /** The numbers that {@link #writeTo} writes. */
    static final int SIZE = 5;

    private static final int SIDE = NetworkSize.MAP_SIDE;

    /** Its position among the {@link ClassList#types}. */
    final int type;

    private final int top;
    private int bottom;
    private int left = SIDE;
    private int right;
    private int cells;

    private Detection(int type, int top) {
        this.type = type;
        this.top = top;
    }

    /** A class's position among the types of object. It is negative for floor, wall and unlisted objects. */
    static int typeOf(int classCode) {
        return classCode - ClassList.UNLISTED - 1;
    }

    static int types(NetworkSize size) {
        return typeOf(size.classes());
    }

    /** Those of the class map that starts at {@code first}, in the order of their first cells. */
    static List<Detection> in(byte[] classMaps, int first) {
        List<Detection> found = new ArrayList<>();
        Detection last = null;
        for (int cell = 0; cell < NetworkSize.MAP_CELLS; cell++) {
            int type = typeOf(Byte.toUnsignedInt(classMaps[first + cell]));
            if (type >= 0) {
                last = last != null && last.type == type ? last : ofType(found, type);
                if (last == null) {
                    last = new Detection(type, cell / SIDE);
                    found.add(last);
                }
                last.bottom = cell / SIDE + 1;
                last.left = Math.min(last.left, cell % SIDE);
                last.right = Math.max(last.right, cell % SIDE + 1);
                last.cells++;
            }
        }
        return found;
    }

    static int[] typesOf(List<Detection> detections) {
        return detections.stream().mapToInt(detection -> detection.type).toArray();
    }

    static @Nullable Detection ofType(List<Detection> detections, int type) {
        for (Detection detection : detections) {
            if (detection.type == type) {
                return detection;
            }
        }
        return null;
    }

    float score() {
        return cells / (cells + 2f);
    }

    /** The box's left, top, right and bottom, from -1 to 1, and the score. */
    void writeTo(float[] row, int at) {
        row[at] = 2f * left / SIDE - 1;
        row[at + 1] = 2f * top / SIDE - 1;
        row[at + 2] = 2f * right / SIDE - 1;
        row[at + 3] = 2f * bottom / SIDE - 1;
        row[at + 4] = score();
    }
}
