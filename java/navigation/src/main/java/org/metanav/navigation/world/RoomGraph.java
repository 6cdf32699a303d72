package org.metanav.navigation.world;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.Scene;

/**
 * A room's frames, and where each action of an {@link ActionSet} leads. Frames are numbered
 * {@code (viewpoint * tilts + tilt) * headings + heading}.
 */
public final class RoomGraph {
    /** The headings of {@link ActionSet#DEFAULT}. */
    public static final int HEADINGS = ActionSet.DEFAULT.headings();
    /** The actions of {@link ActionSet#DEFAULT}. */
    public static final int ACTIONS = ActionSet.DEFAULT.actions();

    public static final int FORWARD = 0;
    public static final int LEFT = 1;
    public static final int RIGHT = 2;
    public static final int UNREACHABLE = Integer.MAX_VALUE;

    /** How far a fixed episode's start may be from a viewpoint. */
    static final double SNAP_METRES = 0.5;

    private final Scene room;
    private final ActionSet actions;
    private final int framesPerCell;
    private final int[] next;
    private @Nullable CellSet freeCells;
    private @Nullable CellSet openCells;

    public RoomGraph(Scene room) {
        this(room, ActionSet.DEFAULT);
    }

    public RoomGraph(Scene room, ActionSet actions) {
        this.room = room;
        this.actions = actions;
        framesPerCell = actions.tilts() * actions.headings();
        if (room instanceof RecordedScene recorded && ActionSet.of(recorded) != actions) {
            throw new IllegalArgumentException(room.name() + " was recorded for the action set '"
                    + ActionSet.of(recorded).name().toLowerCase(Locale.ROOT) + "', and can't be walked with another");
        }
        next = new int[frames() * actions.actions()];
        Arrays.setAll(next, i -> move(i / actions.actions(), i % actions.actions()));
    }

    private int move(int frame, int action) {
        int headings = actions.headings();
        int heading = heading(frame);
        return switch (action) {
            case FORWARD -> {
                int ahead = ahead(frame, heading);
                yield ahead < 0 ? frame : ahead * framesPerCell + frame % framesPerCell;
            }
            case LEFT -> turned(frame, headings - 1);
            case RIGHT -> turned(frame, 1);
            case ActionSet.LOOK_UP -> tilt(frame) + 1 < actions.tilts() ? frame + headings : frame;
            case ActionSet.LOOK_DOWN -> tilt(frame) > 0 ? frame - headings : frame;
            default -> frame;
        };
    }

    private int ahead(int frame, int heading) {
        if (room instanceof RecordedScene recorded) {
            return recorded.graph().ahead()[viewpoint(frame) * actions.headings() + heading];
        }
        Cell cell = cell(frame);
        return cellNumber(cell.x() + actions.stepX(heading), cell.z() + actions.stepZ(heading));
    }

    public Scene room() {
        return room;
    }

    /** The room, for those who need its depth or its boxes. */
    public Room geometry() {
        if (room instanceof Room geometry) {
            return geometry;
        }
        throw new IllegalArgumentException(
                room.name() + " has recorded frames without depth, so an agent can't map it");
    }

    public ActionSet actions() {
        return actions;
    }

    public int frames() {
        return room.viewpoints() * framesPerCell;
    }

    public Cell cell(int frame) {
        return geometry().cells().get(viewpoint(frame));
    }

    public int heading(int frame) {
        return Objects.checkIndex(frame, frames()) % actions.headings();
    }

    public int tilt(int frame) {
        return Objects.checkIndex(frame, frames()) % framesPerCell / actions.headings();
    }

    public int next(int frame, int action) {
        int count = actions.actions();
        return next[Objects.checkIndex(frame, frames()) * count + Objects.checkIndex(action, count)];
    }

    /** The straight distance between two frames' viewpoints. */
    public double metres(int from, int to) {
        return metres(viewpoint(from), room.x(viewpoint(to)), room.z(viewpoint(to)));
    }

    private double metres(int viewpoint, double x, double z) {
        double dx = room.x(viewpoint) - x;
        double dz = room.z(viewpoint) - z;
        return Math.sqrt(dx * dx + dz * dz);
    }

