package org.metanav.navigation.world;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;

/**
 * All that can be seen from one cell, in square pixels of equal angle. Each column is one ray on the ground plane, and
 * each box that it meets shows in the rows between its lowest and highest elevation, unless another is in the way.
 */
final class Panorama {
    static final int DEGREES_PER_PIXEL = 3;
    static final int COLUMNS = 360 / DEGREES_PER_PIXEL;
    /** A frame is this many pixels wide and high. */
    static final int FRAME_PIXELS = 30;
    /** What a pixel shows, if not an object's number. */
    static final int FLOOR = -1;

    static final int WALL = -2;

    private static final double EYE_HEIGHT = 1.5;
    /** At tilt 0 a frame reaches from this elevation down to 90 degrees below it, to keep near, low objects in sight. */
    private static final double TOP_DEGREES = 21;

    static final double FARTHEST = 8;
    private static final int ROWS_PER_TILT = ActionSet.TILT_DEGREES / DEGREES_PER_PIXEL;

    private static final double[] RAY_X = new double[COLUMNS];
    private static final double[] RAY_Z = new double[COLUMNS];

    static {
        Arrays.setAll(RAY_X, column -> StrictMath.sin(Math.toRadians((column + 0.5) * DEGREES_PER_PIXEL)));
        Arrays.setAll(RAY_Z, column -> StrictMath.cos(Math.toRadians((column + 0.5) * DEGREES_PER_PIXEL)));
    }

    /** Enough for every tilt, from the top down. */
    final int rows;
    /** By column and then by row. Column 0 starts at +z, and columns run clockwise. */
    final int[] seen;
    /** Metres on the ground plane, laid out as {@link #seen}. */
    final float[] depth;
    /** For each column, the metres of free floor along its ray. */
    final float[] clearance = new float[COLUMNS];

    /** These hide what is in them. Other boxes, such as a sofa's or a shelf's, are mostly air around what they hold. */
    static final Set<String> CLOSED = Set.of("Cabinet", "Drawer", "Fridge", "Microwave", "Safe");

    /** Where a column's ray enters and leaves a box, and the box's top and bottom, all from the eye. */
    private record Crossing(int object, double near, double far, double above, double below) {
        double highest() {
            return above / (above > 0 ? near : far);
        }

        double lowest() {
            return below / (below < 0 ? near : far);
        }

        /** A ray that passes over or under the near face meets the top or the bottom. */
        double distance(double slope) {
            return slope * near > above ? above / slope : slope * near < below ? below / slope : near;
        }
    }

    private final RoomGraph graph;
    private final CellSet freeCells;

    /** In a building: the cells that are not wall. */
    private final @Nullable CellSet openCells;

    private final List<Furnishing> objects;
    private final int[] largestFirst;
    private final List<Crossing> crossings = new ArrayList<>();
    /** The tangent of the elevation at the top of each row, and at the bottom of the last. */
    private final double[] edgeSlopes;

    private final double eyeY;
    private double eyeX;
    private double eyeZ;

    Panorama(RoomGraph graph) {
        this.graph = graph;
        objects = graph.geometry().objects();
        freeCells = graph.freeCells();
        openCells = graph.room().type() == RoomType.BUILDING ? graph.openCells() : null;
        largestFirst = IntStream.range(0, objects.size())
                .boxed()
                .sorted(Comparator.comparingDouble(
                        object -> -objects.get(object).box().longestSide()))
                .mapToInt(Integer::intValue)
                .toArray();
        eyeY = graph.geometry().floor().maxY() + EYE_HEIGHT;
        rows = topRow(0) + FRAME_PIXELS;
        seen = new int[COLUMNS * rows];
        depth = new float[COLUMNS * rows];
        edgeSlopes = new double[rows + 1];
        Arrays.setAll(
                edgeSlopes, row -> StrictMath.tan(Math.toRadians(TOP_DEGREES - (row - topRow(0)) * DEGREES_PER_PIXEL)));
    }

    /** The first row of the frames at a tilt. */
    int topRow(int tilt) {
        return (graph.actions().tilts() - 1 - tilt) * ROWS_PER_TILT;
    }

    /** The first column of the frames at a heading. Callers take it, and those after it, modulo {@link #COLUMNS}. */
    static int leftColumn(ActionSet actions, int heading) {
        return heading * COLUMNS / actions.headings() - FRAME_PIXELS / 2 + COLUMNS;
    }

