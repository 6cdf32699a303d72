package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.Adaptation;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.EpisodePlan;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Rewards;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Walk;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;

/**
 * Scores an agent that has a memory: before is with its adaptation switched off, and after with it on. Each scored
 * episode starts from the same weights. Those are the initial ones or, in the adaptivity protocol, the ones that an
 * agent holds after other episodes in that room.
 */
public final class OnlineEvaluator implements Evaluator {
    /** Agents walk together as long as copies of their weights would stay within this many floats. */
    private static final int BLOCK_WEIGHTS = 1 << 24;

    private static final int LEAST_AGENTS = 16;
    private static final int MOST_AGENTS = 256;

    private final Device device;
    private final Agent agent;
    private final Settings settings;
    private final Protocol protocol;
    private final Listener listener;
    private final int blockSize;

    public OnlineEvaluator(Device device, Agent agent, Settings settings, Protocol protocol, Listener listener) {
        this.device = device;
        this.agent = agent;
        this.settings = settings;
        this.protocol = protocol;
        this.listener = listener;
        int fitting = BLOCK_WEIGHTS / OnlineNetwork.of(agent).layout().size();
        blockSize = Math.max(LEAST_AGENTS, Math.min(MOST_AGENTS, fitting));
    }

    @Override
    public List<Result> evaluate(Parameters initial, List<Task> tasks) {
        Map<RoomGraph, List<Task>> byRoom =
                tasks.stream().collect(Collectors.groupingBy(Task::graph, LinkedHashMap::new, Collectors.toList()));
        List<List<Task>> rooms = List.copyOf(byRoom.values());
        Map<Task, Result> results = new HashMap<>();
        for (int first = 0; first < rooms.size(); first += LEAST_AGENTS) {
            List<List<Task>> block = rooms.subList(first, Math.min(rooms.size(), first + LEAST_AGENTS));
            scoreRooms(initial, block, protocol.adaptivity(), null)
                    .forEach(result -> results.put(result.task(), result));
        }
        return tasks.stream()
                .map(task -> Objects.requireNonNull(results.get(task)))
                .toList();
    }

    @Override
    public Result adapt(Parameters initial, Task task, Parameters adapted) {
        if (!settings.method().adaptsWhileWalking()) {
            throw new IllegalArgumentException("this run's method has no way to adapt: it is a control");
        }
        return scoreRooms(initial, List.of(List.of(task)), true, adapted).get(0);
    }

    private List<Result> scoreRooms(
            Parameters initial, List<List<Task>> rooms, boolean settleIn, @Nullable Parameters out) {
        boolean adapts = settings.method().adaptsWhileWalking();
        try (Simulator simulator = new Simulator(
                        device, agent, rooms.stream().flatMap(List::stream).toList());
                Fleet fleet = Fleet.of(agent, settings, initial);
                Fleet residents = Fleet.of(agent, settings, initial);
                Arena arena = new Arena(device)) {
            residents.reset(initial, rooms.size());
            List<List<Adaptation.Round>> rounds =
                    settleIn(simulator, residents, rooms, settleIn && adapts ? protocol.adaptEpisodes() : 0);
            Parameters kept = out == null ? new Parameters(initial.layout(), arena) : out;
            List<Result> results = new ArrayList<>();
            for (int room = 0; room < rooms.size(); room++) {
                List<Task> tasks = rooms.get(room);
                residents.export(room, kept);
                List<Scored> before = score(simulator, fleet, initial, tasks, false);
                List<Scored> after = adapts ? score(simulator, fleet, kept, tasks, true) : before;
                for (int i = 0; i < tasks.size(); i++) {
                    results.add(new Result(tasks.get(i), before.get(i), after.get(i), rounds.get(room)));
                }
            }
            return results;
        }
    }

    /** One agent in each room walks episodes one after another, for each of its targets in turn. */
    private List<List<Adaptation.Round>> settleIn(Simulator simulator, Fleet fleet, List<List<Task>> rooms, int count) {
        List<List<Adaptation.Round>> rounds = Stream.<List<Adaptation.Round>>generate(ArrayList::new)
                .limit(rooms.size())
                .toList();
        for (int number = 0; number < count; number++) {
            int turn = number;
            List<Task> tasks =
                    rooms.stream().map(room -> room.get(turn % room.size())).toList();
            EpisodePlan plan = EpisodePlan.fixed(tasks, "adaptation " + number, 1, protocol.horizon());
            List<Episode> episodes = walk(simulator, fleet, Episode.of(plan, 0, tasks.size()), true);
            for (int room = 0; room < rooms.size(); room++) {
                Episode episode = episodes.get(room);
                double earned = Rewards.of(episode.succeeded(), episode.length(), protocol.horizon());
                rounds.get(room).add(new Adaptation.Round(number + 1, earned, true));
            }
        }
        return rounds;
    }

    private List<Scored> score(
            Simulator simulator, Fleet fleet, Parameters weights, List<Task> tasks, boolean adapting) {
        EpisodePlan plan = EpisodePlan.fixed(tasks, EpisodePlan.SCORING, protocol.episodes(), protocol.horizon());
        List<Walk> walks = new ArrayList<>();
        for (int first = 0; first < plan.agents(); first += blockSize) {
            List<Episode> episodes = Episode.of(plan, first, Math.min(plan.agents(), first + blockSize));
            fleet.reset(weights, episodes.size());
            walk(simulator, fleet, episodes, adapting)
                    .forEach(episode -> walks.add(Walk.of(episode.task(), episode.start(), episode.actions())));
        }
        return Scored.byTask(plan, walks);
    }

    private List<Episode> walk(Simulator simulator, Fleet fleet, List<Episode> episodes, boolean adapting) {
        fleet.run(simulator, episodes, adapting, null);
        listener.walked(
                episodes.size(), episodes.stream().mapToLong(Episode::length).sum());
        return episodes;
    }

    @Override
    public void close() {}
}
