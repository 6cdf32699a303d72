package org.metanav.navigation.train;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/** Generated rooms, and agents for them. */
final class Fixture {
    private static final List<String> TARGETS = RoomType.ofRooms().stream()
            .flatMap(type -> type.defaultTargets().stream())
            .toList();

    private Fixture() {}

    /** Bathrooms and bedrooms, which are small. */
    static List<Task> tasks(int firstRoom, int lastRoom) {
        List<Room> rooms = IntStream.rangeClosed(firstRoom, lastRoom)
                .boxed()
                .flatMap(number -> List.of(RoomType.BATHROOM, RoomType.BEDROOM).stream()
                        .map(type -> RoomGenerator.generate(type, number)))
                .toList();
        return TaskSet.of(
                        rooms,
                        RoomType.ofRooms().stream().collect(Collectors.toMap(type -> type, RoomType::defaultTargets)))
                .tasks();
    }

    static Agent tinyAgent() {
        return agent(5, 7);
    }

    /** Tiny but for its visual layer. */
    static Agent agent(int features, int visual) {
        ClassList classes = new ClassList(List.of("Bed", "Sink"));
        return new Agent(
                new PolicyNetwork(new NetworkSize(features, classes.size(), List.of(2, 2, 2, 3), 3, visual, 9, 5, 3)),
                classes,
                WordVectors.hashed(TARGETS, 3));
    }

    static Agent compactAgent(List<Task> tasks) {
        ClassList classes = ClassList.of(tasks.stream().map(Task::room).toList());
        return new Agent(
                new PolicyNetwork(NetworkPreset.COMPACT.size(classes.size(), 32, 3)),
                classes,
                WordVectors.hashed(TARGETS, 32));
    }
}
