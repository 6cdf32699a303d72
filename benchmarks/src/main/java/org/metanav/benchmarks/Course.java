package org.metanav.benchmarks;

import static org.metanav.navigation.policy.NetworkSize.MAP_SIDE;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Tensor;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Episodes;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/**
 * An untrained agent in two generated rooms of each type, with the default settings. Only Adam's rate differs: it is 0,
 * since a policy that learns ends its episodes sooner, and the work would shrink while it is timed.
 */
record Course(Agent agent, List<Task> tasks, Settings settings) {
    private static final int ROOMS_PER_TYPE = 2;

    static NetworkPreset preset(String network) {
        return Arrays.stream(NetworkPreset.values())
                .filter(preset -> preset.name().equalsIgnoreCase(network))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("unknown network '" + network + "': use compact or paper"));
    }

    static Course of(String network) throws IOException {
        return of(network, Settings.builder().outerRate(0).build());
    }

    static Course of(String network, Settings settings) throws IOException {
        List<Room> rooms = RoomType.ofRooms().stream()
                .flatMap(type -> IntStream.rangeClosed(1, ROOMS_PER_TYPE)
                        .mapToObj(number -> RoomGenerator.generate(type, number)))
                .toList();
        TrainingPlan plan = TrainingPlan.on(new Scenes(null, rooms))
                .network(preset(network))
                .settings(settings)
                .build();
        return new Course(plan.run().agent(), plan.tasks().tasks(), plan.run().settings());
    }

    World world(Device device) {
        return new World(device, tasks, agent.classes(), agent.network().size().features());
    }

    Episodes episodes() {
        return new Episodes(agent, tasks, settings);
    }

    Parameters initialWeights(Device device) {
        return new Parameters(agent.network().layout(), new Arena(device)).initialise(settings.seed());
    }

    /** The rooms for the peers, rendered in float32. */
    Map<String, HostTensor> tables(int threads) {
        try (Device cpu = Device.cpu(threads)) {
            World world = world(cpu);
            Tensor features = world.frames().features();
            int frames = features.rows().capacity();
            Tensor next = world.terrain().next();
            byte[] arrivals = world.terrain().arrivals().toBytes();
            Map<String, HostTensor> tensors = new LinkedHashMap<>();
            tensors.put("frames.features", HostTensor.of(features.toFloats(), frames, features.cols()));
            tensors.put(
                    "frames.semantic", HostTensor.of(world.frames().classMaps().toBytes(), frames, MAP_SIDE, MAP_SIDE));
            tensors.put("frames.next", HostTensor.of(next.toInts(), frames, next.cols()));
            tensors.put("arrivals", HostTensor.of(arrivals, arrivals.length));
            tensors.put(
                    "tasks.first_frame", ofEachTask(task -> world.placeOf(task).firstFrame()));
            tensors.put(
                    "tasks.goal",
                    ofEachTask(task -> Math.toIntExact(world.placeOf(task).goal())));
            return tensors;
        }
    }

    HostTensor ofEachTask(ToIntFunction<Task> number) {
        return HostTensor.of(tasks.stream().mapToInt(number).toArray(), tasks.size());
    }

    HostTensor wordsOf(List<Task> some) {
        int width = agent.words().size();
        float[] rows = new float[some.size() * width];
        for (int task = 0; task < some.size(); task++) {
            System.arraycopy(agent.wordOf(some.get(task).target()), 0, rows, task * width, width);
        }
        return HostTensor.of(rows, some.size(), width);
    }

    Map<String, String> metadata() {
        return Metadata.of(settings, agent.network().size().decoder());
    }
}
