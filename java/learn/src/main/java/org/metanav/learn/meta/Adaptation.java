package org.metanav.learn.meta;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.AdaptationGuard.Verdict;

/**
 * UMAML's Algorithm 3: repeats the inner step in new tasks, each on its own, until the return stops improving or the
 * episodes run out. Steps that made the return worse are undone, and the result has always been tried.
 */
public final class Adaptation implements AutoCloseable {
    /** The initial weights get at least this many episodes, since all that follows is compared with them. */
    private static final int BASELINE_EPISODES = 10;

    /** Runs episodes in the tasks. */
    public interface Trials {
        /** Runs as many episodes in each task. Rounds are counted from 0. */
        Trial run(Weights weights, int round, int episodes);
    }

    /** The episodes' returns, by task; a way to build their {@link TaskLosses#terms}; and each task's factor of its step. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Trial(double[] returns, Supplier<Var> terms, IntToDoubleFunction stepFactor) {
        public Trial(double[] returns, Supplier<Var> terms) {
            this(returns, terms, task -> 1);
        }
    }

    /** One task's round: the episodes used so far, this round's mean return, and whether its weights stood. */
    public record Round(int episodes, double meanReturn, boolean kept) {}

    /** The weights, which live until the next adaptation, and each task's rounds. */
    public record Result(Weights weights, List<List<Round>> rounds) {}

    private final InnerLoop innerLoop;
    private final int episodesPerRound;
    /** A round works in one, and leaves its weights in the other. */
    private final List<Arena> arenas;

    public Adaptation(Device device, InnerLoop innerLoop, int episodesPerRound) {
        if (episodesPerRound < 1) {
            throw new IllegalArgumentException("a round needs at least one episode, not " + episodesPerRound);
        }
        this.innerLoop = innerLoop;
        this.episodesPerRound = episodesPerRound;
        arenas = List.of(new Arena(device), new Arena(device));
    }

    /** Uses at most {@code budget} episodes in each task, those that check a step included. */
    public synchronized Result adapt(Parameters initial, int tasks, int budget, Trials trials) {
        arenas.get(0).reset();
        Weights current = Weights.repeating(new Graph(arenas.get(0)), initial, tasks);
        Candidates weights = new Candidates(current, current);
        List<AdaptationGuard> guards =
                Stream.generate(AdaptationGuard::new).limit(tasks).toList();
        List<List<Round>> rounds =
                Stream.<List<Round>>generate(ArrayList::new).limit(tasks).toList();
        for (int round = 0, used = 0;
                used < budget && !guards.stream().allMatch(AdaptationGuard::hasStopped);
                round++) {
            int episodes = episodesOf(round, budget - used, budget);
            used += episodes;
            Trial trial = trials.run(weights.current, round, episodes);
            if (trial.returns.length != (long) tasks * episodes) {
                throw new IllegalArgumentException(
                        tasks + " tasks of " + episodes + " episodes gave " + trial.returns.length + " returns");
            }
            Choices choices = new Choices(tasks);
            for (int task = 0; task < tasks; task++) {
                AdaptationGuard guard = guards.get(task);
                double[] returns = Arrays.copyOfRange(trial.returns, task * episodes, (task + 1) * episodes);
                boolean active = !guard.hasStopped();
                Verdict verdict = guard.judge(returns, used == budget);
                choices.set(
                        task, verdict, used == budget ? 0 : guard.stepSize() * trial.stepFactor.applyAsDouble(task));
                if (active) {
                    rounds.get(task)
                            .add(new Round(
                                    used, Arrays.stream(returns).average().orElseThrow(), verdict != Verdict.UNDO));
                }
            }
            weights = advance(initial, weights, trial, choices, arenas.get((round + 1) % 2));
        }
        return new Result(weights.current, rounds);
    }

    /** Half of the budget is left for after the first step, and a remainder joins the last round. */
    private int episodesOf(int round, int left, int budget) {
        int size = Math.min(
                round == 0 ? Math.max(episodesPerRound, BASELINE_EPISODES) : episodesPerRound, (budget + 1) / 2);
        return round > 0 && left < 2 * size ? left : size;
    }

    private record Candidates(Weights current, Weights fallback) {}

    /** Each task's verdict, as factors of 0 and 1 that pick between its two sets of weights. */
    private static final class Choices {
        final float[] keeps;
        final float[] goesOn;
        final float[] stepSizes;

        Choices(int tasks) {
            keeps = new float[tasks];
            goesOn = new float[tasks];
            stepSizes = new float[tasks];
        }

        void set(int task, Verdict verdict, double stepSize) {
            keeps[task] = verdict == Verdict.KEEP ? 1 : 0;
            goesOn[task] = verdict == Verdict.UNDO ? 0 : 1;
            stepSizes[task] = goesOn[task] * (float) stepSize;
        }
    }

    private Candidates advance(Parameters initial, Candidates weights, Trial trial, Choices choices, Arena next) {
        Graph graph = weights.current.graph();
        int tasks = weights.current.tasks();
        Map<Integer, Sum> moves =
                innerLoop.step(weights.current, trial.terms.get(), innerLoop.plainFactors(weights.current));
        Map<Integer, Sum> fallback = pick(weights, choices.keeps, moves.keySet());
        Map<Integer, Sum> current = pick(weights, choices.goesOn, moves.keySet());
        Var stepSizes = perTask(graph, choices.stepSizes);
        current.forEach((number, sum) ->
                sum.plusScaled(Objects.requireNonNull(moves.get(number)).linear(), stepSizes));
        next.reset();
        Weights unadapted = Weights.repeating(new Graph(next), initial, tasks);
        return new Candidates(carry(current, unadapted), carry(fallback, unadapted));
    }

    /** Of some matrices, the current weights where a task's factor is 1, and the fallback where it is 0. */
    private static Map<Integer, Sum> pick(Candidates weights, float[] factors, Set<Integer> numbers) {
        Graph graph = weights.current.graph();
        float[] others = new float[factors.length];
        for (int task = 0; task < factors.length; task++) {
            others[task] = 1 - factors[task];
        }
        Var ofCurrent = perTask(graph, factors);
        Var ofFallback = perTask(graph, others);
        Map<Integer, Sum> picked = new LinkedHashMap<>();
        for (int number : numbers) {
            Var matrix = weights.current.matrices().get(number);
            picked.put(
                    number,
                    graph.sum(matrix.shape())
                            .plusScaled(matrix, ofCurrent)
                            .plusScaled(weights.fallback.matrices().get(number), ofFallback));
        }
        return picked;
    }

    private static Var perTask(Graph graph, float[] values) {
        return graph.leaf(graph.arena().upload(Rows.each(values.length, 1), 1, values));
    }

    /** The unadapted weights, with copies of the adapted matrices in their graph. */
    private static Weights carry(Map<Integer, Sum> adapted, Weights unadapted) {
        Graph into = unadapted.graph();
        List<Var> matrices = new ArrayList<>(unadapted.matrices());
        adapted.forEach((number, sum) -> {
            Var matrix = sum.linear();
            Tensor copy = into.arena().allocate(Type.FLOAT, matrix.shape());
            matrix.writeTo(copy);
            matrices.set(number, into.leaf(copy));
        });
        return new Weights(matrices);
    }

    @Override
    public void close() {
        arenas.forEach(Arena::close);
    }
}
