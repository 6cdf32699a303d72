package org.metanav.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.world.Arrival;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/** What some scenes hold, as JSON and as text. */
final class SceneListing {
    /** A room, the targets that make a task in it, and the fixed episodes that would be scored there. */
    private record Row(Scene room, Split part, List<String> targets, int episodes) {}

    private final Scenes scenes;
    private final List<Row> rows = new ArrayList<>();
    private final List<String> leftOut;

    SceneListing(Scenes scenes, List<String> named, Arrival arrival) {
        this.scenes = scenes;
        leftOut = new ArrayList<>(scenes.found().leftOut());
        Map<RoomType, List<String>> targets = new EnumMap<>(RoomType.class);
        Map<String, List<FixedEpisode>> episodes =
                scenes.found().episodes().stream().collect(Collectors.groupingBy(FixedEpisode::scene));
        for (Scene room : scenes.rooms()) {
            targets.computeIfAbsent(room.type(), type -> named.isEmpty() ? scenes.usualTargets(type) : named);
            Split part = scenes.partOf(room);
            List<FixedEpisode> own = episodes.getOrDefault(room.name(), List.of());
            boolean scored = !own.isEmpty() && (part == Split.TEST || part == Split.VALIDATION);
            TaskSet tasks = scored
                    ? TaskSet.ofEpisodes(List.of(room), own, scenes.usualActions(), arrival)
                    : TaskSet.of(List.of(room), targets, scenes.usualActions(), arrival);
            leftOut.addAll(tasks.leftOut());
            if (!own.isEmpty() && !scored) {
                leftOut.add("the " + own.size() + " fixed episodes of " + room.name()
                        + ": the split doesn't hold that room out");
            }
            rows.add(new Row(
                    room,
                    part,
                    tasks.tasks().stream().map(Task::target).toList(),
                    tasks.tasks().stream().mapToInt(Task::fixedEpisodes).sum()));
        }
    }

    ObjectNode json() {
        ObjectNode object =
                JsonNodeFactory.instance.objectNode().put("kind", scenes.found().kind());
        object.put(
                "features",
                scenes.recorded().map(room -> room.frames().features()).orElse(null));
        ArrayNode rooms = object.putArray("rooms");
        for (Row row : rows) {
            ObjectNode room = rooms.addObject()
                    .put("name", row.room.name())
                    .put("type", row.room.type().label())
                    .put("split", row.part.label())
                    .put("viewpoints", row.room.viewpoints())
                    .put("episodes", row.episodes);
            row.targets.forEach(room.putArray("targets")::add);
            row.room.objectTypes().forEach(room.putArray("objects")::add);
        }
        leftOut.forEach(object.putArray("left_out")::add);
        return object;
    }

    String text() {
        int width = rows.stream().mapToInt(row -> row.room.name().length()).reduce("room".length(), Math::max);
        String line = "%-" + width + "s  %-11s  %-10s  %10s  %8s  %s\n";
        StringBuilder text = new StringBuilder(
                String.format(Locale.ROOT, line, "room", "type", "split", "viewpoints", "episodes", "targets"));
        for (Row row : rows) {
            text.append(String.format(
                    Locale.ROOT,
                    line,
                    row.room.name(),
                    row.room.type().label(),
                    row.part.label(),
                    row.room.viewpoints(),
                    row.episodes == 0 ? "" : row.episodes,
                    String.join(", ", row.targets)));
        }
        text.append(String.format(
                Locale.ROOT,
                "\n%s: %s, with %s.\n",
                scenes,
                scenes.found().kind(),
                scenes.recorded()
                        .map(room -> room.frames().features() + " features in a frame")
                        .orElse("rendered frames")));
        text.append(String.format(
                Locale.ROOT,
                "%d rooms, %d viewpoints, %d tasks.\n",
                rows.size(),
                rows.stream().mapToLong(row -> row.room.viewpoints()).sum(),
                rows.stream().mapToLong(row -> row.targets.size()).sum()));
        text.append("By type: ").append(counts(row -> row.room.type().label())).append(".\n");
        text.append("By split: ").append(counts(row -> row.part.label())).append(".\n");
        text.append("Objects: ")
                .append(String.join(", ", Scene.objectTypes(scenes.rooms())))
                .append(".\n");
        if (!leftOut.isEmpty()) {
            text.append("\nLeft out:\n");
            leftOut.forEach(reason -> text.append("  ").append(reason).append('\n'));
        }
        return text.toString();
    }

    private String counts(Function<Row, String> key) {
        return rows.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }
}