    /** The frame nearest to an episode's start, unless that is far from every viewpoint. */
    OptionalInt frameAt(FixedEpisode episode) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int viewpoint = 0; viewpoint < room.viewpoints(); viewpoint++) {
            double metres = metres(viewpoint, episode.x(), episode.z());
            nearest = metres < least ? viewpoint : nearest;
            least = Math.min(least, metres);
        }
        int headings = actions.headings();
        int heading = Math.floorMod(Math.round(episode.degrees() % 360 / 360 * headings), headings);
        int tilt = Math.min(episode.tilt(), actions.tilts() - 1);
        return least <= SNAP_METRES
                ? OptionalInt.of(nearest * framesPerCell + tilt * headings + heading)
                : OptionalInt.empty();
    }

    /** The number of a frame's viewpoint in its {@link Scene}. */
    public int viewpoint(int frame) {
        return Objects.checkIndex(frame, frames()) / framesPerCell;
    }

    synchronized CellSet freeCells() {
        if (freeCells == null) {
            freeCells = new CellSet(geometry().cells(), List.of());
        }
        return freeCells;
    }

    /** The cells that are free, or under an object. */
    synchronized CellSet openCells() {
        if (openCells == null) {
            openCells = new CellSet(
                    geometry().cells(),
                    geometry().objects().stream().map(Furnishing::box).toList());
        }
        return openCells;
    }

    /** The number of the free cell at these grid coordinates, or less than 0. */
    private int cellNumber(int x, int z) {
        boolean onGrid = Math.max(Math.abs(x), Math.abs(z)) * Room.GRID <= Room.MAX_COORDINATE;
        return onGrid ? Collections.binarySearch(geometry().cells(), new Cell(x, z)) : -1;
    }

    /** The fewest actions from each frame to a goal, or {@link #UNREACHABLE}. */
    int[] actionsTo(IntPredicate isGoal) {
        Origins origins = new Origins(next, actions.actions());
        int[] distance = new int[frames()];
        Arrays.fill(distance, UNREACHABLE);
        int[] queue = new int[frames()];
        int queued = 0;
        for (int frame = 0; frame < frames(); frame++) {
            if (isGoal.test(frame)) {
                distance[frame] = 0;
                queue[queued++] = frame;
            }
        }
        for (int done = 0; done < queued; done++) {
            int frame = queue[done];
            for (int move = origins.first[frame]; move >= 0; move = origins.following[move]) {
                int before = move / actions.actions();
                if (distance[before] == UNREACHABLE) {
                    distance[before] = distance[frame] + 1;
                    queue[queued++] = before;
                }
            }
        }
        return distance;
    }

    /** The shortest walk from each viewpoint to one with a goal frame. Turns are free. */
    double[] metresTo(IntPredicate isGoal) {
        record Reached(int viewpoint, double metres) {}
        Origins origins = new Origins(next, actions.actions());
        double[] distance = new double[room.viewpoints()];
        Arrays.fill(distance, Double.POSITIVE_INFINITY);
        PriorityQueue<Reached> open = new PriorityQueue<>((a, b) -> Double.compare(a.metres, b.metres));
        for (int frame = 0; frame < frames(); frame++) {
            if (isGoal.test(frame)) {
                open.add(new Reached(viewpoint(frame), 0));
            }
        }
        while (!open.isEmpty()) {
            Reached nearest = open.remove();
            if (nearest.metres < distance[nearest.viewpoint]) {
                distance[nearest.viewpoint] = nearest.metres;
                int first = nearest.viewpoint * framesPerCell;
                for (int frame = first; frame < first + actions.headings(); frame++) {
                    for (int move = origins.first[frame]; move >= 0; move = origins.following[move]) {
                        int before = move / actions.actions();
                        if (viewpoint(before) != nearest.viewpoint) {
                            open.add(new Reached(viewpoint(before), nearest.metres + metres(before, frame)));
                        }
                    }
                }
            }
        }
        return distance;
    }

    /** The moves that lead to each frame, as linked lists of positions in the table of moves. */
    private static final class Origins {
        final int[] first;
        final int[] following;

        Origins(int[] next, int actions) {
            first = new int[next.length / actions];
            following = new int[next.length];
            Arrays.fill(first, -1);
            for (int move = 0; move < next.length; move++) {
                following[move] = first[next[move]];
                first[next[move]] = move;
            }
        }
    }

    private int turned(int frame, int rightTurns) {
        return frame - heading(frame) + (frame + rightTurns) % actions.headings();
    }
}
