package org.metanav.navigation.run;

import org.metanav.navigation.room.Scene;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.online.OnlineEvaluator;
import org.metanav.navigation.online.OnlineNetwork;
import org.metanav.navigation.policy.Network;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.TaskEvaluator;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/**
 * All that a policy's weights need around them.
 *
 * @param sceneFolder null for the generated rooms
 * @param wordFile where the agent's word vectors came from, or null if they are hashed
 * @param split the names of the rooms that train, validate and test
 * @param targets of each room type that the run covers
 */
public record Run(
        Settings settings,
        Agent agent,
        @Nullable Path sceneFolder,
        @Nullable Path wordFile,
        Map<Split, List<String>> split,
        Map<RoomType, List<String>> targets) {
    /** The network that a method trains. */
    static Network network(NetworkSize size, Settings settings) {
        return settings.method().isOnline() ? new OnlineNetwork(size, settings) : new PolicyNetwork(size);
    }

    /** The evaluator for this run's method. */
    public Evaluator evaluator(Device device, Evaluator.Protocol protocol, Evaluator.Listener listener) {
        return settings.method().isOnline()
                ? new OnlineEvaluator(device, agent, settings, protocol, listener)
                : new TaskEvaluator(device, agent, settings, protocol, listener);
    }

    /** The scenes that it was trained with. */
    public Scenes readScenes() throws IOException {
        if (sceneFolder == null) {
            return Scenes.generated();
        }
        if (!Files.isDirectory(sceneFolder)) {
            throw new BadFileException(
                    sceneFolder, "the run's scenes are no longer here; name their folder with --scenes");
        }
        return Scenes.read(sceneFolder);
    }

    /** This run, remembering these scenes. If they aren't its own, the protocol splits their rooms of its types. */
    public Run in(Scenes scenes) {
        if (Objects.equals(scenes.folder(), sceneFolder)) {
            return this;
        }
        List<Room> rooms = scenes.rooms().stream()
                .filter(room -> targets.containsKey(room.type()))
                .toList();
        return new Run(settings, agent, scenes.folder(), wordFile, Split.namesOf(rooms), targets);
    }

    /**
     * The tasks of one split. In the run's own scenes these are the rooms that it remembers; in others, those that the
     * protocol gives to the split.
     *
     * @param named targets that replace the run's own, if there are any; each must make a task
     */
    public TaskSet tasks(Scenes scenes, Split part, List<String> named) {
        List<Room> rooms = in(scenes).split.getOrDefault(part, List.of()).stream()
                .map(scenes::room)
                .toList();
        if (named.isEmpty()) {
            return TaskSet.of(rooms, targets, agent.actions());
        }
        List<String> known =
                named.stream().map(word -> knownTarget(scenes, word)).distinct().toList();
        TaskSet found = TaskSet.of(
                rooms,
                targets.keySet().stream().collect(Collectors.toMap(type -> type, type -> known)),
                agent.actions());
        for (String target : known) {
            if (found.tasks().stream().noneMatch(task -> task.target().equals(target))) {
                throw new IllegalArgumentException("no " + part.name().toLowerCase(Locale.ROOT)
                        + " room of the run's types in " + scenes + " has " + target + " that can be reached from "
                        + Task.LEAST_START_ACTIONS + " or more actions away");
            }
        }
        return found;
    }

    public Task task(Scenes scenes, String roomName, String word) {
        Room room = scenes.room(roomName);
        String target = knownTarget(scenes, word);
        if (!room.holds(target)) {
            throw new IllegalArgumentException(room.name() + " holds no " + target + ". It holds: "
                    + String.join(", ", Scene.objectTypes(List.of(room))));
        }
        return Task.of(new RoomGraph(room, agent.actions()), target)
                .orElseThrow(() -> new IllegalArgumentException(
                        target + " in " + room.name() + " has no start that can reach it and is "
                                + Task.LEAST_START_ACTIONS + " or more actions away"));
    }

    private String knownTarget(Scenes scenes, String word) {
        String target = scenes.objectType(word);
        Set<String> trained = new LinkedHashSet<>();
        targets.values().forEach(trained::addAll);
        if (!agent.words().has(target)) {
            throw new IllegalArgumentException(
                    wordFile == null
                            ? "the run never trained on " + target
                                    + ", and its hashed word vectors say nothing about a new word. It knows: "
                                    + String.join(", ", trained)
                            : "the run's word vectors, from " + wordFile + ", have none for " + target);
        }
        trained.add(target);
        agent.words().requireDistinct(trained);
        return target;
    }
}
