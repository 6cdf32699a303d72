package org.metanav.navigation.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.online.OnlineEvaluator;
import org.metanav.navigation.online.OnlineNetwork;
import org.metanav.navigation.online.Priors;
import org.metanav.navigation.policy.Network;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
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
 * @param sceneFolder the folder or pack of its scenes, or null for the generated rooms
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
        Map<RoomType, List<String>> targets,
        TaskRules rules) {
    /** The network that a method trains. */
    static Network network(NetworkSize size, Settings settings, Priors priors) {
        return settings.method().isOnline()
                ? new OnlineNetwork(size, settings, priors)
                : new PolicyNetwork(size, settings.method() == Settings.Method.META_CRITIC);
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
        if (!Files.exists(sceneFolder)) {
            throw new BadFileException(
                    sceneFolder, "the run's scenes are no longer here; name their new place with --scenes");
        }
        return Scenes.read(sceneFolder);
    }

    /**
     * This run, remembering these scenes. Rooms and buildings that it knows by name keep their part of the split, so
     * that none that it trained in is ever scored. Other rooms of its types take the part that the scenes give them.
     */
    public Run in(Scenes scenes) {
        requireFramesOf(scenes);
        if (Objects.equals(scenes.source(), sceneFolder)) {
            return this;
        }
        List<Scene> rooms = scenes.rooms().stream()
                .filter(room -> targets.containsKey(room.type()))
                .toList();
        Map<Split, List<String>> parts = Split.namesOf(rooms, partsIn(scenes));
        // Its training rooms stay known, even where these scenes lack them.
        parts.merge(
                Split.TRAIN,
                split.getOrDefault(Split.TRAIN, List.of()),
                (here, earlier) -> Stream.concat(here.stream(), earlier.stream())
                        .distinct()
                        .toList());
        return new Run(settings, agent, scenes.source(), wordFile, parts, targets, rules);
    }

    private Function<Scene, Split> partsIn(Scenes scenes) {
        Map<String, Split> known = new HashMap<>();
        split.forEach((part, names) -> names.forEach(name -> known.put(name, part)));
        split.getOrDefault(Split.TRAIN, List.of())
                .forEach(name -> known.putIfAbsent(Scene.buildingOf(name), Split.TRAIN));
        boolean allTest = scenes.isBenchmark();
        return room -> known.getOrDefault(
                room.name(), known.getOrDefault(room.building(), allTest ? Split.TEST : scenes.partOf(room)));
    }

    /**
     * The tasks of one part of the split, as {@link #in} has it. If the scenes have fixed episodes in a held-out part, its
     * tasks are those episodes.
     *
     * @param named targets that replace the run's own, if there are any; each must make a task
     */
    public TaskSet tasks(Scenes scenes, Split part, List<String> named) {
        List<Scene> rooms = in(scenes).split.getOrDefault(part, List.of()).stream()
                .filter(name -> part != Split.TRAIN || scenes.has(name))
                .map(scenes::room)
                .toList();
        List<String> known =
                named.stream().map(word -> knownTarget(scenes, word)).distinct().toList();
        Set<String> names = rooms.stream().map(Scene::name).collect(Collectors.toSet());
        List<FixedEpisode> episodes = scenes.found().episodes().stream()
                .filter(episode -> part != Split.TRAIN && names.contains(episode.scene()))
                .toList();
        TaskSet found = episodes.isEmpty()
                ? TaskSet.of(
                        rooms,
                        known.isEmpty()
                                ? targets
                                : targets.keySet().stream().collect(Collectors.toMap(type -> type, type -> known)),
                        agent.actions(),
                        rules.arrival())
                : tasksOf(
                        rooms,
                        episodes.stream()
                                .filter(episode -> known.isEmpty() || known.contains(episode.target()))
                                .toList());
        for (String target : known) {
            if (found.tasks().stream().noneMatch(task -> task.target().equals(target))) {
                throw new IllegalArgumentException("no " + part.label() + " room of the run's types in " + scenes
                        + " has " + target + " that can be reached from far enough away");
            }
        }
        Stream<String> elsewhere = scenes.found().episodes().stream()
                .filter(episode -> part != Split.TRAIN && !names.contains(episode.scene()))
                .filter(episode -> scenes.partOf(scenes.room(episode.scene())) == part)
                .map(episode -> episode + ": the run's split has no such " + part.label() + " room");
        return new TaskSet(
                found.tasks(),
                Stream.concat(found.leftOut().stream(), elsewhere).toList());
    }

    /** The tasks of all the scenes' fixed episodes, in any rooms but those that the run trained in. */
    public TaskSet tasksOfEpisodes(Scenes scenes) {
        requireFramesOf(scenes);
        Set<String> buildings = split.getOrDefault(Split.TRAIN, List.of()).stream()
                .map(Scene::buildingOf)
                .collect(Collectors.toSet());
        Function<Scene, Split> parts = partsIn(scenes);
        for (FixedEpisode episode : scenes.found().episodes()) {
            Scene room = scenes.room(episode.scene());
            if (buildings.contains(room.building()) && parts.apply(room) == Split.TRAIN) {
                throw new IllegalArgumentException("an episode is in " + episode.scene()
                        + ", which is one of the run's training rooms; train with a --split-file that holds it out");
            }
        }
        return tasksOf(scenes.rooms(), scenes.found().episodes());
    }

    private TaskSet tasksOf(List<Scene> rooms, List<FixedEpisode> episodes) {
        Map<Boolean, List<FixedEpisode>> byKnown = episodes.stream()
                .collect(Collectors.partitioningBy(episode -> agent.words().has(episode.target())));
        TaskSet found =
                TaskSet.ofEpisodes(rooms, byKnown.getOrDefault(true, List.of()), agent.actions(), rules.arrival());
        requireDistinctWith(found.tasks().stream().map(Task::target).toList());
        List<String> leftOut = new ArrayList<>(found.leftOut());
        byKnown.getOrDefault(false, List.of())
                .forEach(episode -> leftOut.add(episode + ": the run has no word vector for the target"));
        return new TaskSet(found.tasks(), leftOut);
    }

    public Task task(Scenes scenes, String roomName, String word) {
        requireFramesOf(scenes);
        Scene room = scenes.room(roomName);
        String target = knownTarget(scenes, word);
        if (!room.holds(target)) {
            throw new IllegalArgumentException(
                    room.name() + " holds no " + target + ". It holds: " + String.join(", ", room.objectTypes()));
        }
        return Task.of(new RoomGraph(room, agent.actions()), target, rules.arrival())
                .orElseThrow(() -> new IllegalArgumentException(target + " in " + room.name() + ": " + Task.NO_START));
    }

    private String knownTarget(Scenes scenes, String word) {
        String target = scenes.objectType(word);
        if (!agent.words().has(target)) {
            throw new IllegalArgumentException(
                    wordFile == null
                            ? "the run never trained on " + target
                                    + ", and its hashed word vectors say nothing about a new word. It knows: "
                                    + String.join(", ", trainedTargets())
                            : "the run's word vectors, from " + wordFile + ", have none for " + target);
        }
        requireDistinctWith(List.of(target));
        return target;
    }

    private Set<String> trainedTargets() {
        Set<String> trained = new LinkedHashSet<>();
        targets.values().forEach(trained::addAll);
        return trained;
    }

    private void requireDistinctWith(List<String> others) {
        Set<String> all = trainedTargets();
        all.addAll(others);
        agent.words().requireDistinct(all);
    }

    private void requireFramesOf(Scenes scenes) {
        if (scenes.recorded().isPresent() != rules.recorded()) {
            throw new IllegalArgumentException("the run was trained on " + (rules.recorded() ? "recorded" : "rendered")
                    + " frames, and would make no sense of those of " + scenes);
        }
    }
}
