package org.metanav.navigation.source;

import static org.metanav.navigation.io.JsonFile.required;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;
import org.metanav.navigation.room.FixedEpisode;

/** Reads {@code SCENE_episodes.json.gz}. */
final class HabitatEpisodes {
    static final int MAX_EPISODES = 200_000;

    /** An episode in our axes, and the channel of its goal less 1. */
    record Episode(FixedEpisode start, int objectId) {}

    private double @Nullable [] position;
    private double @Nullable [] rotation;
    private @Nullable String category;
    private @Nullable Integer objectId;
    private @Nullable Integer floor;

    private HabitatEpisodes() {}

    static List<Episode> read(Path file, String scene) throws IOException {
        List<Episode> episodes = new ArrayList<>();
        boolean[] listed = {false};
        JsonFile.read(
                file,
                json -> json.fields(field -> {
                    if (field.equals("episodes")) {
                        listed[0] = true;
                        json.elements(MAX_EPISODES, index -> episodes.add(new HabitatEpisodes().episode(json, scene)));
                    }
                }));
        if (!listed[0]) {
            throw new BadFileException(file, "has no list of 'episodes'");
        }
        return episodes;
    }

    private Episode episode(JsonFile json, String scene) throws IOException {
        json.fields(field -> {
            switch (field) {
                case "start_position" -> position = json.numbers(3);
                case "start_rotation" -> rotation = json.numbers(4);
                case "object_category" -> category = json.text();
                case "object_id" -> objectId = json.integer();
                case "floor_id" -> floor = json.integer();
                default -> {}
            }
        });
        double[] at = required(position, "start_position");
        FixedEpisode start = new FixedEpisode(
                scene + "/" + required(floor, "floor_id"),
                TypeNames.of(required(category, "object_category")),
                at[0],
                0 - at[2],
                degrees(required(rotation, "start_rotation")),
                0);
        return new Episode(start, required(objectId, "object_id"));
    }

    /** A Habitat agent faces -z, turned by the quaternion (w, x, y, z) about y, anticlockwise. */
    private static double degrees(double[] q) {
        double aboutY = q[0] * q[0] + q[2] * q[2];
        if (!(q[1] * q[1] + q[3] * q[3] < aboutY / 100)) {
            throw new IllegalArgumentException(
                    "the start_rotation " + Arrays.toString(q) + " is no turn about y; its order must be w, x, y, z");
        }
        return (720 - 2 * Math.toDegrees(StrictMath.atan2(q[2], q[0]))) % 360;
    }
}
