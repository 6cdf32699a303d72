package org.metanav.navigation.world;

import static org.metanav.navigation.world.Panorama.COLUMNS;
import static org.metanav.navigation.world.Panorama.FRAME_PIXELS;

import java.util.Arrays;
import java.util.List;
import org.metanav.navigation.world.Scan.Sighting;

/** The scans of every heading from one cell at one tilt, packed to two bytes a sighting. */
final class Sweep {
    /** A distance is kept as a byte, this many times its square root: to 2 cm at 1 m, and up to 15.9 m. */
    private static final float STEPS_PER_ROOT_METRE = 64;
    /** A surface gives a sighting at each end, and one about every so many metres between them. */
    private static final float SPACING = 0.5f;
    /** Ends that are nearer to each other than this are one sighting. */
    private static final float FLAT = 0.05f;

    private static final int OVERHEAD_BYTES = 200;

    private final float[] freeMetres;
    /** Where each column's sightings start, and where the last one's end. */
    private final char[] starts = new char[COLUMNS + 1];
    /** The class in the high byte, and the distance in the low. */
    private final char[] sightings;

    Sweep(RoomGraph graph, int frame, ClassList classes) {
        Panorama view = new Panorama(graph);
        view.lookFrom(graph.cell(frame));
        freeMetres = view.clearance;
        int[] objectClasses = graph.geometry().objects().stream()
                .mapToInt(object -> classes.classOf(object.type()))
                .toArray();
        char[] packed = new char[COLUMNS * FRAME_PIXELS];
        int topRow = view.topRow(graph.tilt(frame));
        int count = 0;
        for (int column = 0; column < COLUMNS; column++) {
            int top = column * view.rows + topRow;
            int bottom = top + FRAME_PIXELS - 1;
            float kept = 0;
            for (int pixel = top; pixel <= bottom; pixel++) {
                int seen = view.seen[pixel];
                float metres = view.depth[pixel];
                boolean first = pixel == top || view.seen[pixel - 1] != seen;
                boolean last = pixel == bottom || view.seen[pixel + 1] != seen;
                boolean knownFree = seen == Panorama.FLOOR && metres < freeMetres[column];
                if (!knownFree && (first || Math.abs(metres - kept) >= (last ? FLAT : SPACING))) {
                    kept = metres;
                    long distance = Math.round(STEPS_PER_ROOT_METRE * Math.sqrt(metres));
                    if (distance <= 0xFF) {
                        packed[count++] = (char) (classOf(seen, objectClasses) << 8 | distance);
                    }
                }
            }
            starts[column + 1] = (char) count;
        }
        sightings = Arrays.copyOf(packed, count);
    }

    private static int classOf(int seen, int[] objectClasses) {
        return seen >= 0 ? objectClasses[seen] : seen == Panorama.FLOOR ? ClassList.FLOOR : ClassList.WALL;
    }

    Scan scan(int x, int z, ActionSet actions, int heading) {
        int left = Panorama.leftColumn(actions, heading);
        float[] free = new float[Scan.COLUMNS];
        int count = 0;
        for (int i = 0; i < Scan.COLUMNS; i++) {
            int column = (left + i) % COLUMNS;
            free[i] = freeMetres[column];
            count += starts[column + 1] - starts[column];
        }
        Sighting[] inView = new Sighting[count];
        for (int i = 0, filled = 0; i < Scan.COLUMNS; i++) {
            int column = (left + i) % COLUMNS;
            for (int at = starts[column]; at < starts[column + 1]; at++) {
                float root = (sightings[at] & 0xFF) / STEPS_PER_ROOT_METRE;
                inView[filled++] = new Sighting(i, sightings[at] >> 8, root * root);
            }
        }
        return new Scan(x, z, heading, free, List.of(inView));
    }

    /** Its size on the heap, with its entry in a cache. */
    int bytes() {
        return OVERHEAD_BYTES + Float.BYTES * freeMetres.length + Character.BYTES * (starts.length + sightings.length);
    }
}
