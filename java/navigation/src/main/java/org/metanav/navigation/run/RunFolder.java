package org.metanav.navigation.run;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.metanav.kernels.Arena;
import org.metanav.learn.io.AtomicFile;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.online.Priors;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.words.WordVectors;

/** A run on disk: its weights, word vectors, settings, metrics and checkpoint. The settings mark it as finished. */
public record RunFolder(Path path) {
    private static final String POLICY = "policy.safetensors";
    private static final String WORDS = "words.safetensors";
    private static final String SETTINGS = "settings.json";
    private static final String METRICS = "metrics.csv";
    private static final String CHECKPOINT = "checkpoint.safetensors";
    private static final String REPORT = "report.html";
    private static final String EVENTS = "events.out.tfevents.";

    static final Map<String, String> METADATA = Map.of("metanav.format", String.valueOf(SettingsFile.FORMAT));

    /** How the weights came about: their training, and the tasks that they were adapted to since, in order. */
    public record History(long iterations, long steps, List<String> adaptedTo) {
        public History adaptedTo(String task) {
            return new History(
                    iterations,
                    steps,
                    Stream.concat(adaptedTo.stream(), Stream.of(task)).toList());
        }
    }

    /** A run as it was read. The weights live in the arena that was given. */
    public record Stored(Run run, History history, Parameters weights) {}

    /** Makes the first of {@code parent/1}, {@code parent/2} ... that isn't there. Runs that start together get one each. */
    public static RunFolder numberedIn(Path parent) throws IOException {
        Files.createDirectories(parent);
        for (int number = 1; ; number++) {
            try {
                return new RunFolder(Files.createDirectory(parent.resolve(String.valueOf(number))));
            } catch (FileAlreadyExistsException taken) {
                // Try the next.
            }
        }
    }

    public Path metrics() {
        return path.resolve(METRICS);
    }

    public Path report() {
        return path.resolve(REPORT);
    }

    public Path checkpoint() {
        return path.resolve(CHECKPOINT);
    }

    /** Removes TensorBoard's event files, and returns the name for a new one. */
    public Path replaceEvents() throws IOException {
        remove(file -> nameOf(file).startsWith(EVENTS));
        return path.resolve(EVENTS + Instant.now().getEpochSecond() + ".metanav");
    }

    /** Refuses a path that holds anything, but for what a run leaves that was killed before its first checkpoint. */
    public void requireUnused() throws IOException {
        if (!Files.exists(path)) {
            return;
        }
        requireFolder();
        try (Stream<Path> entries = Files.list(path)) {
            Optional<Path> entry = entries.filter(
                            file -> !nameOf(file).equals(RunLock.FILE) && !AtomicFile.isLeftover(file))
                    .findAny();
            if (entry.isPresent()) {
                throw inUse(entry.get());
            }
        }
    }

    private void requireFolder() throws BadFileException {
        if (!Files.isDirectory(path)) {
            throw new BadFileException(
                    path, Files.exists(path) ? "is a file; name the run's folder" : "no such folder");
        }
    }

