package org.metanav.kernels.conformance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.metanav.kernels.Ending;
import org.metanav.kernels.KeyTable;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.Walkers;

/** Distinct keys, and walks. */
final class RolloutCases {
    private static final int FRAMES = 30;
    private static final int ACTIONS = 3;
    private static final int SLOTS = 4;
    private static final double STEP_REWARD = -0.01;
    private static final double STOP_VALUE = -0.25;

    private RolloutCases() {}

    static void addTo(List<Conformance> cases) {
        cases.add(new Conformance("distinct single keys", bench -> distinct(bench, 1, 4, 900)));
        cases.add(new Conformance("distinct wide keys", true, bench -> distinct(bench, 4, 1, 4)));
        cases.add(new Conformance("walk one step", bench -> walk(bench, Rows.each(1, 1), 1, -1, 1)));
        cases.add(new Conformance("walk", true, bench -> walk(bench, Rows.each(3, 45), 12, -1, 13)));
        cases.add(new Conformance("walk until a stop", bench -> walk(bench, Rows.each(3, 45), 4, 2, 1)));
        cases.add(new Conformance("walk many agents", bench -> walk(bench, Rows.each(300, 3), 5, -1, 1)));
        cases.add(new Conformance("walk far ahead", bench -> walk(bench, Rows.each(2, 9), 20, -1, 364)));
        cases.add(new Conformance("walk ahead until a stop", bench -> walk(bench, Rows.each(3, 45), 7, 2, 6)));
    }

    private static void distinct(Bench bench, int width, int perRow, int range) {
        KeyTable table = new KeyTable(bench.arena, 3, 3000, width);
        Map<List<Double>, Integer> known = new HashMap<>();
        List<Double> keys = new ArrayList<>();
        for (int[] counts : new int[][] {{20, 0, 3}, {0, 0, 0}, {700, 41, 300}, {5, 5, 5}}) {
            Mirror wanted =
                    bench.of(Type.INT, bench.ragged(counts), perRow * width, i -> bench.random.nextInt(range + 1) - 1);
            Mirror ids = bench.blank(Type.INT, wanted.rows(), perRow);
            table.number(wanted.tensor, ids.tensor);
            double[] added = new double[counts.length];
            ids.forEach((task, row, col) -> {
                int first = wanted.position(task, row, col * width);
                List<Double> key = new ArrayList<>(Arrays.stream(wanted.values, first, first + width)
                        .boxed()
                        .toList());
                key.add((double) task);
                if (key.get(0) >= 0 && known.putIfAbsent(key, known.size()) == null) {
                    keys.addAll(key.subList(0, width));
                    added[task]++;
                }
                ids.values[ids.position(task, row, col)] = known.getOrDefault(key, -1);
            });
            bench.expect("the numbers", ids.tensor, ids.values, 0);
            bench.expect(
                    "the new rows",
                    Arrays.stream(table.keys().rows().counts()).asDoubleStream().toArray(),
                    added,
                    0);
            bench.expect("the keys", table.keys().over(Rows.shared(known.size())), toArray(keys), 0);
        }
    }

