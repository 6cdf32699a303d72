package org.metanav.navigation.online;

/**
 * Where an agent stands, in any axes that stay fixed during its episode.
 *
 * @param x in metres. A quarter turn right from 0 degrees faces +x
 * @param z in metres. 0 degrees faces +z
 * @param degrees its heading, clockwise
 */
public record Odometry(double x, double z, double degrees) {
    private static final int MAX_METRES = 1_000_000;

    public Odometry {
        if (!(Math.abs(x) <= MAX_METRES && Math.abs(z) <= MAX_METRES && Double.isFinite(degrees))) {
            throw new IllegalArgumentException(
                    "odometry must lie within " + MAX_METRES + " m of its origin, with a finite heading, not at " + x
                            + ", " + z + " and " + degrees + " degrees");
        }
    }
}
