package org.metanav.learn.api;

import java.util.List;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Weights;

/** The examples of some adjacent tasks, on the device and in one graph. */
final class ExampleRows {
    private final Var inputs;
    private final Var targets;
    private final Var shares;

    ExampleRows(Graph graph, List<Examples.Checked> tasks) {
        Rows rows = graph.rows(tasks.stream().mapToInt(Examples.Checked::rows).toArray());
        inputs = joined(
                graph, rows, tasks.stream().map(task -> task.given().inputs()).toList());
        targets = joined(
                graph, rows, tasks.stream().map(Examples.Checked::targets).toList());
        float[] ofEach = new float[tasks.size()];
        for (int task = 0; task < ofEach.length; task++) {
            ofEach[task] = 1f / tasks.get(task).rows();
        }
        shares = graph.leaf(Rows.each(ofEach.length, 1), 1, ofEach);
    }

    /** Each task's rows, which are equally wide. */
    static Var joined(Graph graph, Rows rows, List<float[]> parts) {
        long length = parts.stream().mapToLong(part -> part.length).sum();
        Tensor all = graph.arena().floats(rows, (int) (length / rows.capacity()));
        long first = 0;
        for (float[] part : parts) {
            all.view(first, Rows.shared(part.length), 1).set(part);
            first += part.length;
        }
        return graph.leaf(all);
    }

    Var outputs(NeuralNetwork network, Weights weights) {
        return network.apply(weights, inputs);
    }

    /** [tasks, 1]: each task's mean. */
    Var losses(Loss.Bound loss, Weights weights, Var outputs) {
        Graph graph = weights.graph();
        Var sums = graph.sum(shares.shape())
                .plusFolded(loss.apply(weights, outputs, targets))
                .linear();
        return graph.sum(shares.shape()).plusScaled(sums, shares).linear();
    }
}
