package org.metanav.navigation.run;

import org.metanav.navigation.room.Scene;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.navigation.online.OnlineTrainer;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.MetaTrainer;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Mirror;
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

    /** A trainer on the tasks, and on their mirror images. */
    public Trainer trainer(Device device) {
        List<Task> all = new ArrayList<>(tasks.tasks());
        List<Room> mirrored = all.stream()
                .map(Task::graph)
                .distinct()
                .map(graph -> Mirror.of(graph.room()))
                .toList();
        all.addAll(TaskSet.of(mirrored, run.targets(), run.agent().actions()).tasks());
        return run.settings().method().isOnline()
                ? new OnlineTrainer(device, run.agent(), all, run.settings())
                : new MetaTrainer(device, run.agent(), all, run.settings());
    }

    /** A hash of the training tasks, and of their rooms' geometry. */
    public long fingerprint() {
        long hash = 0;
        for (Task task : tasks.tasks()) {
            hash = Seeds.child(hash, task.toString());
        }
        for (RoomGraph graph :
                tasks.tasks().stream().map(Task::graph).distinct().toList()) {
            for (Cell cell : graph.room().cells()) {
                hash = Seeds.child(Seeds.child(hash, cell.x()), cell.z());
            }
            hash = hashOf(hash, graph.room().floor());
            for (Furnishing object : graph.room().objects()) {
                hash = hashOf(Seeds.child(hash, object.type()), object.box());
            }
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
        private ActionSet actions = ActionSet.DEFAULT;
        private List<String> named = List.of();
        private @Nullable RoomType roomType;
        private @Nullable Path wordFile;

        private Builder(Scenes scenes) {
            this.scenes = scenes;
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

        /** Each applies in every room that holds it. */
        public Builder targets(List<String> words) {
            named = words.stream().map(scenes::objectType).distinct().toList();
            return this;
        }

        public Builder roomType(@Nullable RoomType value) {
            roomType = value;
            return this;
        }

        /** A GloVe text file. The run keeps the vectors of all the scenes' objects, and never needs the file again. */
        public Builder words(@Nullable Path value) {
            wordFile = value;
            return this;
        }

        public TrainingPlan build() throws IOException {
            List<Room> rooms = scenes.rooms().stream()
                    .filter(room -> roomType == null || room.type() == roomType)
                    .toList();
            List<Room> training =
                    rooms.stream().filter(room -> Split.of(room) == Split.TRAIN).toList();
            Map<RoomType, List<String>> targets = new EnumMap<>(RoomType.class);
            rooms.forEach(room ->
                    targets.put(room.type(), named.isEmpty() ? room.type().defaultTargets() : named));
            TaskSet tasks = TaskSet.of(training, targets, actions);

            List<String> trained =
                    tasks.tasks().stream().map(Task::target).distinct().sorted().toList();
            List<String> untrained =
                    named.stream().filter(target -> !trained.contains(target)).toList();
            if (trained.isEmpty() || !untrained.isEmpty()) {
                throw new IllegalArgumentException("no " + (roomType == null ? "room" : roomType.label())
                        + " for training (numbers 1 to 20 of each type) in " + scenes + " has "
                        + (untrained.isEmpty() ? "a target" : String.join(" or ", untrained))
                        + " that can be reached from " + Task.LEAST_START_ACTIONS + " or more actions away");
            }
            targets.replaceAll(
                    (type, wanted) -> wanted.stream().filter(trained::contains).toList());

            WordVectors words = wordFile == null
                    ? WordVectors.hashed(trained, network.hashedWord())
                    : WordVectors.read(wordFile, trained, Scene.objectTypes(scenes.rooms()));
            ClassList classes = ClassList.of(training);
            Agent agent = new Agent(
                    Run.network(network.size(classes.size(), words.size(), actions.actions()), settings),
                    classes,
                    words);
            return new TrainingPlan(
                    new Run(
                            settings,
                            agent,
                            scenes.folder(),
                            wordFile == null ? null : wordFile.toAbsolutePath().normalize(),
                            Split.namesOf(rooms),
                            targets),
                    tasks);
        }
    }
}
