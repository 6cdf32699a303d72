package org.metanav.navigation.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.Shard;
import org.metanav.learn.meta.Sweep;

/** One batch, cut into near-equal shards that workers sweep. How the workers share them changes no bit. */
final class SpreadBatch implements Shard {
    private final Workers workers;
    private final List<Worker.Assignment> assignments;
    private final Map<Worker.Span, List<Sweep>> sweeps = new HashMap<>();
    private List<Worker.Share> shares = List.of();

    SpreadBatch(Workers workers, long serial, Optimisation state, int tasks) {
        this.workers = workers;
        List<Worker.Span> shards = cut(tasks, state.shards());
        int ready = workers.begin(state.weights().buffer().toFloats());
        assignments = cut(shards.size(), Math.min(ready, shards.size())).stream()
                .map(own -> new Worker.Assignment(serial, state.iterations(), state.runningIncomes(), own.of(shards)))
                .toList();
    }

    private static List<Worker.Span> cut(int length, int parts) {
        IntUnaryOperator start = part -> (int) ((long) length * part / parts);
        return IntStream.range(0, parts)
                .mapToObj(part ->
                        new Worker.Span(start.applyAsInt(part), start.applyAsInt(part + 1) - start.applyAsInt(part)))
                .toList();
    }

    @Override
    public double[] sweep(Sweep sweep) {
        List<Worker.Order> orders = new ArrayList<>();
        for (Worker.Assignment assignment : assignments) {
            List<List<Sweep>> soFar = new ArrayList<>();
            for (Worker.Span shard : assignment.shards()) {
                List<Sweep> own = sweeps.computeIfAbsent(shard, unused -> new ArrayList<>());
                own.add(sweep.of(shard.first(), shard.count()));
                soFar.add(own);
            }
            orders.add(new Worker.Order(assignment, soFar));
        }
        List<Worker.Answer> answers = workers.carryOut(orders);
        shares = answers.stream().flatMap(answer -> answer.shares.stream()).toList();
        return answers.stream()
                .flatMap(answer -> answer.numbers.stream())
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    /** After the last sweep, writes the sum of the shards' gradients, taken in their order. */
    Tally sumInto(Parameters gradient) {
        float[] total = shares.get(0).gradient();
        for (Worker.Share share : shares.subList(1, shares.size())) {
            float[] own = share.gradient();
            for (int i = 0; i < total.length; i++) {
                total[i] += own[i];
            }
        }
        gradient.buffer().set(total);
        return shares.stream().map(Worker.Share::tally).reduce(Tally::plus).orElseThrow();
    }
}
