package org.metanav.navigation.modular;

import java.util.ArrayList;
import java.util.List;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Scan;

/** All that an agent has learnt of its surroundings, on a square of {@link BitGrid#SIDE} cells. */
final class TopDownMap {
    /** Covers the rounding of a distance that ends on a cell's edge. */
    private static final double EDGE_METRES = 1e-5;

    private static final int MAX_TARGETS = 16;
    /** Sightings of the target this near to each other, in cells, are taken for one object. */
    private static final double SAME_OBJECT = 0.55 / Room.GRID;
    /** A sighting this near to a target's area, in cells, adds nothing to it. */
    private static final double SAME_POINT = 0.02 / Room.GRID;

    final CoarseMap coarse;

    private final ActionSet actions;
    private final int targetClass;
    private final Pose centre;
    private final BitGrid free;
    /** Where free floor ended. */
    private final BitGrid blocked;
    /** Where something was sighted. That only suggests an obstacle, since a shelf may hang over free floor. */
    private final BitGrid suspect;
    /** Where a step failed, whatever the scans say. */
    private final BitGrid bumped;

    /** For each heading, the cells where arrival was expected and the episode went on; empty until there is one. */
    private final List<BitGrid> falseArrivals = new ArrayList<>();

    private final List<Area> targets = new ArrayList<>();

    TopDownMap(ActionSet actions, int targetClass, Pose centre) {
        this.actions = actions;
        this.targetClass = targetClass;
        this.centre = centre;
        coarse = new CoarseMap(targetClass, centre);
        free = emptyGrid();
        blocked = emptyGrid();
        suspect = emptyGrid();
        bumped = emptyGrid();
    }

    /** This map if it covers the {@link Window} around a pose, or else a copy that is centred there. */
    TopDownMap covering(Pose pose) {
        int slack = (BitGrid.SIDE - Window.SIDE) / 2;
        if (Math.abs(pose.x() - centre.x()) <= slack && Math.abs(pose.z() - centre.z()) <= slack) {
            return this;
        }
        TopDownMap moved = new TopDownMap(actions, targetClass, pose);
        moved.coarse.copyFrom(coarse);
        moved.free.addAll(free);
        moved.blocked.addAll(blocked);
        moved.suspect.addAll(suspect);
        moved.bumped.addAll(bumped);
        for (BitGrid cells : falseArrivals) {
            BitGrid kept = moved.emptyGrid();
            kept.addAll(cells);
            moved.falseArrivals.add(kept);
        }
        targets.stream()
                .filter(target -> target.isWithin(BitGrid.SIDE / 2.0, pose.x(), pose.z()))
                .forEach(moved.targets::add);
        return moved;
    }

    private BitGrid emptyGrid() {
        return new BitGrid(centre.x(), centre.z());
    }

    /** Returns whether the scan changed {@link #targets}. */
    boolean add(Scan scan) {
        markFree(scan.x(), scan.z());
        bumped.remove(scan.x(), scan.z());
        coarse.spend(Crop.coarse(scan.x()), Crop.coarse(scan.z()));
        Ray[] fan = Ray.fanOf(actions, scan.heading());
        float[] freeMetres = scan.freeMetres();
        for (int column = 0; column < Scan.COLUMNS; column++) {
            addFreeFloor(scan, fan[column], freeMetres[column]);
        }
        boolean changed = false;
        for (Scan.Sighting sighting : scan.sightings()) {
            Ray ray = fan[sighting.column()];
            double x = scan.x() + ray.perMetreX * sighting.metres();
            double z = scan.z() + ray.perMetreZ * sighting.metres();
            int cellX = (int) Math.rint(x);
            int cellZ = (int) Math.rint(z);
            coarse.mark(cellX, cellZ, sighting.classCode());
            if (sighting.classCode() != ClassList.FLOOR) {
                suspect.add(cellX, cellZ);
            }
            if (sighting.classCode() == ClassList.WALL) {
                coarse.spend(Crop.coarse((int) Math.rint(x + ray.perMetreX * Crop.CELL_METRES)), Crop.coarse((int)
                        Math.rint(z + ray.perMetreZ * Crop.CELL_METRES)));
            }
            if (sighting.classCode() == targetClass) {
                changed |= addTargetPoint(x, z);
            }
        }
        return changed;
    }

    private void addFreeFloor(Scan scan, Ray ray, float metres) {
        double end = Math.min(metres, Scan.RANGE) + EDGE_METRES;
        int i = 0;
        for (; ray.exit[i] <= end; i++) {
            markFree(scan.x() + ray.x[i], scan.z() + ray.z[i]);
        }
        if (metres < Scan.RANGE) {
            int x = scan.x() + ray.x[i];
            int z = scan.z() + ray.z[i];
            free.remove(x, z);
            if (blocked.add(x, z)) {
                coarse.mark(x, z, ClassList.WALL);
            }
        }
    }

    private void markFree(int x, int z) {
        if (free.add(x, z)) {
            coarse.mark(x, z, ClassList.FLOOR);
        }
    }

    private boolean addTargetPoint(double x, double z) {
        for (Area target : targets) {
            if (target.isWithin(SAME_POINT, x, z)) {
                return false;
            }
        }
        Area grown = Area.point(x, z);
        for (int i = targets.size() - 1; i >= 0; i--) {
            if (targets.get(i).isWithin(SAME_OBJECT, grown)) {
                grown = grown.joined(targets.remove(i));
            }
        }
        return targets.size() < MAX_TARGETS && targets.add(grown);
    }

    /** Records that a step forward from a pose went nowhere. */
    void bump(Pose pose) {
        bumped.add(pose.x() + actions.stepX(pose.heading()), pose.z() + actions.stepZ(pose.heading()));
    }

    /** The bounds of what has been sighted of each object of the target's class. */
    List<Area> targets() {
        return targets;
    }

    void ruleOutArrival(Pose pose) {
        while (falseArrivals.size() < actions.headings()) {
            falseArrivals.add(emptyGrid());
        }
        falseArrivals.get(pose.heading()).add(pose.x(), pose.z());
    }

    List<BitGrid> falseArrivals() {
        return falseArrivals;
    }

    boolean isFree(int x, int z) {
        return free.has(x, z);
    }

    /** Whether a cell is free or unknown. A wary walk also keeps off unknown cells where something was sighted. */
    boolean isPassable(int x, int z, boolean wary) {
        return !bumped.has(x, z) && (free.has(x, z) || !(blocked.has(x, z) || (wary && suspect.has(x, z))));
    }

    /** The cells that are {@link #isPassable passable} around a pose, for which this map is {@link #covering}. */
    Window windowAround(Pose pose, boolean wary) {
        Window window = new Window(pose, wary);
        int x = window.firstX;
        for (int row = 1; row < Window.SIDE - 1; row++) {
            int z = window.firstZ + row;
            long avoided = blocked.row(x, z) | (wary ? suspect.row(x, z) : 0);
            window.passable[row] = (free.row(x, z) | ~avoided) & ~bumped.row(x, z);
        }
        return window;
    }
}
