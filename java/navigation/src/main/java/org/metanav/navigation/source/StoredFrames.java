package org.metanav.navigation.source;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.metanav.learn.io.BadFileException;

/** What an {@link ExtractedFrames} file holds, as a source of frames that keeps no file open. */
record StoredFrames(Path file, List<String> names, List<String> classes, int featureCount, String origin) {
    static StoredFrames open(Path file) throws IOException {
        try (ExtractedFrames frames = ExtractedFrames.open(file)) {
            return new StoredFrames(file, frames.names(), frames.classes(), frames.featureCount(), frames.origin());
        }
    }

    /** The part of its origin that stands for the models and their settings, and not for the images. */
    String models() {
        return origin.split(",", 2)[0];
    }

    LazyFrames.Features features(List<String> images) {
        Path path = file;
        int count = featureCount;
        String made = origin;
        return new LazyFrames.Features(count, () -> {
            float[] values = new float[images.size() * count];
            try (ExtractedFrames frames = reopen(path, images, count, made)) {
                for (int frame = 0; frame < images.size(); frame++) {
                    System.arraycopy(frames.features(frames.rowOf(images.get(frame))), 0, values, frame * count, count);
                }
            }
            return values;
        });
    }

    /** A class that differs from a type of object only in case and spaces takes the type's name. */
    LazyFrames.Maps maps(List<String> images, Collection<String> types) {
        Path path = file;
        int count = featureCount;
        String made = origin;
        List<String> renamed = classes.stream()
                .map(TypeNames::of)
                .map(name -> types.stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(name))
                .toList();
        return new LazyFrames.Maps(renamed, () -> {
            byte[] cells = new byte[images.size() * MAP_CELLS];
            try (ExtractedFrames frames = reopen(path, images, count, made)) {
                for (int frame = 0; frame < images.size(); frame++) {
                    System.arraycopy(
                            frames.classMap(frames.rowOf(images.get(frame))), 0, cells, frame * MAP_CELLS, MAP_CELLS);
                }
                if (frames.classes().size() != renamed.size()) {
                    throw changed(path);
                }
            }
            return cells;
        });
    }

    private static ExtractedFrames reopen(Path file, List<String> images, int featureCount, String origin)
            throws IOException {
        ExtractedFrames frames = ExtractedFrames.open(file);
        if (frames.featureCount() != featureCount
                || !frames.origin().equals(origin)
                || images.stream().anyMatch(image -> frames.rowOf(image) < 0)) {
            frames.close();
            throw changed(file);
        }
        return frames;
    }

    private static BadFileException changed(Path file) {
        return new BadFileException(file, "has changed since the scenes were read");
    }
}