    /**
     * Makes the folder if it is missing, and locks it for a new run.
     *
     * @param force whether to remove an earlier run's files, and no others, in place of refusing a folder that is in use
     */
    public RunLock claim(boolean force) throws IOException {
        if (Files.exists(path)) {
            requireFolder();
        }
        if (!force) {
            requireUnused();
        }
        RunLock lock = RunLock.of(Files.createDirectories(path));
        try {
            if (!force) {
                requireUnused();
            }
            clear();
            return lock;
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    /** Locks a run that has a checkpoint. */
    public RunLock claimToResume() throws IOException {
        requireFolder();
        if (!Files.exists(checkpoint())) {
            throw new BadFileException(path, "has no " + CHECKPOINT + ", so there is nothing to resume");
        }
        return RunLock.of(path);
    }

    /** Removes the run's files. Call it under the folder's lock. */
    public void clear() throws IOException {
        reopen();
        remove(file -> List.of(CHECKPOINT, METRICS).contains(nameOf(file))
                || nameOf(file).startsWith(EVENTS));
    }

    /** Leaves the run to its checkpoint, by removing what finished it. Call it under the folder's lock. */
    public void reopen() throws IOException {
        Files.deleteIfExists(path.resolve(SETTINGS));
        remove(file -> List.of(POLICY, WORDS, REPORT).contains(nameOf(file)) || AtomicFile.isLeftover(file));
    }

    private void remove(Predicate<Path> which) throws IOException {
        try (Stream<Path> entries = Files.list(path)) {
            for (Path file : entries.filter(which).toList()) {
                Files.delete(file);
            }
        }
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }

    private BadFileException inUse(Path entry) {
        return new BadFileException(
                path,
                "is not empty (it holds " + entry.getFileName()
                        + "): name a new folder or, to train, give --resume or --force");
    }

    /** Writes a run, and makes the folder if it is missing. One that holds a run's weights or settings is refused. */
    public void write(Run run, History history, Parameters weights) throws IOException {
        Agent agent = run.agent();
        if (!weights.layout().matrices().equals(agent.network().layout().matrices())) {
            throw new IllegalArgumentException("the weights are not those of the run's network");
        }
        for (String name : List.of(POLICY, WORDS, SETTINGS)) {
            if (Files.exists(path.resolve(name))) {
                throw inUse(path.resolve(name));
            }
        }
        Files.createDirectories(path);
        Map<String, HostTensor> tensors = weights.export();
        tensors.putAll(agent.network().priors());
        Safetensors.write(path.resolve(POLICY), tensors, METADATA);
        Safetensors.write(path.resolve(WORDS), wordTensors(agent, ""), METADATA);
        SettingsFile.of(run, history).write(path.resolve(SETTINGS));
    }

    /** Whether the run has been written whole. If not, it is read from its checkpoint. */
    public boolean isFinished() {
        return Files.exists(path.resolve(SETTINGS));
    }

    public Stored read(Arena arena) throws IOException {
        requireFolder();
        if (!isFinished()) {
            return readCheckpoint(arena);
        }
        SettingsFile stored = SettingsFile.read(path.resolve(SETTINGS));
        try (SafetensorsFile words = Safetensors.open(path.resolve(WORDS));
                SafetensorsFile policy = Safetensors.open(path.resolve(POLICY))) {
            Run run = stored.toRun(wordVectors(words, ""), Priors.in(policy));
            return new Stored(
                    run, stored.history(), Parameters.read(run.agent().network().layout(), arena, policy));
        } catch (IllegalArgumentException e) {
            throw new BadFileException(path, String.valueOf(e.getMessage()), e);
        }
    }

    /** The file is opened once, since a run in training may replace it at any time. */
    private Stored readCheckpoint(Arena arena) throws IOException {
        if (!Files.exists(checkpoint())) {
            throw new BadFileException(path, "has neither " + SETTINGS + " nor " + CHECKPOINT + ", so it is not a run");
        }
        try (SafetensorsFile file = Safetensors.open(checkpoint())) {
            Checkpoint latest = Checkpoint.in(file);
            Layout layout = latest.run().agent().network().layout();
            return new Stored(latest.run(), latest.history(), Parameters.read(layout, arena, file));
        }
    }

    static Map<String, HostTensor> wordTensors(Agent agent, String prefix) {
        Map<String, HostTensor> tensors = new LinkedHashMap<>();
        WordVectors words = agent.words();
        words.names().forEach(name -> tensors.put(prefix + name, HostTensor.of(words.vector(name), words.size())));
        return tensors;
    }

    static WordVectors wordVectors(SafetensorsFile file, String prefix) throws IOException {
        Map<String, float[]> vectors = new LinkedHashMap<>();
        for (String name : file.names()) {
            if (name.startsWith(prefix)) {
                vectors.put(name.substring(prefix.length()), file.floats(name));
            }
        }
        return WordVectors.of(vectors);
    }
}
