package org.metanav.navigation.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.metanav.kernels.Precision;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.online.Priors;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.world.Split;

/**
 * A run in training, as one safetensors file: all that it needs to go on to the same bits as if it had never stopped.
 *
 * @param course what the weights don't tell
 */
public record Checkpoint(Run run, RunFolder.History history, Course course) {
    private static final String SETTINGS = "metanav.settings";
    private static final String COURSE = "metanav.course";
    private static final String WORD_PREFIX = "words.";

    /**
     * How the run trains.
     *
     * @param seconds of training so far
     * @param rooms the {@link TrainingPlan#fingerprint} of its training rooms
     */
    public record Course(Budget budget, double seconds, Precision precision, long rooms) {}

    /** The plan's run as a trainer has it now, between two iterations. */
    public static void write(Path file, TrainingPlan plan, Trainer trainer, Budget budget, double seconds)
            throws IOException {
        Optimisation state = trainer.optimisation();
        Map<String, HostTensor> tensors = state.export();
        tensors.putAll(RunFolder.wordTensors(plan.run().agent(), WORD_PREFIX));
        tensors.putAll(plan.run().agent().network().priors());
        RunFolder.History history = new RunFolder.History(state.iterations(), state.steps(), List.of());
        Course course = new Course(budget, seconds, trainer.device().precision(), plan.fingerprint());
        Map<String, String> metadata = new TreeMap<>(RunFolder.METADATA);
        metadata.put(SETTINGS, SettingsFile.text(SettingsFile.of(plan.run(), history)));
        metadata.put(COURSE, SettingsFile.text(course));
        Safetensors.write(file, tensors, metadata);
    }

    /** Reads all but the weights and the optimiser's state. */
    public static Checkpoint read(Path file) throws IOException {
        try (SafetensorsFile stored = Safetensors.open(file)) {
            return in(stored);
        }
    }

    static Checkpoint in(SafetensorsFile stored) throws IOException {
        Path file = stored.path();
        try {
            String settings = stored.metadata().get(SETTINGS);
            String course = stored.metadata().get(COURSE);
            if (settings == null || course == null) {
                throw new BadFileException(file, "has no settings in its metadata, so it is no checkpoint");
            }
            SettingsFile described = SettingsFile.parse(file, settings);
            return new Checkpoint(
                    described.toRun(RunFolder.wordVectors(stored, WORD_PREFIX), Priors.in(stored)),
                    described.history(),
                    SettingsFile.parseCourse(file, course));
        } catch (IllegalArgumentException e) {
            throw new BadFileException(file, String.valueOf(e.getMessage()), e);
        }
    }

    /** The run's plan. Its scenes may have moved, but must not have changed. */
    public TrainingPlan planIn(Scenes scenes) {
        TrainingPlan plan = new TrainingPlan(run.in(scenes), run.tasks(scenes, Split.TRAIN, List.of()));
        if (plan.fingerprint() != course.rooms) {
            throw new IllegalArgumentException(
                    "the training rooms in " + scenes + " are not those that the run has trained on so far");
        }
        return plan;
    }

    /** Gives a new trainer of that plan the state in the file that this was read from. */
    public void restore(Path file, Trainer trainer) throws IOException {
        try (SafetensorsFile stored = Safetensors.open(file)) {
            trainer.optimisation().restore(stored, history.iterations(), history.steps());
        }
    }
}
