package org.metanav.learn.autograd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One reverse pass. The gradients that it builds are values of the same graph, and can be differentiated again. */
public final class Backward {
    /** The gradient, so far, of each value that lies between a target and the output. */
    private final Map<Var, Sum> gradients = new HashMap<>();

    private final Map<Var, @Nullable Var[]> bundled = new HashMap<>();

    private Backward() {}

    /** The gradient of {@code sum(seed * output)} by each target. It doesn't flow from one target into another. */
    public static List<Var> gradients(Var output, Var seed, List<Var> targets) {
        if (!seed.shape().equals(output.shape())) {
            throw new IllegalArgumentException("a seed of " + seed.shape() + " doesn't fit " + output.shape());
        }
        Backward pass = new Backward();
        targets.forEach(pass::want);
        List<Var> between = new ArrayList<>();
        for (Var node : reachedFrom(output, targets)) {
            if (!Collections.disjoint(pass.gradients.keySet(), node.inputs())) {
                pass.want(node);
                between.add(node);
            }
        }
        pass.add(output, seed);
        for (int i = between.size() - 1; i >= 0; i--) {
            pass.propagate(between.get(i));
        }
        return targets.stream()
                .map(target -> pass.sumOf(target).joiningSteps().masked(null))
                .toList();
    }

    /** What the output was computed from since the oldest target, oldest first, without the targets. */
    private static List<Var> reachedFrom(Var output, List<Var> targets) {
        long oldest = targets.stream().mapToLong(Var::id).min().orElse(Long.MAX_VALUE);
        Set<Var> seen = new HashSet<>(targets);
        List<Var> reached = new ArrayList<>();
        Deque<Var> open = new ArrayDeque<>(List.of(output));
        while (!open.isEmpty()) {
            Var node = open.pop();
            if (node.id() > oldest && seen.add(node)) {
                reached.add(node);
                open.addAll(node.inputs());
            }
        }
        reached.sort(Comparator.comparingLong(Var::id));
        return reached;
    }

    /** Adds a share to an input's gradient. A share that no target depends on is never computed. */
    public void add(Var input, Var share) {
        add(input, new Repeat(share));
    }

    void add(Var input, Term share) {
        if (wants(input)) {
            sumOf(input).add(share);
        }
    }

    private void want(Var node) {
        gradients.put(node, node.graph().sum(node.shape()));
    }

    /** Where a bundle's members leave their gradients. */
    @Nullable
    Var[] gradientsOfMembers(Var bundle, int count) {
        return bundled.computeIfAbsent(bundle, unused -> new Var[count]);
    }

    boolean wants(Var node) {
        return gradients.containsKey(node);
    }

    private Sum sumOf(Var node) {
        return Objects.requireNonNull(gradients.get(node));
    }

    private void propagate(Var node) {
        Operation operation = node.operation();
        if (operation instanceof Bundle bundle) {
            bundle.differentiate(Objects.requireNonNull(bundled.remove(node)), this);
            return;
        }
        Var gradient = sumOf(node).joiningSteps().masked(operation instanceof Summation sum ? sum.gate(node) : null);
        // Evaluating in order keeps the recursion shallow, however long the graph is.
        if (!gradient.isDeferred()) {
            gradient.value();
        }
        operation.differentiate(gradient, this);
    }
}
