package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;

/** TDVG's network: one layer embeds both the last frames and the goal's image. It has no other memory, and no word. */
final class SiameseNetwork implements SightPolicy {
    private static final int HISTORY = NetworkSize.HISTORY;

    private final Linear visual;
    private final Linear fusion;
    private final Linear hidden;
    private final Linear heads;
    private final ColumnMap logits;
    private final int matrices;

    SiameseNetwork(Layout layout, NetworkSize size) {
        visual = joining(layout, "visual", HISTORY, size.features(), size.visual());
        fusion = joining(layout, "fusion", 2, size.visual(), size.fusion());
        hidden = new Linear(layout, "hidden", size.fusion(), size.hidden());
        heads = PolicyNetwork.heads(layout, size);
        logits = ColumnMap.shifting(size.actions() + 1, size.actions(), 0);
        matrices = layout.matrices().size();
    }

    private static Linear joining(Layout layout, String name, int parts, int inputs, int outputs) {
        return new Linear(
                layout,
                Collections.nCopies(parts, Linear.Part.vector(inputs)),
                List.of(new Linear.Head(name, outputs, Linear.RELU_GAIN)));
    }

    /** A sight's frames are the history, which the first frame fills, and then the goal. */
    @Override
    public Reader reader(int targetClass, float[] word) {
        List<Observation> frames = new ArrayList<>();
        return (seen, lastAction) -> {
            if (frames.isEmpty()) {
                frames.addAll(Collections.nCopies(HISTORY, seen));
                frames.add(seen.goal().orElseThrow());
            }
            frames.remove(HISTORY - 1);
            frames.add(0, seen);
            return new Sight(List.copyOf(frames), List.of());
        };
    }

    @Override
    public int matrices() {
        return matrices;
    }

    @Override
    public boolean sharesWeights() {
        return true;
    }

    /** The state is the goal's share of the fusion layer, which an episode computes once. */
    @Override
    public Unrolled unroll(Weights weights, Timeline timeline, List<Var> inputs, List<Var> state) {
        Var goal = state.isEmpty() ? embedGoal(weights, timeline, inputs.get(HISTORY)) : copy(state.get(0));
        Var seen = timeline.remember(
                visual,
                visual.apply(weights, inputs.subList(0, HISTORY).toArray(new Var[0]))
                        .relu());
        Var fused = timeline.remember(
                fusion, fusion.project(weights, 0, seen).plus(goal).relu());
        Var last = timeline.remember(hidden, hidden.apply(weights, fused).relu());
        Var both = heads.apply(weights, last).linear();
        return new Unrolled(both, logits.apply(both).linear(), last, List.of(goal));
    }

    private Var embedGoal(Weights weights, Timeline timeline, Var images) {
        Var[] history = new Var[HISTORY];
        Arrays.fill(history, timeline.at(images, 0).linear());
        return fusion.project(weights, 1, visual.apply(weights, history).relu())
                .plus(fusion.bias(weights))
                .linear();
    }

    /** The state may lie in an arena that is about to end. */
    private static Var copy(Var state) {
        Var copy = state.graph().sum(state.shape()).plus(state).linear();
        copy.knownAs(state);
        return copy;
    }
}
