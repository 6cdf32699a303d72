package org.metanav.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.metanav.cli.report.FloorPlan;
import org.metanav.learn.io.AtomicFile;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.world.Arrival;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scenes",
        sortOptions = false,
        description = "List the rooms and targets that were read and what was left out, or draw a room.")
final class ScenesCommand implements Callable<Integer> {
    @Mixin
    SceneOptions source;

    @Mixin
    EpisodeOption episodes;

    @Option(
            names = "--targets",
            paramLabel = "A",
            split = ",",
            description = "Objects to find (default: as for train).")
    List<String> targets = List.of();

    @Option(names = "--arrival", paramLabel = "in-view|nearest", description = "As for train.")
    Arrival arrival = Arrival.IN_VIEW;

    @Option(names = "--draw", paramLabel = "ROOM", description = "Draw this room as SVG, in place of the list.")
    @Nullable
    String drawn;

    @Option(names = "--out", paramLabel = "FILE", description = "Where to write the drawing (default: room.svg).")
    @Nullable
    Path out;

    @Option(names = "--force", description = "Replace that file if it is there.")
    boolean force;

    @Mixin
    Common common;

    @Override
    public Integer call() throws IOException {
        if (drawn == null && (out != null || force)) {
            throw new IllegalArgumentException("--out and --force would do nothing without --draw ROOM");
        }
        Scenes scenes = episodes.addToHeldOut(source.read());
        if (drawn == null) {
            SceneListing listing = new SceneListing(
                    scenes, targets.stream().map(scenes::objectType).distinct().toList(), arrival);
            common.result(listing.json(), listing.text());
        } else {
            draw(scenes.room(drawn), Objects.requireNonNullElse(out, Path.of("room.svg")));
        }
        return 0;
    }

    private void draw(Scene room, Path file) throws IOException {
        if (Files.exists(file) && !force) {
            throw new BadFileException(file, "is there already; name another with --out, or give --force");
        }
        byte[] svg = FloorPlan.of(room).svg().getBytes(StandardCharsets.UTF_8);
        AtomicFile.write(file, stream -> stream.write(svg));
        common.result(
                JsonNodeFactory.instance.objectNode().put("drawing", file.toString()),
                "Drew " + room.name() + " in " + file);
    }
}
