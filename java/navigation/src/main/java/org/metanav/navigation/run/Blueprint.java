package org.metanav.navigation.run;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.metanav.kernels.Device;
import org.metanav.kernels.Precision;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.navigation.train.Worker;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.Split;

/** A plan in a few kilobytes, from which another process builds a worker. It reads the scenes from the same path. */
public final class Blueprint implements Serializable {
    private static final long serialVersionUID = 1;

    private final String settings;
    private final Map<String, float[]> words = new LinkedHashMap<>();
    private final long fingerprint;
    private final Precision precision;

    private Blueprint(TrainingPlan plan, Precision precision) throws IOException {
        settings = SettingsFile.text(SettingsFile.of(plan.run(), new RunFolder.History(0, 0, List.of())));
        WordVectors vectors = plan.run().agent().words();
        vectors.names().forEach(name -> words.put(name, vectors.vector(name)));
        fingerprint = plan.fingerprint();
        this.precision = precision;
    }

    static Blueprint of(TrainingPlan plan, Precision precision) {
        try {
            return new Blueprint(plan, precision);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** That of the device which holds the weights. Open the worker's device with it. */
    public Precision precision() {
        return precision;
    }

    /** The device must outlive the worker. */
    public Worker worker(Device device) throws IOException {
        Run run = SettingsFile.parse(Path.of("blueprint"), settings).toRun(WordVectors.of(words));
        Path folder = run.sceneFolder();
        if (folder != null && !Files.exists(folder)) {
            throw new BadFileException(folder, "is not on this executor; every executor needs the scenes at that path");
        }
        Scenes scenes = run.readScenes();
        TrainingPlan plan = new TrainingPlan(run, run.tasks(scenes, Split.TRAIN, List.of()));
        if (plan.fingerprint() != fingerprint) {
            throw new IllegalArgumentException(
                    "the training rooms in " + scenes + " on this executor are not those that the driver has");
        }
        return new Worker(device, run.agent(), plan.allTasks(), run.settings(), BlockBudget.of(device));
    }
}
