package org.metanav.learn.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.Output;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.UpdateKernels;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;

/**
 * Each agent's policy weights. Within a graph they are its start plus the outer products of its steps. Only what must
 * outlive the graph is added up, into a copy for each agent.
 */
final class AgentWeights implements AutoCloseable {
    private final Arena arena;
    private final Arena scratch;
    private final int matrices;
    private final boolean sharing;
    private final double drift;
    private final Parameters initial;
    private Parameters start;
    private int agents;
    private List<Tensor> copies = List.of();
    private @Nullable InGraph inGraph;
    private @Nullable Weights moved;

    /** All initial matrices, each agent's view of the policy's, and the weights with which it entered the graph. */
    record InGraph(Weights shared, Weights initial, Weights entered) {}

    AgentWeights(Device device, Parameters initial, RecurrentPolicy policy, double drift) {
        this.drift = drift;
        scratch = new Arena(device);
        arena = new Arena(device);
        this.initial = initial;
        matrices = policy.matrices();
        sharing = policy.sharesWeights();
        start = initial;
    }

    void reset(Parameters from, int count) {
        if (!from.layout().matrices().equals(initial.layout().matrices())) {
            throw new IllegalArgumentException("these are not the weights of the agents' network");
        }
        start = from;
        agents = count;
        copies = List.of();
        inGraph = null;
        moved = null;
    }

    /** Whether the last reset was to the initial weights. */
    boolean startsAtInitial() {
        return start.equals(initial);
    }

    InGraph in(Graph graph) {
        if (inGraph == null) {
            Weights shared = Weights.shared(graph, initial);
            Weights from = startsAtInitial() ? shared : Weights.shared(graph, start);
            inGraph = new InGraph(
                    shared,
                    repeating(shared),
                    copies.isEmpty()
                            ? repeating(from)
                            : new Weights(copies.stream().map(graph::leaf).toList()));
        }
        return inGraph;
    }

    private Weights repeating(Weights shared) {
        return sharing ? shared : Weights.repeating(shared.matrices().subList(0, matrices), agents);
    }

    Weights current(Graph graph) {
        return moved == null ? in(graph).entered : moved;
    }

    /** Moves by the gradient of {@code sum(factors * terms)}. */
    Weights step(Var terms, Var factors) {
        Graph graph = terms.graph();
        List<Var> from = current(graph).matrices();
        List<Var> moves = Backward.gradients(terms, factors, from);
        moved = new Weights(IntStream.range(0, matrices)
                .mapToObj(i -> graph.sum(from.get(i).shape())
                        .plus(from.get(i))
                        .plus(moves.get(i))
                        .linear())
                .toList());
        return moved;
    }

    /**
     * Adds the gradient by the initial weights, and returns those by some more leaves. Steps of earlier graphs are
     * constants, so the gradient by an agent's copy counts as one by the initial weights.
     */
    List<Var> addGradient(Teacher.Loss loss, List<Var> more, Parameters gradient) {
        Graph graph = loss.terms().graph();
        List<Var> targets = new ArrayList<>(in(graph).shared.matrices());
        int all = targets.size();
        targets.addAll(copies.isEmpty() ? List.of() : in(graph).entered.matrices());
        targets.addAll(more);
        List<Var> shares = Backward.gradients(loss.terms(), loss.factors(), targets);
        for (int i = 0; i < all; i++) {
            Tensor total = gradient.matrices().get(i);
            shares.get(i).addTo(total);
            if (i < copies.size()) {
                graph.sum(total.shape())
                        .plusFolded(shares.get(all + i))
                        .linear()
                        .addTo(total);
            }
        }
        return shares.subList(all + copies.size(), shares.size());
    }

    /** Unless the steps are kept, the weights are undefined until the next reset. */
    void leaveGraph(boolean keepSteps) {
        if (keepSteps && moved != null) {
            if (copies.isEmpty()) {
                arena.reset();
                copies = moved.matrices().stream()
                        .map(matrix -> arena.floats(matrix.rows(), matrix.cols()))
                        .toList();
            }
            for (int i = 0; i < matrices; i++) {
                moved.matrices().get(i).writeTo(copies.get(i));
            }
            pullBack(copies);
        }
        inGraph = null;
        moved = null;
    }

    /** Brings each agent's copy within the drift of the initial weights. One that isn't finite returns to them. */
    private void pullBack(List<Tensor> own) {
        scratch.reset();
        Rows each = Rows.each(own.get(0).rows().tasks(), 1);
        float[] minusOnes = new float[each.tasks()];
        Arrays.fill(minusOnes, -1);
        Tensor minusOne = scratch.upload(each, 1, minusOnes);
        Tensor squares = scratch.floats(each, 1).zero();
        for (int i = 0; i < matrices; i++) {
            Tensor copy = own.get(i);
            LinearKernels.repeat(initial.matrices().get(i), minusOne, new Output(copy, copy, null, false));
            LinearKernels.dot(copy, copy, new Output(squares, squares, null, false));
        }
        Tensor shortening = scratch.floats(each, 1);
        UpdateKernels.stepBound(squares, drift, null, shortening);
        for (int i = 0; i < matrices; i++) {
            Tensor copy = own.get(i);
            LinearKernels.repeat(
                    copy, shortening, new Output(copy, initial.matrices().get(i), null, false));
        }
    }

    /** Writes the initial weights, with the policy that one agent would start its next episode with in place of theirs. */
    void export(Graph graph, int agent, Parameters out) {
        LinearKernels.repeat((sharing ? start : initial).buffer(), null, Output.to(out.buffer()));
        if (sharing) {
            return;
        }
        List<Tensor> own = new ArrayList<>();
        try (Arena formed = new Arena(arena.device())) {
            for (Var matrix : current(graph).matrices()) {
                formed.reset();
                Tensor all = formed.floats(matrix.rows(), matrix.cols());
                matrix.writeTo(all);
                Tensor one = out.matrices()
                        .get(own.size())
                        .over(Rows.each(1, matrix.rows().longest()));
                LinearKernels.repeat(
                        all.view(agent * one.shape().elements(), one.rows(), one.cols()), null, Output.to(one));
                own.add(one);
            }
        }
        if (moved != null) {
            pullBack(own);
        }
    }

    @Override
    public void close() {
        scratch.close();
        arena.close();
    }
}
