package org.metanav.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.train.Evaluator.Protocol;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the commands that adapt and score a trained run. */
final class RunOptions {
    @Parameters(paramLabel = "RUN", description = "A folder that train or adapt wrote.")
    Path folder;

    @Option(
            names = "--scenes",
            paramLabel = "PATH",
            description = "A scene pack, or a folder of scenes (default: the run's scenes).")
    @Nullable
    Path sceneFolder;

    @Option(
            names = "--adapt-episodes",
            paramLabel = "N",
            description = "Episodes that adaptation may use before the scored ones (default: ${DEFAULT-VALUE}).")
    int adaptEpisodes = Protocol.STANDARD.adaptEpisodes();

    @Option(
            names = "--episodes",
            paramLabel = "N",
            description = "Episodes scored in a task (default: ${DEFAULT-VALUE}).")
    int episodes = Protocol.STANDARD.episodes();

    @Option(
            names = "--horizon",
            paramLabel = "N",
            description = "The most steps of an episode (default: the run's, usually 100).")
    @Nullable
    Integer horizon;

    Protocol protocol(Run run, boolean adaptivity) {
        return new Protocol(
                adaptEpisodes,
                episodes,
                Objects.requireNonNullElse(horizon, run.rules().horizon()),
                adaptivity);
    }

    RunFolder.Stored read(Arena arena, Common common) throws IOException {
        RunFolder run = new RunFolder(folder);
        RunFolder.Stored stored = run.read(arena);
        if (!run.isFinished()) {
            common.note("The run is not finished: this is its checkpoint after iteration "
                    + stored.history().iterations());
        }
        return stored;
    }

    Scenes scenes(Run run) throws IOException {
        return sceneFolder == null ? run.readScenes() : Scenes.read(sceneFolder);
    }
}
