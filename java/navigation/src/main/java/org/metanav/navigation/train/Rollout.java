package org.metanav.navigation.train;

import static org.metanav.navigation.policy.NetworkSize.HISTORY;

import java.util.Map;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Ending;
import org.metanav.kernels.KeyTable;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.LossKernels.Steps;
import org.metanav.kernels.Output;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.Walkers;
import org.metanav.learn.autograd.Activations;
import org.metanav.learn.autograd.Replay;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.Observations;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.world.World;

/**
 * Episodes, walked on the device by all agents at once. Only frames and states that a task hasn't met yet go through
 * the network, and the loss reuses those activations. It is valid until its scratch arena is next reset.
 */
final class Rollout {
    /** Asking whether all agents are done makes the host wait for the device, so it isn't asked in every round. */
    private static final int ROUNDS_PER_CHECK = 8;

    private final Agent agent;
    private final World world;
    private final Weights weights;
    private final EpisodePlan plan;
    private final Tensor words;
    private final Walkers walkers;
    private final KeyTable states;
    private final KeyTable frames;
    private final Replay forward;
    private final int[] progress;

    Rollout(Agent agent, World world, Weights weights, EpisodePlan plan, Arena scratch) {
        this.agent = agent;
        this.world = world;
        this.weights = weights;
        this.plan = plan;
        scratch.reset();
        int tasks = plan.tasks().size();
        words = scratch.upload(Rows.each(tasks, 1), agent.words().size(), agent.wordsOf(plan.tasks()));
        Walkers.Starts starts = starts(world, plan);
        walkers = new Walkers(scratch, world.terrain(), starts, HISTORY, plan.horizon(), Rewards.GIVING_UP);
        Lookahead ahead = Lookahead.on(scratch.device(), agent.policy().size(), plan);
        long visits = ahead.visits(plan);
        states = new KeyTable(scratch, tasks, atMost(visits, ahead.statesPerFrame()), HISTORY);
        frames = new KeyTable(scratch, tasks, atMost(visits, 1), 1);
        Tensor histories = ahead.steps() == 1
                ? walkers.history()
                : scratch.allocate(Type.INT, starts.agents(), ahead.nodes() * HISTORY);
        Tensor stateOfNode = scratch.allocate(Type.INT, starts.agents(), ahead.nodes());
        Tensor framesOfState = scratch.allocate(Type.INT, states.keys().shape());
        forward = new Replay(
                agent.policy().forward(weights, world.frames(), words, frames.keys(), framesOfState), scratch);
        progress = scratch.device().phase("rollout", () -> walk(ahead, histories, stateOfNode, framesOfState));
    }

    /** A bound on the distinct keys of all tasks. */
    private long atMost(long visits, long perFrame) {
        return plan.tasks().stream()
                .mapToLong(task -> Math.min(visits, perFrame * task.graph().frames()))
                .sum();
    }

    private int[] walk(Lookahead ahead, Tensor histories, Tensor stateOfNode, Tensor framesOfState) {
        for (int round = 1; round <= ahead.rounds(plan); round++) {
            if (ahead.steps() > 1) {
                walkers.lookAhead(histories);
            }
            states.number(histories, stateOfNode);
            frames.number(states.keys(), framesOfState);
            walkers.step(forward.run(), stateOfNode);
            histories.device().submit();
            if (round % ROUNDS_PER_CHECK == 0 && walkers.finished()) {
                break;
            }
        }
        return walkers.progress();
    }

    private static Walkers.Starts starts(World world, EpisodePlan plan) {
        int[] first = new int[plan.agents()];
        long[] goals = new long[first.length];
        long[] seeds = new long[first.length];
        for (int walker = 0; walker < first.length; walker++) {
            World.Place place = world.placeOf(plan.taskOf(walker));
            first[walker] = place.firstFrame() + plan.startOf(walker);
            goals[walker] = place.goal();
            seeds[walker] = plan.actionSeedOf(walker);
        }
        return new Walkers.Starts(Rows.each(plan.tasks().size(), plan.episodes()), first, goals, seeds);
    }

    EpisodePlan plan() {
        return plan;
    }

    int length(int walker) {
        return progress[2 * walker];
    }

    boolean arrived(int walker) {
        return progress[2 * walker + 1] == Ending.TERMINAL;
    }

    /** Each episode's return, neither discounted nor bootstrapped. */
    double[] returns() {
        return IntStream.range(0, plan.agents())
                .mapToDouble(walker -> Rewards.of(arrived(walker), length(walker), plan.horizon()))
                .toArray();
    }

    /** A row of {@code horizon} actions for each agent, defined up to its length. */
    int[] actions() {
        return walkers.actions();
    }

    /** Copies the steps into an arena that outlives this rollout. */
    Experience experience(Arena arena, Settings settings) {
        Walkers.Trails trails = walkers.collect(arena, Rewards.STEP);
        Rows rows = trails.action().rows();
        Steps steps = new Steps(trails.action(), arena.floats(rows, 1), arena.floats(rows, 1), trails.ending());

        Observations seen = Observations.of(
                arena, trails.history(), world.frames().features().rows().capacity());
        Tensor lastingWords = arena.floats(words.rows(), words.cols());
        LinearKernels.repeat(words, null, Output.to(lastingWords));
        Experience experience = new Experience(agent.policy(), world.frames(), lastingWords, trails, seen, steps);
        experience.estimate(trails.values(), settings);
        return experience;
    }

    /** The loss terms of this rollout's steps, with its activations, in the weights' graph. */
    Var terms(Settings settings) {
        Arena arena = weights.graph().arena();
        Experience experience = experience(arena, settings);
        PolicyNetwork.Pass pass = experience.pass(weights);
        reuseIn(pass.heads(), experience.seen(), arena);
        return experience.loss(pass, settings).terms();
    }

    /** Gives the heads of this rollout's experience its activations, which it copies into the arena. */
    Activations reuseIn(Var heads, Observations seen, Arena arena) {
        return forward.reuseIn(
                heads,
                Map.of(
                        seen.states().rows(), origins(states, seen.stateKeys(), arena),
                        seen.frames().rows(), origins(frames, seen.frames(), arena)),
                arena);
    }

    /** The rows at which the walk met these keys. */
    private static Tensor origins(KeyTable met, Tensor keys, Arena arena) {
        Tensor rows = arena.allocate(Type.INT, keys.rows(), 1);
        met.number(keys, rows);
        return rows;
    }
}
