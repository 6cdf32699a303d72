package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.metanav.navigation.world.Split;

/** A user's own split: a table with the columns {@code scene} and {@code split}. */
public final class SplitFile {
    private SplitFile() {}

    /** The part of each scene or building that the file names, in the file's order. */
    public static Map<String, Split> read(Path file) throws IOException {
        Map<String, Split> parts = new LinkedHashMap<>();
        Table.read(file, List.of("scene", "split"), List.of(), row -> {
            String scene = row.text("scene");
            Split part = part(row.text("split"));
            Split earlier = parts.put(scene, part);
            if (earlier != null && earlier != part) {
                throw new IllegalArgumentException(quote(scene) + " is in another part on an earlier line");
            }
        });
        return Collections.unmodifiableMap(parts);
    }

    private static Split part(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "train", "training" -> Split.TRAIN;
            case "val", "valid", "validation" -> Split.VALIDATION;
            case "test", "testing" -> Split.TEST;
            default ->
                throw new IllegalArgumentException("its split is " + quote(name) + ", but must be train, val or test");
        };
    }
}
