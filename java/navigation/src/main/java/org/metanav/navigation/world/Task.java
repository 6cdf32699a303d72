package org.metanav.navigation.world;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Scene;

/** A room and a target, with the frames that count as arrival and those that an episode may start from. */
public final class Task {
    public static final double ARRIVAL_METRES = 1.0;
    public static final double ARRIVAL_DEGREES = 45;
    public static final int LEAST_START_ACTIONS = 10;

    /** Why a room and a target make no task. */
    public static final String NO_START = "no start is far enough from the target and can reach it";

    private final RoomGraph graph;
    private final String target;
    private final int[] actionsToGo;
    private final int[] starts;
    private final int[] fixedStarts;
    private double @Nullable [] metresToGo;

    Task(RoomGraph graph, String target, Arrival arrival) {
        this.graph = graph;
        this.target = target;
        int[] distance = graph.actionsTo(goals(arrival));
        actionsToGo = distance;
        int least = graph.room().number() == Scene.UNNUMBERED ? halfOfLongest(distance) : LEAST_START_ACTIONS;
        starts = IntStream.range(0, graph.frames())
                .filter(frame -> graph.tilt(frame) == 0)
                .filter(frame -> distance[frame] >= least && distance[frame] != RoomGraph.UNREACHABLE)
                .toArray();
        fixedStarts = new int[0];
    }

    /** A task that is scored from fixed starts. It adapts from those only if it has no others. */
    Task(Task task, int[] fixedStarts) {
        this.fixedStarts = fixedStarts;
        graph = task.graph;
        target = task.target;
        actionsToGo = task.actionsToGo;
        starts = task.starts.length > 0 ? task.starts : fixedStarts;
    }

    public static Optional<Task> of(RoomGraph graph, String target) {
        return of(graph, target, Arrival.IN_VIEW);
    }

    /** Empty if no start is far enough from the target and can reach it. */
    public static Optional<Task> of(RoomGraph graph, String target, Arrival arrival) {
        return Optional.of(new Task(graph, target, arrival)).filter(task -> task.starts.length > 0);
    }

    /** A room of a few viewpoints has no start as far away as iTHOR's protocol asks. */
    private static int halfOfLongest(int[] distance) {
        int longest = Arrays.stream(distance)
                .filter(actions -> actions != RoomGraph.UNREACHABLE)
                .max()
                .orElse(0);
        return Math.max(1, Math.min(LEAST_START_ACTIONS, (longest + 1) / 2));
    }

    private IntPredicate goals(Arrival arrival) {
        if (graph.room() instanceof RecordedScene recorded) {
            RecordedScene.Sightings seen = recorded.objects().get(target);
            return seen == null ? frame -> false : (arrival == Arrival.NEAREST ? seen.nearest() : seen.inView())::get;
        }
        List<Box> boxes = graph.geometry().objects().stream()
                .filter(object -> object.type().equals(target))
                .map(Furnishing::box)
                .toList();
        return frame -> boxes.stream().anyMatch(box -> arrives(frame, box));
    }

    private boolean arrives(int frame, Box box) {
        Cell cell = graph.cell(frame);
        if (box.groundDistance(cell.metresX(), cell.metresZ()) > ARRIVAL_METRES) {
            return false;
        }
        double bearing =
                Math.toDegrees(StrictMath.atan2(box.centreX() - cell.metresX(), box.centreZ() - cell.metresZ()));
        double heading = graph.actions().degrees(graph.heading(frame));
        return Math.abs(Math.IEEEremainder(bearing - heading, 360)) <= ARRIVAL_DEGREES;
    }

    public RoomGraph graph() {
        return graph;
    }

    public Scene room() {
        return graph.room();
    }

    public String target() {
        return target;
    }

    /** The fewest actions from a frame to an arrival frame, or {@link RoomGraph#UNREACHABLE}. */
    public int actionsToGo(int frame) {
        return actionsToGo[frame];
    }

    /** The actions of the shortest episode that succeeds, its Done included, or {@link RoomGraph#UNREACHABLE}. */
    public int shortest(int start) {
        int moves = actionsToGo[start];
        return moves != RoomGraph.UNREACHABLE && graph.actions().hasDone() ? moves + 1 : moves;
    }

    /** Whether an episode succeeds if it ends on this frame, which its last action reached. */
    public boolean succeeds(int frame, int lastAction) {
        ActionSet actions = graph.actions();
        return actionsToGo[frame] == 0 && (!actions.hasDone() || lastAction == actions.done());
    }

    /** The shortest walk from a frame to a viewpoint where arrival is possible. */
    public synchronized double metresToGo(int frame) {
        if (metresToGo == null) {
            metresToGo = graph.metresTo(goal -> actionsToGo[goal] == 0);
        }
        return metresToGo[graph.viewpoint(frame)];
    }

    /** A frame drawn uniformly from the starts. */
    public int start(long seed) {
        return starts[Seeds.below(seed, starts.length)];
    }

    /** How many fixed episodes it is scored on: 0 if their starts are drawn. */
    public int fixedEpisodes() {
        return fixedStarts.length;
    }

    public int fixedStart(int episode) {
        return fixedStarts[episode];
    }

    /** The frames of a shortest walk, from a start that can reach the target to an arrival. */
    public int[] shortestPath(int start) {
        return IntStream.iterate(start, this::nearer)
                .limit(actionsToGo[start] + 1L)
                .toArray();
    }

    private int nearer(int frame) {
        int action = 0;
        while (actionsToGo[graph.next(frame, action)] >= actionsToGo[frame]) {
            action++;
        }
        return graph.next(frame, action);
    }

    /**
     * As {@link #start}, for training. Where an agent must say Done, it would hardly ever earn a reward from those starts, so half
     * of these lie nearer: the walk from one goes on along a shortest path, until a drawn number of actions is left.
     */
    public int trainingStart(long seed) {
        int frame = start(seed);
        int left = Seeds.below(Seeds.child(seed, 0), 2 * LEAST_START_ACTIONS);
        while (graph.actions().hasDone() && left < LEAST_START_ACTIONS && actionsToGo[frame] > left) {
            frame = nearer(frame);
        }
        return frame;
    }

    @Override
    public String toString() {
        return target + " in " + room().name();
    }
}
