package org.metanav.learn.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;

/** The steps that lead to a {@link Flow}, in order, with their layers in a layout. */
final class Program {
    private static final int MAX_STEPS = 4096;

    /** Adds a step's weights, if it has any. */
    interface Maker {
        Step in(Layout layout);
    }

    interface Step {
        Value apply(Weights weights, List<Value> inputs);
    }

    /** A step's result. A sum stays open, so that a ReLU can join its kernel. */
    static final class Value {
        private final @Nullable Sum sum;
        private @Nullable Var var;

        Value(Sum sum) {
            this.sum = sum;
        }

        Value(Var var) {
            sum = null;
            this.var = var;
        }

        Var var() {
            if (var == null) {
                var = Objects.requireNonNull(sum).linear();
            }
            return var;
        }

        Sum sum() {
            return sum == null ? var().graph().sum(var().shape()).plus(var()) : sum;
        }
    }

    private record Node(Flow flow, Step step) {}

    private final Flow output;
    private final List<Flow> sources = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    Program(Flow output, Layout layout) {
        this.output = output;
        visit(output, layout, new HashSet<>());
    }

    private void visit(Flow flow, Layout layout, Set<Flow> seen) {
        if (seen.add(flow)) {
            Require.within("the number of steps", seen.size(), 1, MAX_STEPS);
            flow.inputs.forEach(input -> visit(input, layout, seen));
            if (flow.maker == null) {
                sources.add(flow);
            } else {
                nodes.add(new Node(flow, flow.maker.in(layout)));
            }
        }
    }

    /** The inputs that the output depends on. */
    List<Flow> sources() {
        return sources;
    }

    /** The floats that a pass holds for each row, about. */
    long activationsPerRow() {
        return Stream.concat(sources.stream(), nodes.stream().map(Node::flow))
                .mapToLong(Flow::width)
                .sum();
    }

    Var apply(Weights weights, Map<Flow, Var> given) {
        Map<Flow, Value> values = new HashMap<>();
        given.forEach((flow, var) -> values.put(flow, new Value(var)));
        for (Node node : nodes) {
            values.put(
                    node.flow,
                    node.step.apply(
                            weights, node.flow.inputs.stream().map(values::get).toList()));
        }
        return Objects.requireNonNull(values.get(output)).var();
    }
}
