package org.metanav.navigation.online;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Scanner;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Shows an agent what it would see from any frame of some tasks' rooms. One thread uses it at a time. */
public final class Simulator implements AutoCloseable {
    private final World world;
    private final @Nullable Scanner scanner;
    private final Map<RoomGraph, byte[]> classMaps = new HashMap<>();

    public Simulator(Device device, Agent agent, List<Task> tasks) {
        this(device, agent, tasks, Long.MAX_VALUE);
    }

    /** With the bounded cache of a {@link World}. */
    Simulator(Device device, Agent agent, List<Task> tasks, long cacheBytes) {
        agent.requireFor(tasks);
        world = new World(device, tasks, agent.classes(), agent.network().size().features(), cacheBytes);
        scanner = OnlineNetwork.of(agent).policy() instanceof MapPredictor ? new Scanner(agent.classes()) : null;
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
        Observation seen =
                Observation.inTable(world.frames().features(), first + frame, Arrays.copyOfRange(maps, at, at + cells));
        return scanner == null ? seen : seen.with(scanner.scan(graph, start, frame));
    }

    @Override
    public void close() {
        world.close();
    }
}
