package org.metanav.navigation.world;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

/** The tasks of some rooms, and a line for each task or fixed episode that is left out, with the reason. */
public record TaskSet(List<Task> tasks, List<String> leftOut) {
    public TaskSet {
        tasks = List.copyOf(tasks);
        leftOut = List.copyOf(leftOut);
    }

    public static TaskSet of(List<? extends Scene> rooms, Map<RoomType, List<String>> targets) {
        return of(rooms, targets, ActionSet.DEFAULT);
    }

    public static TaskSet of(List<? extends Scene> rooms, Map<RoomType, List<String>> targets, ActionSet actions) {
        return of(rooms, targets, actions, Arrival.IN_VIEW);
    }

    /** A task for each room and each target of its type that it holds. */
    public static TaskSet of(
            List<? extends Scene> rooms, Map<RoomType, List<String>> targets, ActionSet actions, Arrival arrival) {
        List<Task> tasks = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        for (Scene room : rooms) {
            RoomGraph graph = new RoomGraph(room, actions);
            for (String target : targets.getOrDefault(room.type(), List.of())) {
                if (room.holds(target)) {
                    Task.of(graph, target, arrival)
                            .ifPresentOrElse(
                                    tasks::add,
                                    () -> leftOut.add(target + " in " + room.name() + ": " + Task.NO_START));
                }
            }
        }
        return new TaskSet(tasks, leftOut);
    }

    /** A task for each of these rooms and each target that episodes name there, to be scored on those episodes. */
    public static TaskSet ofEpisodes(
            List<Scene> rooms, List<FixedEpisode> episodes, ActionSet actions, Arrival arrival) {
        Map<String, Map<String, List<FixedEpisode>>> byRoom = episodes.stream()
                .collect(Collectors.groupingBy(
                        FixedEpisode::scene,
                        Collectors.groupingBy(FixedEpisode::target, TreeMap::new, Collectors.toList())));
        List<Task> tasks = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        for (Scene room : rooms) {
            Map<String, List<FixedEpisode>> byTarget = byRoom.get(room.name());
            if (byTarget != null) {
                RoomGraph graph = new RoomGraph(room, actions);
                byTarget.forEach((target, own) ->
                        scoredOn(new Task(graph, target, arrival), own, leftOut).ifPresent(tasks::add));
            }
        }
        return new TaskSet(tasks, leftOut);
    }

    private static Optional<Task> scoredOn(Task task, List<FixedEpisode> episodes, List<String> leftOut) {
        IntStream.Builder starts = IntStream.builder();
        for (FixedEpisode episode : episodes) {
            OptionalInt start = task.graph().frameAt(episode);
            if (!task.room().holds(task.target())) {
                leftOut.add(episode + ": the room holds no such object");
            } else if (start.isEmpty()) {
                leftOut.add(episode + ": no viewpoint is within " + RoomGraph.SNAP_METRES + " m");
            } else if (task.actionsToGo(start.getAsInt()) == RoomGraph.UNREACHABLE) {
                leftOut.add(episode + ": the target can't be reached");
            } else {
                starts.add(start.getAsInt());
            }
        }
        int[] frames = starts.build().toArray();
        return frames.length == 0 ? Optional.empty() : Optional.of(new Task(task, frames));
    }
}
