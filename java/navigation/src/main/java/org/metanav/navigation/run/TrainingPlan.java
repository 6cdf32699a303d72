package org.metanav.navigation.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.navigation.online.OnlineTrainer;
import org.metanav.navigation.online.Priors;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.MetaTrainer;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.Arrival;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Mirror;
import org.metanav.navigation.world.Rearranged;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/** A new run, and the tasks of its training rooms. */
public record TrainingPlan(Run run, TaskSet tasks) {
    public static Builder on(Scenes scenes) {
        return new Builder(scenes);
    }

    /** A trainer on {@link #allTasks}. */
    public Trainer trainer(Device device) {
        return run.settings().method().isOnline()
                ? new OnlineTrainer(device, run.agent(), allTasks(), run.settings())
                : new MetaTrainer(device, run.agent(), allTasks(), run.settings());
    }

    /** The tasks and, where frames are rendered, those of their rooms' mirror images and rearrangements. */
    public List<Task> allTasks() {
        List<Room> rooms = rooms().stream()
                .filter(Room.class::isInstance)
                .map(Room.class::cast)
                .toList();
        List<Room> others = new ArrayList<>(rooms.stream().map(Mirror::of).toList());
        for (int copy = 0; copy < run.settings().rearrangements(); copy++) {
            for (Room room : rooms) {
                if (room.type() != RoomType.BUILDING) {
                    others.add(Rearranged.of(copy % 2 == 0 ? room : Mirror.of(room), copy));
                }
            }
        }
        List<Task> all = new ArrayList<>(tasks.tasks());
        all.addAll(TaskSet.of(others, run.targets(), run.agent().actions()).tasks());
        return all;
    }

    private List<Scene> rooms() {
        return tasks.tasks().stream()
                .map(Task::graph)
                .distinct()
                .map(RoomGraph::room)
                .toList();
    }

