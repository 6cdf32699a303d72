package org.metanav.navigation.room;

import java.util.Arrays;

/**
 * Where an agent can stand in a {@link RecordedScene}, and where a step forward leads. The arrays are not copied.
 *
 * @param headings 12 with one tilt, or 8 with two
 * @param places [viewpoints, 2]: x and z, in metres
 * @param ahead [viewpoints, headings]: the viewpoint that a step forward reaches, or {@link #BLOCKED}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Viewpoints(int headings, int tilts, double[] places, int[] ahead) {
    public static final int BLOCKED = -1;

    public Viewpoints {
        int count = places.length / 2;
        if (!(headings == 12 && tilts == 1) && !(headings == 8 && tilts == 2)) {
            throw new IllegalArgumentException(
                    "a viewpoint has 12 headings and 1 tilt, or 8 and 2, not " + headings + " and " + tilts);
        }
        if (count < 1 || count > Room.MAX_CELLS || places.length % 2 != 0 || ahead.length != count * headings) {
            throw new IllegalArgumentException("a scene has 1 to " + Room.MAX_CELLS
                    + " viewpoints, with a move for each heading, not " + count + " with " + ahead.length + " moves");
        }
        if (!Arrays.stream(places).allMatch(metres -> Math.abs(metres) <= Room.MAX_COORDINATE)) {
            throw new IllegalArgumentException("a viewpoint is not within 1 km of the origin");
        }
        if (Arrays.stream(ahead).anyMatch(to -> to < BLOCKED || to >= count)) {
            throw new IllegalArgumentException("a move leads to a viewpoint that isn't there");
        }
    }

    public int count() {
        return places.length / 2;
    }

    public int frames() {
        return count() * tilts * headings;
    }

    public int frame(int viewpoint, int tilt, int heading) {
        return (viewpoint * tilts + tilt) * headings + heading;
    }
}
