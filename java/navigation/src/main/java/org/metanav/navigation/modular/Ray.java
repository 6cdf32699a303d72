package org.metanav.navigation.modular;

import java.util.Arrays;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.Scan;

/** The direction of a scan's column, and the cells that it crosses from the centre of cell (0, 0), that one left out. */
final class Ray {
    private static final int MAX_CELLS = (int) (2 * Scan.RANGE / Room.GRID);
    private static final Ray[] ALL = new Ray[360 / Scan.DEGREES_PER_COLUMN];
    private static final Ray[][] FANS = new Ray[ALL.length][Scan.COLUMNS];

    static {
        Arrays.setAll(ALL, number -> new Ray(Scan.degreesRight(0) + number * Scan.DEGREES_PER_COLUMN));
        for (int number = 0; number < ALL.length; number++) {
            int first = number;
            Arrays.setAll(FANS[first], column -> ALL[(first + column) % ALL.length]);
        }
    }

    /** Grid cells along each axis for one metre. */
    final double perMetreX;

    final double perMetreZ;
    final int[] x = new int[MAX_CELLS];
    final int[] z = new int[MAX_CELLS];
    /** The metres at which the ray leaves each cell. The last is past {@link Scan#RANGE}. */
    final double[] exit = new double[MAX_CELLS];

    private Ray(double degrees) {
        perMetreX = StrictMath.sin(Math.toRadians(degrees)) / Room.GRID;
        perMetreZ = StrictMath.cos(Math.toRadians(degrees)) / Room.GRID;
        int alongX = 0;
        int alongZ = 0;
        for (int i = 0; i < MAX_CELLS; i++) {
            if (edge(alongX, perMetreX) < edge(alongZ, perMetreZ)) {
                alongX++;
            } else {
                alongZ++;
            }
            x[i] = perMetreX > 0 ? alongX : -alongX;
            z[i] = perMetreZ > 0 ? alongZ : -alongZ;
            exit[i] = Math.min(edge(alongX, perMetreX), edge(alongZ, perMetreZ));
        }
    }

    /** The ray of each column of a scan. */
    static Ray[] fanOf(ActionSet actions, int heading) {
        return FANS[heading * ALL.length / actions.headings()];
    }

    private static double edge(int cellsCrossed, double perMetre) {
        return (cellsCrossed + 0.5) / Math.abs(perMetre);
    }
}
