package org.metanav.perception;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.extraction.PerceptionModels;
import org.metanav.navigation.policy.NetworkSize;

/**
 * Turns images into features and class maps, on the CPU. A call computes on its caller's thread, and any number of
 * threads may call at once. A model or image that can't be used gives a {@link BadFileException}.
 */
public final class Perception implements AutoCloseable {
    private final List<OnnxModel> opened = new ArrayList<>();
    private final FeatureNetwork network;
    private final @Nullable Segmentation segmentation;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();

    private Perception(PerceptionModels models) throws IOException {
        try {
            network = new FeatureNetwork(load(models.features()), models.resize());
            PerceptionModels.Segmenter segmenter = models.segmenter();
            segmentation = segmenter == null
                    ? null
                    : new Segmentation(load(segmenter.model()), new ClassNames(segmenter.classes()), segmenter);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Loads the models. A segmenter's outputs are checked when it runs. */
    public static Perception open(PerceptionModels models) throws IOException {
        return new Perception(models);
    }

    private OnnxModel load(Path file) throws IOException {
        OnnxModel model = OnnxModel.open(file);
        opened.add(model);
        return model;
    }

    public int featureCount() {
        return network.count();
    }

    /** The names of classes 1, 2 and so on. */
    public List<String> classes() {
        return segmentation == null ? List.of() : segmentation.classes();
    }

    /** Perceives a PNG or JPEG file. */
    public Percept perceive(Path image) throws IOException {
        return perceive(ImageFile.read(image));
    }

    /** Perceives a camera's pixels: row by row from the top left, each as the three bytes red, green and blue. */
    public Percept perceive(byte[] rgb, int width, int height) throws IOException {
        return perceive(new RgbImage(width, height, rgb));
    }

    private Percept perceive(RgbImage image) throws IOException {
        inUse.readLock().lock();
        try {
            if (opened.isEmpty()) {
                throw new IllegalStateException("the perception is closed");
            }
            byte[] classMap = segmentation == null ? new byte[NetworkSize.MAP_CELLS] : segmentation.classMap(image);
            return new Percept(network.of(image), classMap);
        } finally {
            inUse.readLock().unlock();
        }
    }

    /** Changes with the models and with any setting that shapes the results. */
    String fingerprint() throws IOException {
        return InputFiles.fingerprint(
                network.settings() + (segmentation == null ? "" : ", " + segmentation.settings()),
                opened.stream().flatMap(model -> model.files().stream()).toList());
    }

    /** Waits for calls that are under way, and frees the models. A second close does nothing. */
    @Override
    public void close() throws IOException {
        inUse.writeLock().lock();
        try {
            while (!opened.isEmpty()) {
                opened.remove(0).close();
            }
        } finally {
            inUse.writeLock().unlock();
        }
    }
}
