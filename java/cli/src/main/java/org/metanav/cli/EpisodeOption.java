package org.metanav.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.source.EpisodeFile;
import org.metanav.navigation.world.Split;
import picocli.CommandLine.Option;

/** A user's own episodes to score. */
final class EpisodeOption {
    @Option(
            names = "--test-episodes",
            paramLabel = "FILE",
            description = "A table of the episodes to score: scene, target, x, z and heading.")
    @Nullable
    Path file;

    Scenes addTo(Scenes scenes) throws IOException {
        if (file == null) {
            return scenes;
        }
        try {
            return scenes.withEpisodes(EpisodeFile.read(file));
        } catch (IllegalArgumentException e) {
            throw new BadFileException(file, String.valueOf(e.getMessage()), e);
        }
    }

    /** The same, for scenes whose own split will decide which episodes are scored. */
    Scenes addToHeldOut(Scenes scenes) throws IOException {
        Scenes all = addTo(scenes);
        for (FixedEpisode episode : all.found().episodes()) {
            Split part = all.partOf(all.room(episode.scene()));
            if (file != null && part != Split.TEST && part != Split.VALIDATION) {
                throw new BadFileException(
                        file,
                        "has an episode in " + episode.scene() + ", which the split calls '" + part.label()
                                + "'; hold it out with --split-file");
            }
        }
        return all;
    }
}
