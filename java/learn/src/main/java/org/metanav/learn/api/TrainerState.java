package org.metanav.learn.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.metanav.kernels.Arena;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.Adam;

/** All that one iteration of an {@link EnvironmentTrainer} hands to the next, and its file. */
final class TrainerState implements AutoCloseable {
    private static final String FORMAT = "metanav.trainer.format";
    private static final String VERSION = "1";
    private static final String SETTINGS = "metanav.trainer.settings";
    private static final String COUNTS = "metanav.counts";
    private static final double MAX_GRADIENT_NORM = 1;

    final Parameters weights;
    private final Arena arena;
    private final Adam adam;
    private long iterations;
    private long steps;

    /** It closes the arena. */
    TrainerState(Arena arena, Layout layout) {
        this.arena = arena;
        weights = new Parameters(layout, arena);
        adam = new Adam(arena, weights, MAX_GRADIENT_NORM);
    }

    long iterations() {
        return iterations;
    }

    long steps() {
        return steps;
    }

    /** Ends an iteration, and returns the gradient's norm. */
    double advance(Parameters gradient, double rate, long stepsTaken) {
        double norm = adam.step(gradient, rate);
        iterations++;
        steps += stepsTaken;
        return norm;
    }

    private Map<String, HostTensor> export() {
        Map<String, HostTensor> tensors = new LinkedHashMap<>(weights.export());
        tensors.putAll(adam.export());
        tensors.put(COUNTS, HostTensor.of(new long[] {iterations, steps}, 2));
        return tensors;
    }

    /** The settings are for people to read. */
    void write(Path file, String settings) throws IOException {
        Safetensors.write(file, export(), Map.of(FORMAT, VERSION, SETTINGS, settings));
    }

    /** If it throws, this state is of no use. */
    void read(Path file) throws IOException {
        try (SafetensorsFile stored = Safetensors.open(file)) {
            if (!VERSION.equals(stored.metadata().get(FORMAT))) {
                throw new BadFileException(file, "was not saved by a trainer, in format " + VERSION);
            }
            Set<String> expected = export().keySet();
            for (String name : stored.names()) {
                if (!expected.contains(name)) {
                    throw new BadFileException(file, "holds " + name + ", which this trainer doesn't have");
                }
            }
            weights.load(stored, "");
            adam.restore(stored);
            long[] counts = stored.longs(COUNTS);
            if (counts.length != 2 || counts[0] < 0 || counts[1] < 0) {
                throw new BadFileException(file, COUNTS + " must be two numbers, 0 or more");
            }
            iterations = counts[0];
            steps = counts[1];
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
