package org.metanav.learn.meta;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Weights;

/**
 * What an inner step does to each matrix of a layout, by its number.
 *
 * @param frozen the matrices that keep their initial value in every task. The outer step still trains them
 * @param rates for a matrix with a learned rate, the frozen 1 x 1 matrix that multiplies its step
 */
public record Plasticity(Set<Integer> frozen, Map<Integer, Integer> rates) {
    /** Every matrix adapts, at the inner loop's rate. */
    public static final Plasticity ALL = new Plasticity(Set.of(), Map.of());

    /** What the name of a learned rate adds to its tensor's. */
    public static final String RATE_PREFIX = "rate.";

    public Plasticity {
        frozen = Set.copyOf(frozen);
        rates = Map.copyOf(rates);
    }

    /** ANIL: only these layers adapt, as {@link Layout#matricesOf} names them. */
    public static Plasticity only(Layout layout, Collection<String> layers) {
        if (layers.isEmpty()) {
            throw new IllegalArgumentException("at least one layer must adapt; for none, take 0 inner steps");
        }
        Set<Integer> frozen = new HashSet<>();
        layout.matrices().forEach(matrix -> frozen.add(matrix.number()));
        frozen.removeAll(layout.matricesOf(layers));
        return new Plasticity(frozen, Map.of());
    }

    /** Adds a learned rate to the layout for each tensor that adapts. Heads that share a matrix share the first's. */
    public Plasticity withRatesIn(Layout layout, double initial) {
        Set<Integer> allFrozen = new HashSet<>(frozen);
        Map<Integer, Integer> allRates = new HashMap<>(rates);
        for (String name : layout.names()) {
            List<Integer> home = layout.homeOf(name);
            if (adapts(home.get(0)) && !allRates.containsKey(home.get(0))) {
                int rate = layout.addScalar(RATE_PREFIX + name, initial).number();
                allFrozen.add(rate);
                home.forEach(matrix -> allRates.put(matrix, rate));
            }
        }
        return new Plasticity(allFrozen, allRates);
    }

    public boolean adapts(int matrix) {
        return !frozen.contains(matrix);
    }

    Var atOwnRate(Weights weights, int matrix, Var move) {
        Integer rate = rates.get(matrix);
        return rate == null
                ? move
                : move.graph()
                        .sum(move.shape())
                        .plusScaled(move, weights.matrices().get(rate))
                        .linear();
    }
}