    /** A hash of the training tasks and their rooms. Of recorded frames, it reads only the first room's. */
    public long fingerprint() {
        long hash = 0;
        for (Task task : tasks.tasks()) {
            hash = Seeds.child(hash, task.toString());
        }
        List<Scene> rooms = rooms();
        for (Scene scene : rooms) {
            hash = scene instanceof Room room ? hashOf(hash, room) : hashOf(hash, (RecordedScene) scene);
        }
        if (!rooms.isEmpty() && rooms.get(0) instanceof RecordedScene first) {
            try {
                hash = Seeds.child(
                        Seeds.child(hash, Arrays.hashCode(first.features())), Arrays.hashCode(first.classMaps()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return hash;
    }

    private static long hashOf(long seed, Room room) {
        long hash = seed;
        for (Cell cell : room.cells()) {
            hash = Seeds.child(Seeds.child(hash, cell.x()), cell.z());
        }
        hash = hashOf(hash, room.floor());
        for (Furnishing object : room.objects()) {
            hash = hashOf(Seeds.child(hash, object.type()), object.box());
        }
        return hash;
    }

    private static long hashOf(long seed, RecordedScene scene) {
        long hash = Seeds.child(seed, Arrays.hashCode(scene.graph().ahead()));
        for (RecordedScene.Sightings seen : scene.objects().values()) {
            hash = Seeds.child(
                    Seeds.child(hash, seen.inView().hashCode()), seen.nearest().hashCode());
        }
        return hash;
    }

    private static long hashOf(long seed, Box box) {
        return DoubleStream.of(box.minX(), box.minY(), box.minZ(), box.maxX(), box.maxY(), box.maxZ())
                .mapToLong(Double::doubleToLongBits)
                .reduce(seed, Seeds::child);
    }

    /** Its defaults: the compact network, hashed word vectors, and all room types with their usual targets. */
    public static final class Builder {
        private final Scenes scenes;
        private Settings settings = Settings.builder().build();
        private NetworkPreset network = NetworkPreset.COMPACT;
        private ActionSet actions;
        private Arrival arrival = TaskRules.USUAL.arrival();
        private int scoringHorizon = TaskRules.USUAL.horizon();
        private List<String> named = List.of();
        private @Nullable RoomType roomType;
        private @Nullable Path wordFile;

        private Builder(Scenes scenes) {
            this.scenes = scenes;
            actions = scenes.usualActions();
        }

        public Builder settings(Settings value) {
            settings = value;
            return this;
        }

        public Builder network(NetworkPreset value) {
            network = value;
            return this;
        }

        public Builder actions(ActionSet value) {
            actions = value;
            return this;
        }

        public Builder arrival(Arrival value) {
            arrival = value;
            return this;
        }

        /** The most steps of a scored episode, unless the scoring names another. */
        public Builder scoringHorizon(int value) {
            scoringHorizon = value;
            return this;
        }

        /** Each applies in every room that holds it. */
        public Builder targets(List<String> words) {
            named = words.stream().map(scenes::objectType).distinct().toList();
            return this;
        }

        public Builder roomType(@Nullable RoomType value) {
            roomType = value;
            return this;
        }

        /** A file of word vectors. The run keeps the vectors of all the scenes' objects, and never needs the file again. */
        public Builder words(@Nullable Path value) {
            wordFile = value;
            return this;
        }

        public TrainingPlan build() throws IOException {
            TaskRules rules =
                    new TaskRules(arrival, scoringHorizon, scenes.recorded().isPresent());
            if (rules.recorded() && settings.method().isModular()) {
                throw new IllegalArgumentException(
                        "an agent that builds a map needs depth, which the recorded frames of " + scenes + " lack");
            }
            List<Scene> rooms = scenes.rooms().stream()
                    .filter(room -> roomType == null || room.type() == roomType)
                    .toList();
            List<Scene> training = rooms.stream()
                    .filter(room -> scenes.partOf(room) == Split.TRAIN)
                    .toList();
            Map<RoomType, List<String>> targets = new EnumMap<>(RoomType.class);
            rooms.forEach(room ->
                    targets.computeIfAbsent(room.type(), type -> named.isEmpty() ? scenes.usualTargets(type) : named));
            TaskSet tasks = TaskSet.of(training, targets, actions, arrival);

            List<String> trained =
                    tasks.tasks().stream().map(Task::target).distinct().sorted().toList();
            List<String> untrained =
                    named.stream().filter(target -> !trained.contains(target)).toList();
            if (trained.isEmpty() || !untrained.isEmpty()) {
                throw new IllegalArgumentException("no " + (roomType == null ? "room" : roomType.label())
                        + " for training in " + scenes + " has "
                        + (untrained.isEmpty() ? "a target" : String.join(" or ", untrained))
                        + " that can be reached from far enough away; metanav scenes lists the rooms and their split");
            }
            targets.replaceAll(
                    (type, wanted) -> wanted.stream().filter(trained::contains).toList());

            WordVectors words = wordFile == null
                    ? WordVectors.hashed(trained, network.hashedWord())
                    : WordVectors.read(wordFile, trained, Scene.objectTypes(scenes.rooms()));
            ClassList classes = ClassList.of(training);
            NetworkSize usual = network.size(classes.size(), words.size(), actions.actions());
            NetworkSize size = scenes.recorded()
                    .map(scene -> usual.withFeatures(scene.frames().features()))
                    .orElse(usual);
            Priors priors = Priors.of(settings.method(), tasks.tasks(), classes, words);
            Agent agent = new Agent(Run.network(size, settings, priors), classes, words);
            return new TrainingPlan(
                    new Run(
                            settings,
                            agent,
                            scenes.source(),
                            wordFile == null ? null : wordFile.toAbsolutePath().normalize(),
                            Split.namesOf(rooms, scenes::partOf),
                            targets,
                            rules),
                    tasks);
        }
    }
}
