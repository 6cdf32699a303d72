package org.metanav.navigation.world;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.Walkers;
import org.metanav.navigation.policy.FrameTable;

/**
 * The frames, moves and goals of some tasks, as tables on a device. Tasks of one {@link RoomGraph} share its frames.
 * Where a room lies in the tables changes no result.
 */
public final class World implements AutoCloseable {
    /** The system property that bounds a trainer's frames, in MiB. */
    public static final String CACHE_PROPERTY = "metanav.cache";

    /** Where a task lies in the tables: its room's first frame, and its {@link Walkers.Terrain} goal. */
    public record Place(int firstFrame, long goal) {}

    /** What is replaced when the frames need more space. */
    private record Tables(Arena arena, FrameCache cache, FrameLoader loader, Walkers.Terrain terrain) {}

    private final ActionSet actions;
    private final ClassList classes;
    private final Arena arena;
    private final Map<Task, Integer> firstFlags = new HashMap<>();
    private final Tensor arrivals;
    private final Tensor projection;
    private Tables tables;

    /** Holds every task's frames at once. All tasks must have the same {@link ActionSet}. */
    public World(Device device, List<Task> tasks, ClassList classes, int features) {
        this(device, tasks, classes, features, Long.MAX_VALUE);
    }

    /**
     * Holds as many frames as fit in {@code cacheBytes}, or those of the last {@link #admit} if they take more. Unless
     * all fit, a task can be walked only once it is admitted.
     */
    public World(Device device, List<Task> tasks, ClassList classes, int features, long cacheBytes) {
        this.classes = classes;
        actions = actionsOf(tasks);
        int flagCount = 0;
        for (Task task : tasks) {
            firstFlags.put(task, flagCount);
            flagCount = Math.addExact(flagCount, task.graph().frames());
        }
        int allFrames = framesOf(roomsOf(tasks));
        long frameBytes = (long) Float.BYTES * features + MAP_CELLS + (long) Integer.BYTES * actions.actions();
        arena = new Arena(device);
        try {
            arrivals = arena.allocate(Type.BYTE, Rows.shared(flagCount), 1);
            firstFlags.forEach(this::uploadArrivals);
            projection = arena.upload(Rows.shared(Renderer.DESCRIPTOR_SIZE), features, Renderer.projection(features));
            tables = allocate((int) Math.min(allFrames, cacheBytes / frameBytes));
        } catch (RuntimeException e) {
            arena.close();
            throw e;
        }
        try {
            admit(tables.cache.capacity() == allFrames ? tasks : List.of());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** What a trainer's frames may take: a quarter of the device's memory, unless {@link #CACHE_PROPERTY} is set. */
    public static long cacheBytes(Device device) {
        String given = System.getProperty(CACHE_PROPERTY);
        if (given != null && !given.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(
                    "-D" + CACHE_PROPERTY + " must be a whole number of MiB, not '" + given + "'");
        }
        return given == null ? device.memoryBytes() / 4 : Long.parseLong(given) << 20;
    }

    private static ActionSet actionsOf(List<Task> tasks) {
        List<ActionSet> sets =
                tasks.stream().map(task -> task.graph().actions()).distinct().toList();
        if (sets.size() > 1) {
            throw new IllegalArgumentException("a world's tasks must share one action set, but these have " + sets);
        }
        return sets.isEmpty() ? ActionSet.DEFAULT : sets.get(0);
    }

    private static Set<RoomGraph> roomsOf(List<Task> tasks) {
        return tasks.stream().map(Task::graph).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static int framesOf(Set<RoomGraph> rooms) {
        return rooms.stream().mapToInt(RoomGraph::frames).reduce(0, Math::addExact);
    }

    private void uploadArrivals(Task task, int firstFlag) {
        byte[] flags = new byte[task.graph().frames()];
        for (int frame = 0; frame < flags.length; frame++) {
            flags[frame] = (byte) (task.actionsToGo(frame) == 0 ? 1 : 0);
        }
        FrameLoader.rowsOf(arrivals, firstFlag, Rows.shared(flags.length)).set(flags);
    }

    private Tables allocate(int capacity) {
        Arena own = new Arena(arena.device());
        try {
            Rows all = Rows.shared(capacity);
            FrameTable frames =
                    new FrameTable(own.floats(all, projection.cols()), own.allocate(Type.BYTE, all, MAP_CELLS));
            Tensor next = own.allocate(Type.INT, all, actions.actions());
            return new Tables(
                    own,
                    new FrameCache(capacity),
                    new FrameLoader(classes, frames, next, projection),
                    new Walkers.Terrain(next, arrivals, actions.done()));
        } catch (RuntimeException e) {
            own.close();
            throw e;
        }
    }

    /** Loads these tasks' frames, if need be in place of others. Earlier tables and places are then out of date. */
    public void admit(List<Task> tasks) {
        Set<RoomGraph> rooms = roomsOf(tasks);
        int needed = framesOf(rooms);
        if (needed > tables.cache.capacity()) {
            tables.arena.close();
            tables = allocate(needed);
        }
        Map<RoomGraph, Integer> missing = tables.cache.admit(rooms);
        boolean loaded = missing.isEmpty();
        try {
            if (!loaded) {
                tables.loader.load(missing);
                loaded = true;
            }
        } finally {
            if (!loaded) {
                tables.cache.clear();
            }
        }
    }

    public boolean holds(RoomGraph room) {
        return tables.cache.firstFrameOf(room) != null;
    }

    public Device device() {
        return arena.device();
    }

    public ActionSet actions() {
        return actions;
    }

    public FrameTable frames() {
        return tables.loader.frames();
    }

    public Walkers.Terrain terrain() {
        return tables.terrain;
    }

    public Place placeOf(Task task) {
        Integer firstFlag = firstFlags.get(task);
        Integer firstFrame = tables.cache.firstFrameOf(task.graph());
        if (firstFlag == null || firstFrame == null) {
            throw new IllegalArgumentException(task + " is not a task of this world, or has not been admitted");
        }
        return new Place(firstFrame, (long) firstFlag - firstFrame);
    }

    @Override
    public void close() {
        tables.arena.close();
        arena.close();
    }
}
