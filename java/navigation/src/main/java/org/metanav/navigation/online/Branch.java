package org.metanav.navigation.online;

import java.util.Iterator;
import java.util.List;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;

/** A further input of a {@link RecurrentNetwork}'s fusion layer. */
interface Branch {
    /** Serves one episode, and may remember its earlier observations. */
    interface Reader {
        /** Adds this branch's cues. */
        void read(Observation seen, List<Detection> detections, List<float[]> cues);
    }

    /** The columns of a branch's layers. */
    static int width(NetworkSize size) {
        return Math.max(8, size.hidden() / 4);
    }

    Reader reader(int targetClass, float[] word);

    /** A row of {@link #outputs} for each step. It takes its own cues, and {@code frame} is the visual layer's output. */
    Var apply(Weights weights, Timeline timeline, Var frame, Iterator<Var> cues);

    int outputs();
}
