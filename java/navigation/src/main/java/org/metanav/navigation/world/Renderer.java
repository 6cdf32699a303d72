package org.metanav.navigation.world;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;
import static org.metanav.navigation.policy.NetworkSize.MAP_SIDE;
import static org.metanav.navigation.world.Panorama.COLUMNS;
import static org.metanav.navigation.world.Panorama.FRAME_PIXELS;

import java.util.Arrays;
import java.util.List;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Furnishing;

/**
 * Renders a room's frames from its geometry: for each, a class map, and a descriptor of depth and appearance. A frame
 * is 90 degrees wide and high. Stored policies depend on every constant here.
 */
final class Renderer {
    private static final int CELL_PIXELS = FRAME_PIXELS / MAP_SIDE;
    /** Depth and appearance are pooled over this many vertical strips. */
    private static final int STRIPS = 5;

    private static final int STRIP_PIXELS = FRAME_PIXELS / STRIPS;
    private static final int BANDS = 2;
    private static final int LOOKS = 16;
    private static final float LOOK_GAIN = 0.15f;
    private static final int PER_STRIP = BANDS + LOOKS;
    private static final int CLEARANCES = 2 * MAP_SIDE;

    static final int DESCRIPTOR_SIZE = CLEARANCES + STRIPS * PER_STRIP;

    private static final long LOOKS_SEED = 1;
    private static final long PROJECTION_SEED = 2;

    final byte[] classMaps;
    final float[] descriptors;

    private final Panorama view;
    private final int[] classes;
    private final double[] salience;
    private final float[][] looks;
    private final int[] pixelCounts;

    Renderer(RoomGraph graph, ClassList classList) {
        List<Furnishing> objects = graph.geometry().objects();
        view = new Panorama(graph);
        classes = objects.stream()
                .mapToInt(object -> classList.classOf(object.type()))
                .toArray();
        salience =
                objects.stream().mapToDouble(object -> salience(object.box())).toArray();
        looks = objects.stream().map(object -> looks(object.type())).toArray(float[][]::new);
        pixelCounts = new int[objects.size()];
        classMaps = new byte[graph.frames() * MAP_CELLS];
        descriptors = new float[graph.frames() * DESCRIPTOR_SIZE];
        for (int frame = 0; frame < graph.frames(); frame++) {
            if (graph.heading(frame) == 0 && graph.tilt(frame) == 0) {
                view.lookFrom(graph.cell(frame));
            }
            int left = Panorama.leftColumn(graph.actions(), graph.heading(frame));
            int top = view.topRow(graph.tilt(frame));
            drawClassMap(left, top, frame * MAP_CELLS);
            describeFloor(left, frame * DESCRIPTOR_SIZE);
            for (int strip = 0; strip < STRIPS; strip++) {
                describeStrip(
                        left + strip * STRIP_PIXELS, top, frame * DESCRIPTOR_SIZE + CLEARANCES + strip * PER_STRIP);
            }
        }
    }

    /** The fixed matrix [DESCRIPTOR_SIZE, features] that turns descriptors into features. */
    static float[] projection(int features) {
        float[] matrix = new float[DESCRIPTOR_SIZE * features];
        for (int i = 0; i < matrix.length; i++) {
            matrix[i] = (float) (Seeds.standard(Seeds.child(PROJECTION_SEED, i)) / Math.sqrt(DESCRIPTOR_SIZE));
        }
        return matrix;
    }

    /** A small object's pixels count for more, or the furniture that it stands on would always outvote it. */
    private static double salience(Box box) {
        return 1 / Math.max(0.25, box.longestSide());
    }

    private static float[] looks(String type) {
        float[] vector = new float[LOOKS];
        for (int i = 0; i < LOOKS; i++) {
            vector[i] = LOOK_GAIN * Seeds.standard(Seeds.child(Seeds.child(LOOKS_SEED, type), i));
        }
        return vector;
    }

    private void drawClassMap(int left, int top, int at) {
        int[] pixels = new int[CELL_PIXELS * CELL_PIXELS];
        for (int cell = 0; cell < MAP_CELLS; cell++) {
            for (int i = 0; i < pixels.length; i++) {
                int column = (left + cell % MAP_SIDE * CELL_PIXELS + i % CELL_PIXELS) % COLUMNS;
                pixels[i] = view.seen[column * view.rows + top + cell / MAP_SIDE * CELL_PIXELS + i / CELL_PIXELS];
            }
            classMaps[at + cell] = (byte) vote(pixels);
        }
    }

    private int vote(int[] pixels) {
        int winner = pixels[pixels.length / 2] == Panorama.FLOOR ? ClassList.FLOOR : ClassList.WALL;
        double most = 0;
        for (int object : pixels) {
            if (object >= 0 && ++pixelCounts[object] * salience[object] > most) {
                most = pixelCounts[object] * salience[object];
                winner = classes[object];
            }
        }
        for (int object : pixels) {
            if (object >= 0) {
                pixelCounts[object] = 0;
            }
        }
        return winner;
    }

    /** For each column of the class map, the free floor ahead, on a near and on a far scale. */
    private void describeFloor(int left, int at) {
        for (int cell = 0; cell < MAP_SIDE; cell++) {
            float metres = view.clearance[(left + cell * CELL_PIXELS + CELL_PIXELS / 2) % COLUMNS];
            descriptors[at + 2 * cell] = 3 * (Math.min(1, 0.14f / metres) - 0.4f);
            descriptors[at + 2 * cell + 1] = 4 * (metres / (metres + 1) - 0.35f);
        }
    }

    /** The mean nearness of each band, and the sum of the visible objects' looks, each by how much of it shows. */
    private void describeStrip(int left, int top, int at) {
        float perPixel = (float) BANDS / (STRIP_PIXELS * FRAME_PIXELS);
        for (int column = left; column < left + STRIP_PIXELS; column++) {
            for (int row = 0; row < FRAME_PIXELS; row++) {
                int pixel = column % COLUMNS * view.rows + top + row;
                descriptors[at + row * BANDS / FRAME_PIXELS] += 5 * perPixel * (1 / (1 + view.depth[pixel]) - 0.5f);
                if (view.seen[pixel] >= 0) {
                    pixelCounts[view.seen[pixel]]++;
                }
            }
        }
        for (int object = 0; object < pixelCounts.length; object++) {
            if (pixelCounts[object] > 0) {
                double covered = pixelCounts[object] * salience[object];
                float strength = (float) (2 * covered / (covered + 20));
                for (int i = 0; i < LOOKS; i++) {
                    descriptors[at + BANDS + i] += strength * looks[object][i];
                }
            }
        }
        Arrays.fill(pixelCounts, 0);
    }
}
