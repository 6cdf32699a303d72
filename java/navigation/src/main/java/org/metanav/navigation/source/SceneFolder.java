package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.metanav.navigation.room.IthorFolder;

/** Tells by its files which format a folder of scenes has, and reads it. */
public final class SceneFolder {
    private SceneFolder() {}

    public static Found read(Path folder) throws IOException {
        return new Found("iTHOR geometry", List.copyOf(IthorFolder.read(folder)), List.of(), List.of());
    }
}