    /** The heads are a table by frame, so an agent's state is its frame. */
    private static void walk(Bench bench, Rows agents, int horizon, int stop, int nodes) {
        Mirror next = bench.of(Type.INT, Rows.shared(FRAMES), ACTIONS, i -> bench.random.nextInt(FRAMES));
        Mirror arrivals = bench.of(Type.BYTE, Rows.shared(agents.tasks() * FRAMES), 1, i -> i % 11 == 0 ? 1 : 0);
        Mirror heads = bench.floats(Rows.shared(FRAMES), ACTIONS + 1);
        int[] starts = bench.random.ints(agents.capacity(), 0, FRAMES).toArray();
        long[] goals = IntStream.range(0, starts.length)
                .mapToLong(agent -> (long) (agent / agents.longest()) * FRAMES)
                .toArray();
        long[] seeds = bench.random.longs(starts.length).toArray();
        Walkers walkers = new Walkers(
                bench.arena,
                new Walkers.Terrain(next.tensor, arrivals.tensor, stop),
                new Walkers.Starts(agents, starts, goals, seeds),
                SLOTS,
                horizon,
                STOP_VALUE);
        Tensor ahead = bench.blank(Type.INT, agents, nodes * SLOTS).tensor;
        Tensor state = bench.arena.allocate(Type.INT, agents, nodes);
        for (int round = 0; round <= horizon && !walkers.finished(); round++) {
            walkers.lookAhead(ahead);
            int[] histories = ahead.toInts();
            expectShifts(bench, histories, walkers.history().toInts(), nodes);
            walkers.step(
                    heads.tensor,
                    state.set(IntStream.range(0, starts.length * nodes)
                            .map(node -> histories[node * SLOTS])
                            .toArray()));
        }
        bench.expect("finished", new double[] {walkers.finished() ? 1 : 0}, new double[] {1}, 0);

        List<Double> histories = new ArrayList<>();
        List<Double> actions = new ArrayList<>();
        List<Double> rewards = new ArrayList<>();
        List<Double> values = new ArrayList<>();
        List<Double> endings = new ArrayList<>();
        double[] costs = new double[agents.tasks()];
        Arrays.fill(costs, 1);
        for (int agent = 0; agent < starts.length; agent++) {
            // SplittableRandom is SplitMix64, the kernels' generator.
            SplittableRandom draws = new SplittableRandom(seeds[agent]);
            List<Integer> seen = new ArrayList<>(List.of(starts[agent]));
            for (int time = 0, ending = Ending.CONTINUES; ending == Ending.CONTINUES; time++) {
                int frame = seen.get(time);
                int action = sample(heads, frame, (draws.nextLong() >>> 40) * 0x1p-24);
                int reached = (int) next.at(0, frame, action);
                seen.add(reached);
                boolean arrived = arrivals.values[(int) goals[agent] + reached] != 0 && (stop < 0 || action == stop);
                boolean failed = action == stop || time + 1 == horizon;
                ending = arrived ? Ending.TERMINAL : failed ? Ending.TIME_OUT : Ending.CONTINUES;
                double future = action == stop ? STOP_VALUE : heads.at(0, reached, ACTIONS);
                for (int slot = 0; slot < SLOTS; slot++) {
                    histories.add((double) seen.get(Math.max(0, time - slot)));
                }
                actions.add((double) action);
                rewards.add(STEP_REWARD + (arrived ? 1 : 0));
                values.addAll(List.of(heads.at(0, frame, ACTIONS), arrived ? 0 : future));
                endings.add((double) ending);
                int spared = ending == Ending.TIME_OUT ? horizon - time - 1 : 0;
                costs[agent / agents.longest()] -=
                        (rewards.get(rewards.size() - 1) + STEP_REWARD * spared) / agents.longest();
            }
        }
        Walkers.Trails trails = walkers.collect(bench.arena, STEP_REWARD);
        bench.expect("the histories", trails.history(), toArray(histories), 0);
        bench.expect("the actions", trails.action(), toArray(actions), 0);
        bench.expect("the rewards", trails.reward(), toArray(rewards), 1e-7);
        bench.expect("the values", trails.values(), toArray(values), 0);
        bench.expect("the endings", trails.ending(), toArray(endings), 0);
        bench.expect("the costs", trails.costs(), costs, 1e-12);
    }

    /** The root holds the agent's history, and each other node that can come about holds its parent's, one slot later. */
    private static void expectShifts(Bench bench, int[] histories, int[] present, int nodes) {
        double[] actual = Arrays.stream(histories).asDoubleStream().toArray();
        double[] expected = actual.clone();
        for (int at = 0; at < histories.length; at += SLOTS) {
            int node = at / SLOTS % nodes;
            int parent = at - SLOTS * (node - (node - 1) / ACTIONS);
            for (int slot = node == 0 ? 0 : 1; slot < SLOTS && histories[at] >= 0; slot++) {
                expected[at + slot] = node == 0 ? present[at / nodes + slot] : histories[parent + slot - 1];
            }
        }
        bench.expect("the histories ahead", actual, expected, 0);
    }

    private static int sample(Mirror heads, int frame, double draw) {
        double[] odds = IntStream.range(0, ACTIONS)
                .mapToDouble(action -> Math.exp(heads.at(0, frame, action)))
                .toArray();
        double left = draw * Arrays.stream(odds).sum();
        int action = 0;
        for (; action + 1 < ACTIONS && left >= odds[action]; action++) {
            left -= odds[action];
        }
        return action;
    }

    private static double[] toArray(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).toArray();
    }
}
