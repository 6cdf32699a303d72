package org.metanav.perception;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.extraction.Extractor.Job;
import org.metanav.navigation.extraction.Extractor.Listener;
import org.metanav.navigation.extraction.Extractor.Output;
import org.metanav.navigation.extraction.Extractor.Result;
import org.metanav.navigation.source.ExtractedFrames;

/** One run over folders of images. It holds one folder's results, and an image for each thread. */
final class Extraction {
    private static final long MAX_VALUES = Integer.MAX_VALUE - 8;

    private final Perception perception;
    private final Job job;
    private final Listener listener;
    private final String models;
    private long framesDone;
    private long framesInAll;

    Extraction(Perception perception, Job job, Listener listener) throws IOException {
        this.perception = perception;
        this.job = job;
        this.listener = listener;
        models = "models " + perception.fingerprint();
    }

    Result run() throws IOException {
        Map<Path, Output> plan = plan();
        ExecutorService pool = Executors.newFixedThreadPool(job.threads());
        try {
            for (Map.Entry<Path, Output> folder : plan.entrySet()) {
                if (!folder.getValue().kept()) {
                    extract(ImageFolder.list(folder.getKey()), folder.getValue().file(), pool);
                }
            }
        } finally {
            pool.shutdownNow();
        }
        return new Result(List.copyOf(plan.values()), perception.featureCount(), perception.classes());
    }

    /** Looks at every folder before any work is done, so that no refusal waits for hours. */
    private Map<Path, Output> plan() throws IOException {
        Map<Path, Output> plan = new LinkedHashMap<>();
        for (Path path : ImageFolder.candidates(job.images())) {
            ImageFolder folder = ImageFolder.list(path);
            int frames = folder.images().size();
            if ((long) frames * perception.featureCount() > MAX_VALUES) {
                throw new BadFileException(path, "its features would pass 8 GB; divide it by scene");
            }
            if (frames > 0) {
                Path file = job.out().resolve(job.images().relativize(path)).resolve(ExtractedFrames.FILE_NAME);
                boolean kept = isCurrent(file, folder);
                plan.put(path, new Output(file, frames, kept));
                framesInAll += kept ? 0 : frames;
            }
        }
        if (plan.isEmpty()) {
            throw new BadFileException(job.images(), "has no .png, .jpg or .jpeg files, nor have the folders in it");
        }
        return plan;
    }

    /** Whether the file is what would be written. Any other file in its place is refused, unless it may be replaced. */
    private boolean isCurrent(Path file, ImageFolder folder) throws IOException {
        if (!Files.exists(file)) {
            return false;
        }
        String problem;
        try (ExtractedFrames frames = ExtractedFrames.open(file)) {
            if (!frames.origin().startsWith(models)) {
                problem = file + ": was made with other models or settings";
            } else if (!frames.origin().equals(origin(folder))) {
                problem = file + ": was made from other images";
            } else {
                return true;
            }
        } catch (BadFileException e) {
            problem = e.getMessage();
        }
        if (!job.force()) {
            throw new IOException(problem + "; --force replaces it, and --out writes elsewhere");
        }
        return false;
    }

    private String origin(ImageFolder folder) throws IOException {
        return models + ", images " + folder.fingerprint();
    }

    private void extract(ImageFolder folder, Path file, ExecutorService pool) throws IOException {
        Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        if (!Files.isWritable(directory)) {
            throw new BadFileException(directory, "no permission to write here; --out writes elsewhere");
        }
        String origin = origin(folder);
        List<Path> images = folder.files();
        int width = perception.featureCount();
        float[] features = new float[images.size() * width];
        byte[] classMaps = new byte[images.size() * MAP_CELLS];
        Queue<Future<Percept>> pending = new ArrayDeque<>();
        for (int row = 0; row < images.size(); row++) {
            while (pending.size() < 4 * job.threads() && row + pending.size() < images.size()) {
                Path image = images.get(row + pending.size());
                pending.add(pool.submit(() -> perception.perceive(image)));
            }
            Percept percept = await(pending.remove());
            System.arraycopy(percept.features(), 0, features, row * width, width);
            System.arraycopy(percept.classMap(), 0, classMaps, row * MAP_CELLS, MAP_CELLS);
            listener.progress(++framesDone, framesInAll);
        }
        // Another extraction may have written it meanwhile.
        if (job.force() || !isCurrent(file, folder)) {
            ExtractedFrames.write(file, folder.names(), perception.classes(), features, classMaps, origin);
        }
    }

    private static Percept await(Future<Percept> percept) throws IOException {
        try {
            return percept.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the extraction was interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException(e.getCause());
        }
    }
}
