package org.metanav.navigation.online;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Scanner;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Shows an agent what it would see from any frame of some tasks' rooms. One thread uses it at a time. */
public final class Simulator implements AutoCloseable {
    private final World world;
    private final ClassList classes;
    private final Settings.Method method;
    private final @Nullable Scanner scanner;
    private final Map<RoomGraph, byte[]> classMaps = new HashMap<>();
    private final Map<Task, int[]> goalImages = new HashMap<>();

    public Simulator(Device device, Agent agent, List<Task> tasks) {
        this(device, agent, tasks, Long.MAX_VALUE);
    }

    /** With the bounded cache of a {@link World}. */
    Simulator(Device device, Agent agent, List<Task> tasks, long cacheBytes) {
        agent.requireFor(tasks);
        classes = agent.classes();
        method = OnlineNetwork.of(agent).method();
        world = new World(device, tasks, agent.classes(), agent.network().size().features(), cacheBytes);
        scanner = method.isModular() ? new Scanner(classes) : null;
    }

    /** As {@link World#admit}. Earlier observations are then out of date. */
    void admit(List<Task> tasks) {
        world.admit(tasks);
        classMaps.keySet().removeIf(room -> !world.holds(room));
    }

    public World world() {
        return world;
    }

    /** The view from a frame, in an episode that started at another. It is valid until this is closed. */
    public Observation observe(Task task, int start, int frame) {
        RoomGraph graph = task.graph();
        Observation seen = view(task, frame);
        if (method == Settings.Method.TDVG) {
            int[] images = goalImages.computeIfAbsent(task, this::goalImagesOf);
            return seen.toward(view(task, images[Seeds.below(Seeds.child(0, start), images.length)]));
        }
        if (method.needsOdometry()) {
            Scene room = graph.room();
            int here = graph.viewpoint(frame);
            int origin = graph.viewpoint(start);
            return seen.at(new Odometry(
                    room.x(here) - room.x(origin),
                    room.z(here) - room.z(origin),
                    graph.actions().degrees(graph.heading(frame))));
        }
        return scanner == null ? seen : seen.with(scanner.scan(graph, start, frame));
    }

    private Observation view(Task task, int frame) {
        int first = world.placeOf(task).firstFrame();
        RoomGraph graph = task.graph();
        int cells = NetworkSize.MAP_CELLS;
        byte[] maps = classMaps.computeIfAbsent(
                graph,
                room -> world.frames()
                        .classMaps()
                        .view((long) first * cells, Rows.shared(room.frames()), cells)
                        .toBytes());
        int at = Objects.checkIndex(frame, graph.frames()) * cells;
        return Observation.inTable(world.frames().features(), first + frame, Arrays.copyOfRange(maps, at, at + cells));
    }

    /** The arrival frames that show the target, or all of them if none does. */
    private int[] goalImagesOf(Task task) {
        int type = Detection.typeOf(classes.classOf(task.target()));
        int[] arrivals = IntStream.range(0, task.graph().frames())
                .filter(frame -> task.actionsToGo(frame) == 0)
                .toArray();
        int[] showing = Arrays.stream(arrivals)
                .filter(frame -> Detection.ofType(Detection.in(view(task, frame).cells(), 0), type) != null)
                .toArray();
        return showing.length > 0 ? showing : arrivals;
    }

    @Override
    public void close() {
        world.close();
    }
}
