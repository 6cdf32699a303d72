package org.metanav.navigation.source;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.Scene;

/** Collects what a reader finds, and what it passes over. */
final class Findings {
    private static final int EXAMPLES = 3;

    final List<Scene> scenes = new ArrayList<>();
    final List<FixedEpisode> episodes = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private final Map<String, Path> featureFiles = new LinkedHashMap<>();

    /** Refuses features of two networks, as an extraction leaves them that was stopped halfway. */
    void featuresFrom(Path file, String models) throws BadFileException {
        featureFiles.putIfAbsent(models, file);
        if (featureFiles.size() > 1) {
            throw new BadFileException(
                    file,
                    "it and " + featureFiles.values().iterator().next()
                            + " were made with different models or settings; extract all scenes with the same");
        }
    }

    void leaveOut(String where, String what) {
        leftOut.add(where + ": " + what);
    }

    /** A line such as "SCAN: 2 viewpoints without features", unless the count is 0. */
    void leaveOut(String where, long count, String noun, String reason) {
        if (count > 0) {
            leaveOut(where, count + " " + noun + (count == 1 ? " " : "s ") + reason);
        }
    }

    /** The same, with the first few by name. */
    void leaveOut(String where, Collection<String> names, String noun, String reason) {
        String examples =
                names.stream().limit(EXAMPLES).map(BadFileException::quote).collect(Collectors.joining(", "));
        leaveOut(where, names.size(), noun, reason + " (" + examples + (names.size() > EXAMPLES ? " and more)" : ")"));
    }

    Found finish(Path folder, String kind) throws BadFileException {
        if (scenes.isEmpty()) {
            String reasons = leftOut.stream().limit(2L * EXAMPLES).collect(Collectors.joining("; "));
            throw new BadFileException(folder, "holds " + kind + ", but no scene is left: " + reasons);
        }
        return new Found(kind, scenes, episodes, leftOut);
    }
}
