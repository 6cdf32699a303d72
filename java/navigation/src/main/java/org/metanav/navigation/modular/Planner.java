package org.metanav.navigation.modular;

import static org.metanav.navigation.modular.Window.SIDE;
import static org.metanav.navigation.world.RoomGraph.FORWARD;
import static org.metanav.navigation.world.RoomGraph.LEFT;
import static org.metanav.navigation.world.RoomGraph.RIGHT;

import java.util.Arrays;
import java.util.List;
import org.metanav.navigation.world.ActionSet;

/**
 * Finds and holds a walk of the fewest actions, by breadth-first search over poses. Sets of poses are bits, with a
 * {@link Window}'s rows for each heading.
 */
final class Planner {
    private static final int MAX_ACTIONS = 255;

    private final ActionSet actions;
    private final int headings;
    private final double[] facingX;
    private final double[] facingZ;

    private final long[] ends;
    private final long[] reached;
    /** Which action first reached a pose; a right turn if neither of these. */
    private final long[] byForward;

    private final long[] byLeft;
    private long[] front;
    private long[] nextFront;

    /** Action i leads from pose i to pose i + 1. */
    private final int[] walk = new int[MAX_ACTIONS];

    private final Pose[] poses = new Pose[MAX_ACTIONS + 1];
    private int length = -1;
    private int taken;
    private boolean wary;

    Planner(ActionSet actions) {
        this.actions = actions;
        headings = actions.headings();
        facingX = new double[headings];
        facingZ = new double[headings];
        Arrays.setAll(facingX, heading -> StrictMath.sin(Math.toRadians(actions.degrees(heading))));
        Arrays.setAll(facingZ, heading -> facingX[(heading + headings / 4) % headings]);
        ends = new long[headings * SIDE];
        reached = new long[ends.length];
        byForward = new long[ends.length];
        byLeft = new long[ends.length];
        front = new long[ends.length];
        nextFront = new long[ends.length];
    }

    void drop() {
        length = -1;
    }

    /** Whether a walk is held, the agent is where it should be by now, and nothing blocks the rest. */
    boolean isOnCourse(Pose pose, TopDownMap map) {
        if (length < 0 || !poses[taken].equals(pose)) {
            return false;
        }
        for (int i = taken + 1; i <= length; i++) {
            if (!map.isPassable(poses[i].x(), poses[i].z(), wary)) {
                return false;
            }
        }
        return true;
    }

    boolean isFinished() {
        return taken == length;
    }

    int nextAction() {
        return walk[taken++];
    }

    /**
     * Plans a walk to the nearest pose of any destination, and returns whether there is one.
     *
     * @param excluded poses at which it must not end: none, or a grid for each heading
     */
    boolean plan(Window window, Pose from, List<Destination> destinations, List<BitGrid> excluded) {
        drop();
        wary = window.wary;
        Arrays.fill(ends, 0);
        boolean any = false;
        for (Destination destination : destinations) {
            any |= addEnds(window, destination, excluded);
        }
        return any && search(window, from);
    }

    private boolean addEnds(Window window, Destination destination, List<BitGrid> excluded) {
        Area area = destination.area();
        double reach = destination.reach();
        int firstColumn = Math.max(0, (int) Math.ceil(area.minX() - reach) - window.firstX);
        int lastColumn = Math.min(SIDE - 1, (int) Math.floor(area.maxX() + reach) - window.firstX);
        int firstRow = Math.max(0, (int) Math.ceil(area.minZ() - reach) - window.firstZ);
        int lastRow = Math.min(SIDE - 1, (int) Math.floor(area.maxZ() + reach) - window.firstZ);
        boolean any = false;
        for (int row = firstRow; row <= lastRow; row++) {
            for (int column = firstColumn; column <= lastColumn; column++) {
                int x = window.firstX + column;
                int z = window.firstZ + row;
                if ((window.passable[row] >>> column & 1) != 0 && area.isWithin(reach, x, z)) {
                    double towardsX = area.centreX() - x;
                    double towardsZ = area.centreZ() - z;
                    double least = destination.leastCosine() * Math.sqrt(towardsX * towardsX + towardsZ * towardsZ);
                    for (int heading = 0; heading < headings; heading++) {
                        if (towardsX * facingX[heading] + towardsZ * facingZ[heading] >= least
                                && (excluded.isEmpty() || !excluded.get(heading).has(x, z))) {
                            ends[heading * SIDE + row] |= 1L << column;
                            any = true;
                        }
                    }
                }
            }
        }
        return any;
    }

