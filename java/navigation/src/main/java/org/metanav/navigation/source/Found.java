package org.metanav.navigation.source;

import java.util.List;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.Scene;

/**
 * What a reader has found.
 *
 * @param kind the format, as a phrase: "iTHOR geometry"
 * @param episodes that came with the scenes
 * @param leftOut a line for each thing that was passed over, with the reason
 */
public record Found(String kind, List<Scene> scenes, List<FixedEpisode> episodes, List<String> leftOut) {
    public Found {
        scenes = List.copyOf(scenes);
        episodes = List.copyOf(episodes);
        leftOut = List.copyOf(leftOut);
    }
}
