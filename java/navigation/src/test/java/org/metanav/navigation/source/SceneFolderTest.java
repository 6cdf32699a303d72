package org.metanav.navigation.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.metanav.navigation.source.Messy.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.navigation.room.Scene;

class SceneFolderTest {
    @TempDir
    Path folder;

    @Test
    void saysWhatItExpected() throws IOException {
        assertRefused(folder.resolve("absent"), "no such directory");
        assertRefused(
                folder,
                "FloorPlanN-layout.npy",
                "FloorPlanN/graph.json",
                "SCAN_connectivity.json",
                "SCENE_FLOOR_map.npy");
        SampleScenes.SMALL.maps(folder.resolve("gibson"));
        Files.createFile(folder.resolve("a_connectivity.json"));
        assertRefused(folder, "Matterport3D graphs (a_connectivity.json) and top-down ObjectNav maps");
    }

    @Test
    void followsLinksButNoLoopsAndPassesHiddenFiles() throws IOException {
        Path data = SampleScenes.SMALL.maps(folder.resolve("store"));
        Path root = Files.createDirectory(folder.resolve("root"));
        Files.createSymbolicLink(root.resolve("data"), data);
        Files.createSymbolicLink(root.resolve("up"), folder);
        Files.createSymbolicLink(root.resolve("broken_connectivity.json"), folder.resolve("absent"));
        Files.createFile(data.resolve("._House0_0_map.npy"));
        Found found = SceneFolder.read(root);
        assertThat(found.scenes()).extracting(Scene::name).containsExactly("House0/0", "House1/0", "House2/0");
        assertThat(found.episodes()).hasSize(3 * SampleScenes.SMALL.size());
        assertThat(found.leftOut()).isEmpty();
    }
}
