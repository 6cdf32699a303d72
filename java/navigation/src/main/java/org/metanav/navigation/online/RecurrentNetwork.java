package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Functions;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Lstm;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;

/** A frame's features, a cue and any branches, fused and remembered by LSTMs, which give a policy and a value. */
final class RecurrentNetwork implements SightPolicy {
    /**
     * What a method adds to the plain network.
     *
     * @param layers of the LSTM
     * @param normalises whether a layer norm precedes it
     */
    record Design(List<Branch> branches, int layers, boolean normalises) {
        static final Design PLAIN = new Design(List.of(), 1, false);
    }

    private final NetworkSize size;
    private final Design design;
    private final boolean shared;
    private final Linear visual;
    private final Linear fusion;
    private final List<Lstm> memory = new ArrayList<>();
    private final Linear heads;
    private final ColumnMap logits;
    private final int matrices;

    RecurrentNetwork(Layout layout, NetworkSize size, Design design, boolean shared) {
        this.size = size;
        this.design = design;
        this.shared = shared;
        visual = new Linear(layout, "visual", size.features(), size.visual());
        List<Linear.Part> parts =
                new ArrayList<>(List.of(Linear.Part.vector(size.visual()), Linear.Part.vector(cueSize())));
        design.branches.forEach(branch -> parts.add(Linear.Part.vector(branch.outputs())));
        fusion = new Linear(layout, parts, List.of(new Linear.Head("fusion", size.fusion(), Linear.RELU_GAIN)));
        memory.add(new Lstm(layout, "lstm", size.fusion(), size.hidden()));
        while (memory.size() < design.layers) {
            memory.add(new Lstm(layout, "lstm." + memory.size(), size.hidden(), size.hidden()));
        }
        heads = PolicyNetwork.heads(layout, size);
        logits = ColumnMap.shifting(size.actions() + 1, size.actions(), 0);
        matrices = layout.matrices().size();
    }

    private int cueSize() {
        return NetworkSize.MAP_CELLS + size.actions() + size.word();
    }

    @Override
    public Reader reader(int targetClass, float[] word) {
        List<Branch.Reader> readers = design.branches.stream()
                .map(branch -> branch.reader(targetClass, word))
                .toList();
        return (seen, lastAction) -> {
            List<float[]> cues = new ArrayList<>();
            cues.add(cue(seen.cells(), targetClass, lastAction, word));
            List<Detection> detections = readers.isEmpty() ? List.of() : Detection.in(seen.cells(), 0);
            readers.forEach(reader -> reader.read(seen, detections, cues));
            return new Sight(List.of(seen), cues);
        };
    }

    /** Which cells of the class map show the target's class, the last action as a one-hot row, and the target's word. */
    private float[] cue(byte[] classMap, int targetClass, int lastAction, float[] word) {
        float[] cue = new float[cueSize()];
        for (int cell = 0; cell < NetworkSize.MAP_CELLS; cell++) {
            cue[cell] = Byte.toUnsignedInt(classMap[cell]) == targetClass ? 1 : 0;
        }
        if (lastAction >= 0) {
            cue[NetworkSize.MAP_CELLS + lastAction] = 1;
        }
        System.arraycopy(word, 0, cue, cue.length - word.length, word.length);
        return cue;
    }

    @Override
    public int matrices() {
        return matrices;
    }

    @Override
    public boolean sharesWeights() {
        return shared;
    }

    @Override
    public Unrolled unroll(Weights weights, Timeline timeline, List<Var> inputs, List<Var> state) {
        Iterator<Var> next = inputs.iterator();
        Var seen = timeline.remember(visual, visual.apply(weights, next.next()).relu());
        List<Var> parts = new ArrayList<>(List.of(seen, next.next()));
        design.branches.forEach(branch -> parts.add(branch.apply(weights, timeline, seen, next)));
        Var fused = timeline.remember(
                fusion, fusion.apply(weights, parts.toArray(new Var[0])).relu());
        Var hidden = design.normalises ? Functions.layerNorm(fused) : fused;
        List<Var> after = new ArrayList<>();
        for (Lstm layer : memory) {
            List<Var> before = state.isEmpty() ? state : state.subList(after.size(), after.size() + 2);
            Lstm.Result remembered = layer.unroll(weights, timeline, hidden, before);
            hidden = remembered.outputs();
            after.addAll(remembered.state());
        }
        Var both = heads.apply(weights, hidden).linear();
        return new Unrolled(both, logits.apply(both).linear(), hidden, after);
    }
}
