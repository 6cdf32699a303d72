package org.metanav.navigation.room;

import java.util.Locale;

/**
 * An episode to be scored. It starts at the viewpoint and heading nearest to its pose.
 *
 * @param x in metres, as {@link Scene#x}
 * @param degrees clockwise from +z
 * @param tilt 0, or 1 for the higher of iTHOR's two
 */
public record FixedEpisode(String scene, String target, double x, double z, double degrees, int tilt) {
    public FixedEpisode {
        if (!(Math.abs(x) <= Room.MAX_COORDINATE && Math.abs(z) <= Room.MAX_COORDINATE && Double.isFinite(degrees))
                || tilt < 0
                || tilt > 1) {
            throw new IllegalArgumentException(
                    "an episode starts within 1 km of the origin, with a finite heading and a tilt of 0 or 1");
        }
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%s in %s from (%.2f, %.2f)", target, scene, x, z);
    }
}
