package org.metanav.learn.meta;

import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Sum;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Functions;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;

/** Reptile, as a query loss for a first-order {@link MetaGradient}: the meta-gradient points back from each task's weights. */
public final class Reptile {
    private Reptile() {}

    /** Terms whose gradient by the adapted weights is the initial weights less those. The costs stay the query's. */
    public static TaskLosses inPlaceOf(TaskLosses query, Parameters initial, Weights adapted) {
        Graph graph = adapted.graph();
        Sum loss = graph.sum(new Shape(Rows.each(adapted.tasks(), 1), 1));
        for (Layout.Matrix matrix : initial.layout().matrices()) {
            Var own = adapted.get(matrix);
            Var start = graph.leaf(initial.matrices().get(matrix.number()));
            loss.plusDot(own, Functions.scaled(own, -1).plus(start).linear().constant());
        }
        return new TaskLosses(TaskLosses.termsOf(loss.linear()), query.costs());
    }
}
