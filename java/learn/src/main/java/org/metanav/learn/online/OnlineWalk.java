package org.metanav.learn.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Timeline;

/**
 * A batch of agents that walk in lockstep, each adapting its own weights after every window of steps.
 *
 * <p>An episode alternates {@link #look} and {@link #take} until every agent has stopped. Acting has a graph
 * of its own. A finished window is put together again, as a whole, in a graph that lasts for a stretch of windows. One thread
 * uses a walk at a time.
 *
 * @param <O> what an agent has seen since its last action
 */
public final class OnlineWalk<O> implements AutoCloseable {
    /** In place of an action. */
    public static final int STOP = -1;

    /** Receives the meta-gradient of an episode. */
    public record Training(Teacher teacher, Parameters gradient) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Step<O>(List<@Nullable O> seen, int[] actions) {}

    private final RecurrentPolicy policy;
    private final Senses<O> senses;
    private final @Nullable InnerLoss<O> innerLoss;
    private final Schedule schedule;
    private final Parameters initial;
    private final AgentWeights weights;
    private final Arena arena;
    private final List<Arena> actingArenas;
    private final List<Step<O>> window = new ArrayList<>();
    private final List<Var> walkedHeads = new ArrayList<>();
    /** The window's steps as they were walked. It is empty if a stretch has ended since the first. */
    private final List<Timeline> acted = new ArrayList<>();

    private final Carry state = new Carry();
    private Graph graph;
    private Graph acting;
    private List<Var> actingState = List.of();
    private List<@Nullable O> lastSeen = List.of();
    /** Null while the agents don't adapt. */
    private @Nullable InnerLoss<O> descended;

    private @Nullable Training training;
    private int agents;
    private int choices;
    private long windows;
    private long rounds;
    private int windowsInStretch;

    /** The walk owns the inner loss. Without one, agents never adapt. The initial weights may change between resets. */
    public OnlineWalk(
            RecurrentPolicy policy,
            Senses<O> senses,
            @Nullable InnerLoss<O> innerLoss,
            Schedule schedule,
            Parameters initial) {
        if (innerLoss != null && policy.sharesWeights()) {
            throw new IllegalArgumentException("a policy whose agents share their weights can't have an inner loss");
        }
        this.policy = policy;
        this.senses = senses;
        this.innerLoss = innerLoss;
        this.schedule = schedule;
        this.initial = initial;
        Device device = initial.buffer().device();
        weights = new AgentWeights(device, initial, policy, schedule.drift());
        arena = new Arena(device);
        actingArenas = List.of(new Arena(device), new Arena(device));
        graph = new Graph(arena);
        acting = graph;
    }

    /** Replaces the agents by this many that hold these weights: the initial ones, or ones that were exported. */
    public void reset(Parameters from, int count) {
        weights.reset(from, count);
        agents = count;
    }

    /** Starts an episode, in which each agent looks for a class. Agents keep what they have learned, unless it trained. */
    public void start(int[] targets, boolean adapting, @Nullable Training trained) {
        if (targets.length != agents) {
            throw new IllegalArgumentException(agents + " agents can't have " + targets.length + " targets");
        }
        if (trained != null && !weights.startsAtInitial()) {
            throw new IllegalArgumentException("agents that train must start from the initial weights");
        }
        weights.leaveGraph(true);
        startStretch();
        descended = adapting ? innerLoss : null;
        training = trained;
        window.clear();
        state.set(List.of());
        actingState = List.of();
        lastSeen = List.of();
        rounds = 0;
        if (descended != null) {
            descended.start(targets);
        }
    }

    /**
     * Each agent's heads, after the round of gradient steps that may be due. Every agent that has just acted must look,
     * even if its episode is over. The others have null, here and in the result.
     */
    public float[][] look(List<@Nullable O> seen) {
        int[] present = seen.stream().mapToInt(own -> own == null ? 0 : 1).toArray();
        if (present.length != agents || (!window.isEmpty() && !Arrays.equals(present, countSteps(window.size() - 1)))) {
            throw new IllegalArgumentException("the agents that look must be those that have just acted");
        }
        if (!lastSeen.isEmpty()) {
            throw new IllegalStateException("the agents have looked already, and must take their actions");
        }
        lastSeen = new ArrayList<>(seen);
        if (descended != null) {
            descended.see(seen);
        }
        if (window.size() == schedule.interval()) {
            closeWindow(present);
        }
        return arena.device().phase("act", () -> act(present));
    }

    /** Each agent's action on what it has just seen, or {@link #STOP}. */
    public void take(int[] actions) {
        if (actions.length != agents || lastSeen.size() != agents) {
            throw new IllegalArgumentException(agents + " agents must look, and then take an action each");
        }
        boolean goesOn = false;
        for (int agent = 0; agent < agents; agent++) {
            goesOn |= actions[agent] != STOP;
            if (actions[agent] < STOP || actions[agent] >= (lastSeen.get(agent) == null ? 0 : choices)) {
                throw new IllegalArgumentException("agent " + agent + " can't take action " + actions[agent]);
            }
        }
        if (!goesOn && training != null) {
            if (!window.isEmpty()) {
                closeWindow(new int[agents]);
            }
            finishStretch(false);
        } else if (goesOn && windowsInStretch > schedule.lookBack()) {
            finishStretch(true);
        }
        if (goesOn) {
            window.add(new Step<>(lastSeen, actions.clone()));
        }
        lastSeen = List.of();
    }