    void lookFrom(Cell cell) {
        eyeX = cell.metresX();
        eyeZ = cell.metresZ();
        for (int column = 0; column < COLUMNS; column++) {
            clearance[column] = (float) follow(cell, column, freeCells);
            double wall = openCells == null ? exit(graph.geometry().floor(), column) : follow(cell, column, openCells);
            drawShell(column, Math.max(wall, clearance[column]));
            findCrossings(column, openCells == null ? Double.POSITIVE_INFINITY : wall);
            for (Crossing crossing : crossings) {
                draw(crossing, column);
            }
        }
    }

    /** Follows the ray from cell to cell, until one isn't among these. */
    private double follow(Cell from, int column, CellSet cells) {
        double perX = Room.GRID / Math.abs(RAY_X[column]);
        double perZ = Room.GRID / Math.abs(RAY_Z[column]);
        double nextX = perX / 2;
        double nextZ = perZ / 2;
        double reached = 0;
        for (int x = from.x(), z = from.z(); reached < FARTHEST && cells.has(x, z); ) {
            reached = Math.min(nextX, nextZ);
            if (nextX < nextZ) {
                nextX += perX;
                x += RAY_X[column] > 0 ? 1 : -1;
            } else {
                nextZ += perZ;
                z += RAY_Z[column] > 0 ? 1 : -1;
            }
        }
        return reached;
    }

    private void drawShell(int column, double wall) {
        for (int row = 0; row < rows; row++) {
            double slope = (edgeSlopes[row] + edgeSlopes[row + 1]) / 2;
            boolean floor = -slope * wall > EYE_HEIGHT;
            seen[column * rows + row] = floor ? FLOOR : WALL;
            depth[column * rows + row] = (float) (floor ? EYE_HEIGHT / -slope : wall);
        }
    }

    private void findCrossings(int column, double farthest) {
        crossings.clear();
        for (int object : largestFirst) {
            Box box = objects.get(object).box();
            double near = Math.max(entry(box, column), 1e-3);
            double far = exit(box, column);
            // The real rooms' two sources differ in version, so the eye is sometimes inside furniture.
            if (far >= near && near <= farthest && !box.contains(eyeX, eyeY, eyeZ)) {
                crossings.add(new Crossing(object, near, far, box.maxY() - eyeY, box.minY() - eyeY));
            }
        }
    }

    /** Of the objects that show in a pixel, the smallest is drawn last. A room's walls are a guess, and hide nothing. */
    private void draw(Crossing crossing, int column) {
        double highest = crossing.highest();
        double lowest = crossing.lowest();
        for (int row = 0; row < rows && edgeSlopes[row] >= lowest; row++) {
            if (edgeSlopes[row + 1] <= highest) {
                double slope = (Math.min(highest, edgeSlopes[row]) + Math.max(lowest, edgeSlopes[row + 1])) / 2;
                double distance = crossing.distance(slope);
                if (!isHidden(crossing.object, slope, distance)) {
                    seen[column * rows + row] = crossing.object;
                    depth[column * rows + row] = (float) distance;
                }
            }
        }
    }

    private boolean isHidden(int object, double slope, double distance) {
        for (Crossing other : crossings) {
            if (other.near < distance
                    && slope <= other.highest()
                    && slope >= other.lowest()
                    && other.distance(slope) < distance
                    && !displays(objects.get(other.object), objects.get(object).box())) {
                return true;
            }
        }
        return false;
    }

    private static boolean displays(Furnishing holder, Box held) {
        return held.longestSide() < holder.box().longestSide()
                && holder.box().contains(held.centreX(), held.centreY(), held.centreZ())
                && !CLOSED.contains(holder.type());
    }

    private double entry(Box box, int column) {
        return Math.max(
                ((RAY_X[column] > 0 ? box.minX() : box.maxX()) - eyeX) / RAY_X[column],
                ((RAY_Z[column] > 0 ? box.minZ() : box.maxZ()) - eyeZ) / RAY_Z[column]);
    }

    private double exit(Box box, int column) {
        return Math.min(
                ((RAY_X[column] > 0 ? box.maxX() : box.minX()) - eyeX) / RAY_X[column],
                ((RAY_Z[column] > 0 ? box.maxZ() : box.minZ()) - eyeZ) / RAY_Z[column]);
    }
}
