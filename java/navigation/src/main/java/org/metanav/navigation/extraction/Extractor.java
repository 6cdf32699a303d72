package org.metanav.navigation.extraction;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;

/** Writes a file of features and class maps for each folder of images. */
public interface Extractor {
    /**
     * What to extract. A file that the same models made from the same images is kept.
     *
     * @param images a folder of images, or a folder of such folders
     * @param out where the files go, at their folders' relative paths. It may be {@code images}
     * @param force whether a file that was made from anything else is replaced; if not, it is refused
     * @param threads how many images are in work at once. It never changes a result
     */
    record Job(Path images, Path out, boolean force, int threads) {
        private static final int MAX_THREADS = 1024;

        public Job {
            Objects.requireNonNull(images, "images");
            Objects.requireNonNull(out, "out");
            if (threads < 1 || threads > MAX_THREADS) {
                throw new IllegalArgumentException("threads must be from 1 to " + MAX_THREADS + ", not " + threads);
            }
        }

        /** Writes beside the images, on all processors, and replaces nothing. */
        public static Job of(Path images) {
            return new Job(images, images, false, Runtime.getRuntime().availableProcessors());
        }
    }

    /** One folder's file, which was either written or kept. */
    record Output(Path file, int frames, boolean kept) {}

    /** The files, the length of a frame's features, and the names of classes 1, 2 and so on. */
    record Result(List<Output> outputs, int features, List<String> classes) {}

    /** Hears of each frame, on the caller's thread. An exception ends the extraction, and finished files stay. */
    @FunctionalInterface
    interface Listener {
        void progress(long framesDone, long framesInAll) throws IOException;
    }

    /** The extractor of the module metanav-perception, if that is on the class path. */
    static Optional<Extractor> find() {
        return ServiceLoader.load(Extractor.class).findFirst();
    }

    /** Checks the models and every existing file first, and then writes each folder's file atomically. */
    Result extract(PerceptionModels models, Job job, Listener listener) throws IOException;
}
