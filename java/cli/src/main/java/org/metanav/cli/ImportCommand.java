package org.metanav.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.run.Scenes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "import",
        sortOptions = false,
        description = "Turn scenes of any format, with their split and episodes, into one scene pack.")
@SuppressWarnings("NullAway.Init") // picocli sets the required options.
final class ImportCommand implements Callable<Integer> {
    @Mixin
    SceneOptions source;

    @Mixin
    EpisodeOption episodes;

    @Option(names = "--out", paramLabel = "PACK", required = true, description = "The file to write.")
    Path out;

    @Option(names = "--force", description = "Replace that file if it is there.")
    boolean force;

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        if (Files.exists(out) && !force) {
            throw new BadFileException(out, "is there already; name another file, or give --force");
        }
        Scenes scenes = episodes.addToHeldOut(source.read());
        SceneOptions.noteLeftOut(common, scenes);
        scenes.writePack(out);
        int fixed = scenes.found().episodes().size();
        common.result(
                JsonNodeFactory.instance
                        .objectNode()
                        .put("pack", out.toString())
                        .put("rooms", scenes.rooms().size())
                        .put("episodes", fixed)
                        .put("bytes", Files.size(out)),
                "Saved " + scenes.rooms().size() + " rooms and " + fixed + " fixed episodes to " + out);
        return 0;
    }
}
