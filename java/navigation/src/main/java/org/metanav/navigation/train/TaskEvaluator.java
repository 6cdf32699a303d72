package org.metanav.navigation.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.Adaptation;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Adapts a policy to each of some tasks by UMAML's Algorithm 3, which never sees the scored episodes. */
public final class TaskEvaluator implements Evaluator {
    /** Tasks are adapted together as long as their own weights stay within this many floats. */
    private static final int BLOCK_WEIGHTS = 1 << 22;

    private static final int BLOCK_TASKS = 16;

    private final Agent agent;
    private final Settings settings;
    private final Protocol protocol;
    private final Listener listener;
    private final Arena arena;
    private final Arena scratch;
    private final Adaptation adaptation;

    public TaskEvaluator(Device device, Agent agent, Settings settings, Protocol protocol, Listener listener) {
        this.agent = agent;
        this.settings = settings;
        this.protocol = protocol;
        this.listener = listener;
        arena = new Arena(device);
        scratch = new Arena(device);
        adaptation = new Adaptation(device, settings.innerLoop(), settings.episodes());
    }

    @Override
    public synchronized List<Result> evaluate(Parameters initial, List<Task> tasks) {
        int blockSize = Math.max(
                2, Math.min(BLOCK_TASKS, BLOCK_WEIGHTS / initial.layout().size()));
        List<Result> results = new ArrayList<>();
        for (int first = 0; first < tasks.size(); first += blockSize) {
            results.addAll(adaptAndScore(
                    initial, tasks.subList(first, Math.min(tasks.size(), first + blockSize)), adapted -> {}));
        }
        return results;
    }

    @Override
    public synchronized Result adapt(Parameters initial, Task task, Parameters adapted) {
        return adaptAndScore(initial, List.of(task), adapted::set).get(0);
    }

    private List<Result> adaptAndScore(Parameters initial, List<Task> tasks, Consumer<Weights> keeper) {
        agent.requireFor(tasks);
        try (World world = new World(
                arena.device(), tasks, agent.classes(), agent.network().size().features())) {
            arena.reset();
            List<Scored> before = score(world, Weights.repeating(new Graph(arena), initial, tasks.size()), tasks);
            Adaptation.Result adapted =
                    adaptation.adapt(initial, tasks.size(), protocol.adaptEpisodes(), (weights, round, episodes) -> {
                        Rollout rollout = walk(world, weights, tasks, "adaptation " + round, episodes);
                        return new Adaptation.Trial(
                                rollout.returns(), () -> rollout.terms(settings), task -> stepFactor(rollout, task));
                    });
            keeper.accept(adapted.weights());
            List<Scored> after = score(world, adapted.weights(), tasks);
            return IntStream.range(0, tasks.size())
                    .mapToObj(i -> new Result(
                            tasks.get(i),
                            before.get(i),
                            after.get(i),
                            adapted.rounds().get(i)))
                    .toList();
        }
    }

    /** Failures alone show no way to the target, and short steps would leave a policy circling in the same place. */
    private double stepFactor(Rollout rollout, int task) {
        int episodes = rollout.plan().episodes();
        return IntStream.range(task * episodes, (task + 1) * episodes).anyMatch(rollout::arrived)
                ? 1
                : settings.stuckStep();
    }

    private List<Scored> score(World world, Weights weights, List<Task> tasks) {
        Rollout rollout = walk(world, weights, tasks, EpisodePlan.SCORING, protocol.episodes());
        EpisodePlan plan = rollout.plan();
        int[] actions = rollout.actions();
        List<Walk> walks = IntStream.range(0, plan.agents())
                .mapToObj(walker -> {
                    int first = walker * plan.horizon();
                    return Walk.of(
                            plan.taskOf(walker),
                            plan.startOf(walker),
                            Arrays.copyOfRange(actions, first, first + rollout.length(walker)));
                })
                .toList();
        return Scored.byTask(plan, walks);
    }

    private Rollout walk(World world, Weights weights, List<Task> tasks, String purpose, int episodes) {
        EpisodePlan plan = EpisodePlan.fixed(tasks, purpose, episodes, protocol.horizon());
        Rollout rollout = new Rollout(agent, world, weights, plan, scratch);
        listener.walked(
                plan.agents(),
                IntStream.range(0, plan.agents()).mapToLong(rollout::length).sum());
        return rollout;
    }

    @Override
    public void close() {
        adaptation.close();
        scratch.close();
        arena.close();
    }
}
