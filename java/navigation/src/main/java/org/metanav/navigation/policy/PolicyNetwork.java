package org.metanav.navigation.policy;

import static org.metanav.navigation.policy.NetworkSize.HISTORY;
import static org.metanav.navigation.policy.NetworkSize.MAP_SIDE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Convolution;
import org.metanav.learn.layer.HistoryLinear;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Linear.Head;
import org.metanav.learn.layer.Linear.Part;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.Plasticity;

/** UMAML's network: recent frames, the class map and the target's word, fused into a policy and a value. */
public final class PolicyNetwork implements Network {
    private static final int VISUAL = 0;
    private static final int SEMANTIC = 1;
    private static final int WORD = 2;
    /** The first policy is close to uniform. */
    static final double HEAD_GAIN = 0.1;

    private final NetworkSize size;
    private final Layout layout = new Layout();
    private final HistoryLinear visual;
    private final List<Convolution> semantic = new ArrayList<>();
    private final Linear fusion;
    private final Linear hidden;
    private final Linear heads;
    private final ColumnMap padding;
    private final @Nullable MetaCritic critic;

    /** A forward pass, with each state's output of the fusion layer, and its heads. */
    public record Pass(Weights weights, Var fused, Var heads) {}

    public PolicyNetwork(NetworkSize size) {
        this(size, false);
    }

    /** A meta-critic takes the place of the value head, whose column is then zero. */
    public PolicyNetwork(NetworkSize size, boolean hasMetaCritic) {
        this.size = size;
        visual = new HistoryLinear(layout, "visual", HISTORY, size.features(), size.visual());
        List<Integer> channels = size.channels();
        Convolution last = Convolution.ofClassMaps(layout, "semantic.0", MAP_SIDE, size.classes(), channels.get(0));
        semantic.add(last);
        for (int i = 1; i < channels.size(); i++) {
            last = Convolution.ofImages(
                    layout, "semantic." + i, last.outputSide(), channels.get(i - 1), channels.get(i));
            semantic.add(last);
        }
        fusion = new Linear(
                layout,
                List.of(Part.vector(size.visual()), last.output(), Part.vector(size.word())),
                List.of(new Head("fusion", size.fusion(), Linear.RELU_GAIN)));
        hidden = new Linear(layout, "hidden", size.fusion(), size.hidden());
        heads = hasMetaCritic
                ? new Linear(layout, "policy", size.hidden(), size.actions(), HEAD_GAIN)
                : heads(layout, size);
        padding = ColumnMap.shifting(size.actions(), size.actions() + 1, 0);
        critic = hasMetaCritic ? new MetaCritic(layout, size) : null;
    }

    /** What adapts beside a meta-critic: the layers after the fusion. Their matrices have the same numbers at any size. */
    public static Plasticity actorAlone() {
        return Plasticity.only(
                new PolicyNetwork(NetworkPreset.COMPACT.size(1, 1, 1), true).layout, List.of("hidden", "policy"));
    }

    public Optional<MetaCritic> critic() {
        return Optional.ofNullable(critic);
    }

    /** The logits and the value, side by side. */
    public static Linear heads(Layout layout, NetworkSize size) {
        return new Linear(
                layout,
                List.of(Part.vector(size.hidden())),
                List.of(new Head("policy", size.actions(), HEAD_GAIN), new Head("value", 1, HEAD_GAIN)));
    }

    @Override
    public NetworkSize size() {
        return size;
    }

    @Override
    public Layout layout() {
        return layout;
    }

    /** About how many floats a forward pass keeps, for these numbers of distinct frames and states. */
    public long activations(long frames, long states) {
        long perFrame = size.features() + (long) HISTORY * size.visual() + size.fusion();
        for (Convolution convolution : semantic) {
            perFrame += (long) convolution.output().channels()
                    * convolution.output().pixels();
        }
        return frames * perFrame + states * (size.visual() + size.fusion() + size.hidden());
    }

    /**
     * Each state's logits, and then its value.
     *
     * @param words [tasks, word]
     * @param frames as in {@link Observations}
     * @param states as in {@link Observations}
     */
    public Var forward(Weights weights, FrameTable table, Tensor words, Tensor frames, Tensor states) {
        return pass(weights, table, words, frames, states).heads;
    }

    /** The same, with what a meta-critic reads. */
    public Pass pass(Weights weights, FrameTable table, Tensor words, Tensor frames, Tensor states) {
        Graph graph = weights.graph();
        return pass(
                weights,
                graph.select(table.features(), frames),
                graph.select(table.classMaps(), frames),
                words,
                states);
    }

    /** The same, given each distinct frame's features and class map. */
    public Var forward(Weights weights, Var features, Var classMaps, Tensor words, Tensor states) {
        return pass(weights, features, classMaps, words, states).heads;
    }

    private Pass pass(Weights weights, Var features, Var classMaps, Tensor words, Tensor states) {
        Graph graph = weights.graph();
        Var seen = visual.apply(weights, features, states).relu();
        Var scene = classMaps;
        for (Convolution convolution : semantic) {
            scene = convolution.apply(weights, scene).relu();
        }
        Var byFrame = fusion.project(weights, SEMANTIC, scene).linear();
        Var byTask = fusion.project(weights, WORD, graph.leaf(words))
                .plus(fusion.bias(weights))
                .linear();
        Var fused = graph.sum(new Shape(states.rows(), size.fusion()))
                .plusGathered(byFrame, states)
                .plus(byTask)
                .plus(fusion.project(weights, VISUAL, seen))
                .relu();
        Var outputs = heads.apply(weights, hidden.apply(weights, fused).relu()).linear();
        return new Pass(
                weights,
                fused,
                critic == null ? outputs : padding.apply(outputs).linear());
    }

    /** The states' heads, with a row for each step. */
    public static Var perStep(Var heads, Observations observations) {
        Tensor index = observations.stateOfStep();
        return heads.graph()
                .sum(new Shape(index.rows(), heads.cols()))
                .plusGathered(heads, index)
                .linear();
    }
}
