package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.IthorFolder;

/** Tells by its files which format a folder of scenes has, and reads it. */
public final class SceneFolder {
    private static final String GEOMETRY = "iTHOR geometry";

    private interface Reader {
        void read(Inventory files, Findings findings) throws IOException;
    }

    /** A format is recognised by any one of its files, so that a part that is missing can be named. */
    private record Format(String kind, Pattern sign, String expected, Reader reader) {}

    private static final List<Format> FORMATS = List.of(
            new Format("offline iTHOR frames", OfflineFolder.SCENE, "FloorPlanN/graph.json", OfflineFolder::read),
            new Format("Matterport3D graphs", MatterportFolder.SIGN, "SCAN_connectivity.json", MatterportFolder::read),
            new Format("top-down ObjectNav maps", MapFolder.SIGN, "SCENE_FLOOR_map.npy", MapFolder::read));

    private SceneFolder() {}

    /** Reads at least one scene. Recorded frames are checked for, and left on disk. */
    public static Found read(Path folder) throws IOException {
        if (!Files.isDirectory(folder) || IthorFolder.recognises(folder)) {
            return new Found(GEOMETRY, List.copyOf(IthorFolder.read(folder)), List.of(), List.of());
        }
        if (!Files.isReadable(folder)) {
            throw new BadFileException(folder, "no permission to read it");
        }
        Inventory files = new Inventory(folder);
        List<Format> formats = FORMATS.stream()
                .filter(format -> !files.names(format.sign).isEmpty())
                .toList();
        if (formats.isEmpty()) {
            throw new BadFileException(
                    folder,
                    "holds no iTHOR rooms or other scenes; expected layouts/FloorPlanN-layout.npy and objects/FloorPlanN_physics.json.gz ("
                            + GEOMETRY + "), "
                            + FORMATS.stream()
                                    .map(format -> format.expected + " (" + format.kind + ")")
                                    .collect(Collectors.joining(" or ")));
        }
        if (formats.size() > 1) {
            String found = formats.stream()
                    .map(format -> format.kind + " (" + files.names(format.sign).get(0) + ")")
                    .collect(Collectors.joining(" and "));
            throw new BadFileException(folder, "holds " + found + "; name the folder of one");
        }
        Findings findings = new Findings();
        formats.get(0).reader.read(files, findings);
        return findings.finish(folder, formats.get(0).kind);
    }
}
