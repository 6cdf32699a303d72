package org.metanav.learn.meta;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;

/** The part of a meta-gradient in which tasks meet: it turns their costs into factors, and leads a shard's sweeps. */
record Coupling(Arena arena, Rows tasks, Level inner, Level outer, int steps, boolean hessianTerm) {
    /** Returns each stage's factors. */
    List<Tensor> lead(Shard all) {
        List<Tensor> costs = new ArrayList<>();
        List<Tensor> factors = new ArrayList<>();
        List<float[]> unsent = new ArrayList<>();
        for (int stage = 0; stage <= steps; stage++) {
            Level level = stage < steps ? inner : outer;
            double[] measured = new double[tasks.tasks()];
            Arrays.fill(measured, 1);
            if (level.readsCosts()) {
                measured = all.sweep(new Sweep(stage, unsent, new float[0], false));
                unsent.clear();
            }
            costs.add(arena.upload(tasks, 1, measured));
            factors.add(arena.floats(tasks, 2));
            level.weigh(costs.get(stage), factors.get(stage));
            unsent.add(factors.get(stage).toFloats());
        }
        float[] seeds = unsent.remove(unsent.size() - 1);
        double[] cotangent = all.sweep(new Sweep(steps, unsent, seeds, !hessianTerm));
        // A step's cotangent is complete once all later stages have been swept.
        for (int step = steps - 1; hessianTerm && step >= 0; step--) {
            seeds = inner.pullBack(arena, costs.get(step), narrowed(cotangent)).toFloats();
            cotangent = all.sweep(new Sweep(step, List.of(), seeds, step == 0));
        }
        return factors;
    }

    private Tensor narrowed(double[] pairs) {
        float[] floats = new float[pairs.length];
        for (int i = 0; i < pairs.length; i++) {
            floats[i] = (float) pairs[i];
        }
        return arena.upload(tasks, 2, floats);
    }
}