    private boolean search(Window window, Pose from) {
        for (long[] set : List.of(reached, byForward, byLeft, front, nextFront)) {
            Arrays.fill(set, 0);
        }
        int low = from.z() - window.firstZ;
        int high = low;
        int start = from.heading() * SIDE + low;
        front[start] = 1L << (from.x() - window.firstX);
        reached[start] = front[start];
        long rows = 1L << low;
        for (int depth = 0; depth <= MAX_ACTIONS && rows != 0; depth++) {
            for (int heading = 0; heading < headings; heading++) {
                for (int row = low, at = heading * SIDE + low; row <= high; row++, at++) {
                    if ((front[at] & ends[at]) != 0) {
                        int x = window.firstX + Long.numberOfTrailingZeros(front[at] & ends[at]);
                        traceBack(window, new Pose(x, window.firstZ + row, heading), depth);
                        return true;
                    }
                }
            }
            low = Math.min(low, Math.max(1, Long.numberOfTrailingZeros(rows) - 1));
            high = Math.max(high, Math.min(SIDE - 2, SIDE - Long.numberOfLeadingZeros(rows)));
            rows = advance(window, low, high);
        }
        return false;
    }

    /** Moves the front on by one action, and returns a bit for each row that it now touches. */
    private long advance(Window window, int low, int high) {
        long rows = 0;
        for (int heading = 0; heading < headings; heading++) {
            int first = heading * SIDE;
            int behind = first - actions.stepZ(heading);
            int toTheRight = heading + 1 == headings ? 0 : first + SIDE;
            int toTheLeft = (heading == 0 ? headings * SIDE : first) - SIDE;
            int up = Math.max(0, actions.stepX(heading));
            int down = Math.max(0, -actions.stepX(heading));
            for (int row = low; row <= high; row++) {
                long forward = (front[behind + row] << up >>> down) & window.passable[row];
                long left = front[toTheRight + row];
                long fresh = (forward | left | front[toTheLeft + row]) & ~reached[first + row];
                nextFront[first + row] = fresh;
                if (fresh != 0) {
                    reached[first + row] |= fresh;
                    byForward[first + row] |= fresh & forward;
                    byLeft[first + row] |= fresh & left;
                    rows |= 1L << row;
                }
            }
        }
        long[] spent = front;
        front = nextFront;
        nextFront = spent;
        return rows;
    }

    /** Of equal walks it takes the one that turns soonest, and so sees the way soonest. */
    private void traceBack(Window window, Pose end, int depth) {
        length = depth;
        taken = 0;
        poses[depth] = end;
        for (int i = depth - 1; i >= 0; i--) {
            Pose after = poses[i + 1];
            int heading = after.heading();
            int at = heading * SIDE + after.z() - window.firstZ;
            long bit = 1L << (after.x() - window.firstX);
            if ((byForward[at] & bit) != 0) {
                walk[i] = FORWARD;
                poses[i] = new Pose(after.x() - actions.stepX(heading), after.z() - actions.stepZ(heading), heading);
            } else {
                walk[i] = (byLeft[at] & bit) != 0 ? LEFT : RIGHT;
                poses[i] = new Pose(after.x(), after.z(), (heading + (walk[i] == LEFT ? 1 : headings - 1)) % headings);
            }
        }
    }
}
