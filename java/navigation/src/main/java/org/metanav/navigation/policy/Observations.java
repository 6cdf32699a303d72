package org.metanav.navigation.policy;

import java.util.function.Supplier;
import org.metanav.kernels.Arena;
import org.metanav.kernels.KeyTable;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;

/**
 * Steps, reduced to what differs. Agents revisit views, and whole histories too, so each task's distinct frames and
 * distinct states go through the network once. All tensors hold ints.
 *
 * @param frames [frames, 1]: each distinct frame's row of the {@link FrameTable}
 * @param states [states, HISTORY]: each distinct state's rows of {@code frames}, newest first
 * @param stateOfStep [steps, 1]: each step's row of {@code states}
 * @param stateKeys [states, HISTORY]: each distinct state's rows of the {@link FrameTable}
 */
public record Observations(Tensor frames, Tensor states, Tensor stateOfStep, Tensor stateKeys) {
    /** {@code history} is int [steps, HISTORY], of rows of a table with this many frames. */
    public static Observations of(Arena arena, Tensor history, int tableFrames) {
        return later(arena, history, tableFrames).get();
    }

    /** The same, but the host waits for the device only when it asks for the result, which it does once. */
    public static Supplier<Observations> later(Arena arena, Tensor history, int tableFrames) {
        int tasks = history.rows().tasks();
        KeyTable stateTable =
                new KeyTable(arena, tasks, Math.max(1, history.rows().capacity()), history.cols());
        Tensor stateOfStep = arena.allocate(Type.INT, history.rows(), 1);
        stateTable.number(history, stateOfStep);
        long mostFrames = Math.min(history.shape().elements(), (long) tasks * tableFrames);
        KeyTable frameTable = new KeyTable(arena, tasks, Math.max(1, mostFrames), 1);
        Tensor states = arena.allocate(Type.INT, stateTable.keys().shape());
        frameTable.number(stateTable.keys(), states);
        return () -> {
            Tensor stateKeys = stateTable.settledKeys();
            return new Observations(frameTable.settledKeys(), states.over(stateKeys.rows()), stateOfStep, stateKeys);
        };
    }
}
