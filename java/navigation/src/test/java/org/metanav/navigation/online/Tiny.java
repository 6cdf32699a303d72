package org.metanav.navigation.online;

import java.util.List;
import java.util.Map;
import org.metanav.kernels.Device;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.SettingsBuilder;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/** Two generated bathrooms, and tiny agents for them. */
final class Tiny {
    static final List<Room> ROOMS =
            List.of(RoomGenerator.generate(RoomType.BATHROOM, 1), RoomGenerator.generate(RoomType.BATHROOM, 2));
    private static final List<String> TARGETS = List.of("Toilet", "Sink");
    static final List<Task> TASKS = tasks(ActionSet.DEFAULT);

    private Tiny() {}

    static List<Task> tasks(ActionSet actions) {
        return TaskSet.of(ROOMS, Map.of(RoomType.BATHROOM, TARGETS), actions).tasks();
    }

    /** The weights stay as they are, and the inner steps are large enough to matter. */
    static SettingsBuilder settings(Settings.Method method) {
        return Settings.builder()
                .method(method)
                .tasks(5)
                .horizon(40)
                .outerRate(0)
                .innerRate(0.3);
    }

    static Agent agent(Settings settings) {
        return agent(settings, ActionSet.DEFAULT);
    }

    static Agent agent(Settings settings, ActionSet actions) {
        ClassList classes = ClassList.of(ROOMS);
        NetworkSize size = new NetworkSize(
                12,
                classes.size(),
                List.of(1, 1, 1, 1),
                3,
                10,
                17,
                16,
                actions.actions(),
                new NetworkSize.Decoder(2, 2, 5));
        WordVectors words = WordVectors.hashed(TARGETS, 3);
        Priors priors = Priors.of(settings.method(), TASKS, classes, words);
        return new Agent(new OnlineNetwork(size, settings, priors), classes, words);
    }

    static OnlineTrainer trainer(Device device, Settings settings) {
        return new OnlineTrainer(device, agent(settings), TASKS, settings);
    }
}
