package org.metanav.kernels;

import static org.metanav.kernels.Checks.is;
import static org.metanav.kernels.Checks.require;

import java.util.Arrays;
import org.metanav.kernels.binding.Native;

/** Agents, the same number for each task, that walk a graph of frames on the device. */
public final class Walkers {
    /**
     * {@code next} is int [frames, actions]. An agent has arrived on a frame where byte {@code goal + frame} of
     * {@code arrivals} is set. If {@code stopAction} isn't -1, only that action ends an episode before its time.
     */
    public record Terrain(Tensor next, Tensor arrivals, int stopAction) {
        public Terrain {
            boolean fits = next.type() == Type.INT
                    && next.cols() <= LossKernels.MAX_ACTIONS
                    && stopAction >= -1
                    && stopAction < next.cols()
                    && is(arrivals, Type.BYTE, arrivals.rows(), 1);
            require(fits, "a terrain", next, arrivals, stopAction);
        }

        public Terrain(Tensor next, Tensor arrivals) {
            this(next, arrivals, -1);
        }
    }

    /** Each agent's first frame, goal and random stream. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Starts(Rows agents, int[] frames, long[] goals, long[] seeds) {}

    /**
     * The steps taken, by task and then by agent: each one's frames (newest first), action, reward, values (its state's
     * and the next) and {@link Ending}; and each task's cost, as a double.
     */
    public record Trails(Tensor history, Tensor action, Tensor reward, Tensor values, Tensor ending, Tensor costs) {}

    private final Terrain terrain;
    private final Rows agents;
    private final Tensor goal;
    private final Tensor seed;
    private final Tensor history;
    private final Tensor progress;
    private final Tensor frames;
    private final Tensor actions;
    private final Tensor values;
    private final Tensor walking;
    private final double stopValue;

    /** Stopping without arrival counts as a time-out in a state of the value {@code stopValue}. */
    public Walkers(Arena arena, Terrain terrain, Starts starts, int historyLength, int horizon, double stopValue) {
        this.stopValue = stopValue;
        this.terrain = terrain;
        agents = starts.agents;
        boolean fits = !agents.isShared()
                && !agents.isRagged()
                && agents.longest() > 0
                && starts.frames.length == agents.capacity();
        require(fits, "walkers", agents, starts.frames.length);
        goal = arena.upload(agents, 1, starts.goals);
        seed = arena.upload(agents, 1, starts.seeds);
        history = arena.allocate(Type.INT, agents, historyLength);
        int[] first = new int[Math.toIntExact(history.shape().elements())];
        Arrays.setAll(first, i -> starts.frames[i / historyLength]);
        history.set(first);
        progress = arena.allocate(Type.INT, agents, 2).zero();
        frames = arena.allocate(Type.INT, agents, horizon);
        actions = arena.allocate(Type.INT, agents, horizon);
        values = arena.floats(agents, horizon + 1);
        walking = arena.upload(Rows.shared(1), 1, new int[] {agents.capacity()});
    }

    /** Each agent's latest frames, newest first. The first is -1 once its episode is over. */
    public Tensor history() {
        return history;
    }

    /**
     * Writes each agent's {@link #history} at the first nodes of its tree of futures. Node 0 is the present, and action a
     * leads from node n to {@code n * actions + 1 + a}.
     */
    public void lookAhead(Tensor histories) {
        require(
                is(histories, Type.INT, agents, histories.cols()) && histories.cols() % history.cols() == 0,
                "lookAhead",
                histories,
                history);
        histories
                .device()
                .launch(
                        "look ahead",
                        call -> Native.mn_look_ahead(call.handle(), describe(call), call.tensor(histories)));
    }

    /**
     * Each agent samples an action from row {@code state[agent][node]} of the heads (logits, then value), and takes it,
     * from node 0 on until there is no column for its node.
     */
    public void step(Tensor heads, Tensor state) {
        boolean fits = heads.type() == Type.FLOAT
                && heads.cols() == terrain.next.cols() + 1
                && is(state, Type.INT, agents, state.cols());
        require(fits, "walk", heads, state, terrain);
        heads.device()
                .launch(
                        "walk",
                        call -> Native.mn_walk(
                                call.handle(),
                                describe(call),
                                call.input(heads),
                                call.input(state),
                                call.tensor(walking)));
    }

    /** Whether every episode is over. It waits for the device. */
    public boolean finished() {
        return walking.toInts()[0] == 0;
    }

    /** Two ints for each agent: its steps, and its {@link Ending}. */
    public int[] progress() {
        return progress.toInts();
    }

    /** A row of {@code horizon} actions for each agent, of which those past its last step are undefined. */
    public int[] actions() {
        return actions.toInts();
    }

    /** Each step earns the step reward, and arrival 1 more. It waits for the device. */
    public Trails collect(Arena arena, double stepReward) {
        Rows steps = Rows.growing(arena, agents.tasks(), frames.shape().elements());
        Tensor seen = arena.allocate(Type.INT, steps, history.cols());
        Tensor action = arena.allocate(Type.INT, steps, 1);
        Tensor reward = arena.floats(steps, 1);
        Tensor valuePairs = arena.floats(steps, 2);
        Tensor ending = arena.allocate(Type.INT, steps, 1);
        Tensor costs = arena.allocate(Type.DOUBLE, Rows.each(agents.tasks(), 1), 1);
        arena.device().launch("collect", call -> {
            call.resizes(steps);
            return Native.mn_collect(
                    call.handle(),
                    describe(call),
                    stepReward,
                    call.tensor(seen),
                    call.tensor(action),
                    call.tensor(reward),
                    call.tensor(valuePairs),
                    call.tensor(ending),
                    call.tensor(costs));
        });
        Rows exact = Rows.ragged(arena, steps.counts());
        return new Trails(
                seen.over(exact),
                action.over(exact),
                reward.over(exact),
                valuePairs.over(exact),
                ending.over(exact),
                costs);
    }

    private Native.mn_walkers describe(Call call) {
        return call.walkers
                .next(call.table(terrain.next))
                .arrivals(call.table(terrain.arrivals))
                .goal(call.tensor(goal))
                .seed(call.tensor(seed))
                .history(call.tensor(history))
                .progress(call.tensor(progress))
                .frames(call.table(frames))
                .actions(call.table(actions))
                .values(call.table(values))
                .stop_action(terrain.stopAction)
                .stop_value(stopValue);
    }
}
