package org.metanav.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.source.SplitFile;
import picocli.CommandLine.Option;

/** Which scenes to read, and how to split them. */
final class SceneOptions {
    @Option(
            names = "--scenes",
            paramLabel = "PATH",
            description =
                    "A scene pack, or a folder of iTHOR geometry, SAVN's offline data, Matterport3D graphs or ObjectNav maps (default: generated rooms).")
    @Nullable
    Path source;

    @Option(
            names = "--split-file",
            paramLabel = "FILE",
            description = "A table of scene and split: train, val or test. Other scenes are left unused.")
    @Nullable
    Path splitFile;

    Scenes read() throws IOException {
        Scenes scenes = source == null ? Scenes.generated() : Scenes.read(source);
        try {
            return splitFile == null ? scenes : scenes.withSplit(SplitFile.read(splitFile));
        } catch (IllegalArgumentException e) {
            throw new BadFileException(Objects.requireNonNull(splitFile), String.valueOf(e.getMessage()), e);
        }
    }

    static void noteLeftOut(Common common, Scenes scenes) {
        List<String> leftOut = scenes.found().leftOut();
        if (!leftOut.isEmpty()) {
            common.note("Reading left out " + leftOut.size() + " things, which metanav scenes lists. The first: "
                    + leftOut.get(0));
        }
    }
}
