package org.metanav.navigation.train;

import java.util.function.Consumer;
import org.metanav.kernels.Device;
import org.metanav.learn.layer.Parameters;

/** Trains an agent's initial weights. */
public interface Trainer extends AutoCloseable {
    /** Its state, which lives until it is closed. */
    Optimisation optimisation();

    /** The initial weights as trained so far, after any {@link Settings#averaging}. */
    default Parameters weights() {
        return optimisation().trained();
    }

    default Device device() {
        return weights().buffer().device();
    }

    /** Collects one batch, and takes one outer step. */
    Progress iterate();

    default void train(int count, Consumer<Progress> listener) {
        Settings.requireWithin("iterations", count, 0, Integer.MAX_VALUE);
        for (int i = 0; i < count; i++) {
            listener.accept(iterate());
        }
    }

    @Override
    void close();
}
