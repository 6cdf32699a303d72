package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.metanav.navigation.room.FixedEpisode;

/**
 * A user's own test episodes: a table with the columns {@code scene}, {@code target}, {@code x}, {@code z},
 * {@code heading} in degrees and, optionally, iTHOR's {@code horizon}.
 */
public final class EpisodeFile {
    private EpisodeFile() {}

    /** The episodes in the file's order. One without a horizon has tilt 0. */
    public static List<FixedEpisode> read(Path file) throws IOException {
        List<FixedEpisode> episodes = new ArrayList<>();
        Table.read(
                file,
                List.of("scene", "target", "x", "z", "heading"),
                List.of("horizon"),
                row -> episodes.add(new FixedEpisode(
                        row.text("scene"),
                        row.text("target"),
                        row.number("x"),
                        row.number("z"),
                        row.number("heading"),
                        row.optional("horizon").isEmpty() ? 0 : StateKey.tilt(row.number("horizon")))));
        return List.copyOf(episodes);
    }
}