    /** Writes the initial weights, with an agent's adapted policy in place of theirs. */
    public void export(int agent, Parameters out) {
        weights.export(graph, Objects.checkIndex(agent, agents), out);
    }

    private float[][] act(int[] present) {
        if (window.isEmpty()) {
            Arena scratch = actingArenas.get((int) (windows++ % 2));
            scratch.reset();
            acting = new Graph(scratch);
            acted.clear();
        }
        Timeline timeline = new Timeline(acting, present);
        if (acted.size() == window.size()) {
            acted.add(timeline);
        }
        List<O> seen =
                new ArrayList<>(lastSeen.stream().filter(Objects::nonNull).toList());
        RecurrentPolicy.Unrolled pass = policy.unroll(
                weights.current(graph),
                timeline,
                senses.inputs(acting, timeline.rows(), seen),
                actingState.stream().map(part -> acting.leaf(part.value())).toList());
        actingState = pass.state();
        choices = pass.logits().cols();
        int cols = pass.heads().cols();
        float[] rows = pass.heads().value().toFloats();
        float[][] heads = new float[agents][];
        for (int agent = 0, at = 0; agent < agents; at += cols * present[agent++]) {
            if (present[agent] > 0) {
                heads[agent] = Arrays.copyOfRange(rows, at, at + cols);
            }
        }
        return heads;
    }

    /** Each agent's actions in the window, from one of its steps on. */
    private int[] countSteps(int first) {
        int[] counts = new int[agents];
        for (Step<O> step : window.subList(first, window.size())) {
            Arrays.setAll(counts, agent -> counts[agent] + (step.actions[agent] == STOP ? 0 : 1));
        }
        return counts;
    }

    private void closeWindow(int[] goingOn) {
        InnerLoss<O> loss = rounds < schedule.rounds() && Arrays.stream(goingOn).sum() > 0 ? descended : null;
        if (loss != null || training != null) {
            int[] counts = countSteps(0);
            Timeline timeline = new Timeline(graph, counts);
            List<O> seen = new ArrayList<>();
            int[] actions = new int[timeline.rows().capacity()];
            for (int agent = 0; agent < agents; agent++) {
                for (Step<O> step : window.subList(0, counts[agent])) {
                    actions[seen.size()] = step.actions[agent];
                    seen.add(Objects.requireNonNull(step.seen.get(agent)));
                }
            }
            List<Var> inputs = senses.inputs(graph, timeline.rows(), seen);
            List<Var> before = state.in(graph);
            Function<Timeline, RecurrentPolicy.Unrolled> pass = steps ->
                    arena.device().phase("forward", () -> policy.unroll(weights.current(graph), steps, inputs, before));
            RecurrentPolicy.Unrolled walked = pass.apply(new Timeline(graph, counts, acted));
            walkedHeads.add(walked.heads());
            state.set(walked.state());
            if (loss != null) {
                AgentWeights.InGraph start = weights.in(graph);
                InnerLoss.Window past = new InnerLoss.Window(
                        timeline, inputs, actions, graph.rows(goingOn), start.shared(), start.initial());
                adapt(
                        arena.device().phase("inner loss", () -> loss.over(past)),
                        walked,
                        () -> pass.apply(timeline),
                        goingOn);
            }
        }
        window.clear();
        windowsInStretch++;
    }

    private void adapt(
            Function<RecurrentPolicy.Unrolled, Var> loss,
            RecurrentPolicy.Unrolled walked,
            Supplier<RecurrentPolicy.Unrolled> pass,
            int[] adapting) {
        rounds++;
        for (int step = 0; step < schedule.steps(); step++) {
            Var terms = loss.apply(step == 0 ? walked : pass.get());
            int[] counts = terms.rows().counts();
            float[] factors = new float[terms.rows().capacity()];
            for (int agent = 0, at = 0; agent < agents; at += counts[agent++]) {
                Arrays.fill(
                        factors, at, at + counts[agent], (float) (-schedule.rate() * adapting[agent] / counts[agent]));
            }
            arena.device().phase("inner step", () -> weights.step(terms, graph.leaf(terms.rows(), 1, factors)));
        }
    }

    private void finishStretch(boolean goesOn) {
        Training trained = training;
        InnerLoss<O> loss = descended;
        InnerLoss.Lesson lesson = trained == null || walkedHeads.isEmpty()
                ? null
                : arena.device().phase("outer gradient", () -> learn(trained));
        weights.leaveGraph(goesOn);
        acted.clear();
        state.leaveGraph();
        if (loss != null) {
            loss.leaveGraph();
            arena.reset();
            arena.device().phase("decoder gradient", () -> {
                loss.finishStretch(arena, initial, lesson);
                return loss;
            });
        }
        startStretch();
    }

    private InnerLoss.Lesson learn(Training trained) {
        Teacher.Loss outer = trained.teacher.lossOf(graph.join(walkedHeads));
        List<Var> byStandIns =
                weights.addGradient(outer, descended == null ? List.of() : descended.standIns(), trained.gradient);
        return new InnerLoss.Lesson(
                byStandIns.stream().map(share -> share.value().toFloats()).toList(),
                outer.outcomes(),
                trained.gradient);
    }

    private void startStretch() {
        arena.reset();
        graph = new Graph(arena);
        walkedHeads.clear();
        windowsInStretch = 0;
    }

    @Override
    public void close() {
        if (innerLoss != null) {
            innerLoss.close();
        }
        weights.close();
        actingArenas.forEach(Arena::close);
        arena.close();
    }
}
