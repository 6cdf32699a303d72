package org.metanav.navigation.online;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import org.metanav.kernels.RowFunction;
import org.metanav.kernels.Shape;
import org.metanav.learn.autograd.Rowwise;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;

/** DAT's navigation branch: the last sightings of the target, as seen from where the agent stands now. */
final class SightingBranch implements Branch {
    static final int KEPT = 27;
    /** A detection, and then its pose: metres to the right and ahead, and the sine and cosine of the turn to it. */
    static final int SIZE = Detection.SIZE + 4;

    private static final int TAPS = 3;

    private record Sighting(Detection box, double x, double z, double sin, double cos) {}

    private final int width;
    private final Linear first;
    private final Linear second;
    private final Linear third;
    private final Linear gates;

    SightingBranch(Layout layout, NetworkSize size) {
        width = Branch.width(size);
        first = new Linear(layout, "sightings.0", TAPS * SIZE, width);
        second = new Linear(layout, "sightings.1", TAPS * width, width);
        third = new Linear(layout, "sightings.2", TAPS * width, width, 1);
        gates = new Linear(layout, "sightings.gate", size.word(), 4 * width, 1);
    }

    /** The newest sighting comes first, and zeros follow the oldest. */
    @Override
    public Reader reader(int targetClass, float[] word) {
        Deque<Sighting> sightings = new ArrayDeque<>();
        return (seen, detections, cues) -> {
            Odometry here = seen.odometry().orElseThrow();
            double sin = StrictMath.sin(Math.toRadians(here.degrees()));
            double cos = StrictMath.cos(Math.toRadians(here.degrees()));
            Detection target = Detection.ofType(detections, Detection.typeOf(targetClass));
            if (target != null) {
                sightings.addFirst(new Sighting(target, here.x(), here.z(), sin, cos));
            }
            if (sightings.size() > KEPT) {
                sightings.removeLast();
            }
            float[] rows = new float[KEPT * SIZE];
            int at = 0;
            for (Sighting then : sightings) {
                then.box.writeTo(rows, at);
                at += Detection.SIZE;
                rows[at++] = (float) ((then.x - here.x()) * cos - (then.z - here.z()) * sin);
                rows[at++] = (float) ((then.x - here.x()) * sin + (then.z - here.z()) * cos);
                rows[at++] = (float) (then.sin * cos - then.cos * sin);
                rows[at++] = (float) (then.cos * cos + then.sin * sin);
            }
            Collections.addAll(cues, rows, word);
        };
    }

    /** An LSTM's cell is the target's gate: it scales and shifts the pooled sightings by functions of the word. */
    @Override
    public Var apply(Weights weights, Timeline timeline, Var frame, Iterator<Var> cues) {
        Var one = convolve(first, weights, cues.next(), KEPT / TAPS);
        Var two = convolve(second, weights, one, TAPS);
        Var pooled = timeline.remember(third, third.apply(weights, two).linear());
        return Rowwise.apply(
                        RowFunction.LSTM_CELL,
                        0,
                        null,
                        gates.apply(weights, cues.next()).linear(),
                        pooled)
                .get(0);
    }

    /** A convolution whose stride is its number of taps: its patches are the row's pieces, where they lie. */
    private Var convolve(Linear layer, Weights weights, Var signals, int patches) {
        return layer.apply(weights, signals.splitRows(patches))
                .relu()
                .reshape(new Shape(signals.rows(), patches * width));
    }

    @Override
    public int outputs() {
        return width;
    }
}
