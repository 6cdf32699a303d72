package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/** The files and folders under a folder, by name, since every lab arranges a data set in its own way. */
final class Inventory {
    /** As in data/v1/scans/SCAN/frames.safetensors. */
    static final int MAX_DEPTH = 5;

    private static final int MAX_ENTRIES = 200_000;
    private static final Pattern IMAGE_OR_HIDDEN = Pattern.compile("(?is)\\..*|__MACOSX|.*\\.(jpe?g|png)");

    private record Folder(Path path, int depth) {}

    private final Path root;
    private final SortedMap<String, List<Path>> byName = new TreeMap<>();
    private final Map<Path, List<Path>> extractedUnder = new HashMap<>();
    private int count;

    /** Follows links, but not upwards, and enters a folder once under each name. Images, hidden files and folders that cannot be read are not listed. */
    Inventory(Path root) throws IOException {
        this.root = root;
        add(nameOf(root.toAbsolutePath().normalize()), root);
        Set<Path> entered = new HashSet<>();
        Queue<Folder> folders = new ArrayDeque<>(List.of(new Folder(root, 1)));
        while (!folders.isEmpty()) {
            Folder folder = folders.remove();
            for (Path entry : entries(folder.path)) {
                boolean isFolder = Files.isDirectory(entry);
                if (isFolder
                        ? !root.toRealPath().startsWith(entry.toRealPath())
                                && entered.add(entry.toRealPath().resolve(nameOf(entry)))
                        : Files.isRegularFile(entry)) {
                    add(nameOf(entry), entry);
                    if (isFolder && folder.depth < MAX_DEPTH && Files.isReadable(entry)) {
                        folders.add(new Folder(entry, folder.depth + 1));
                    }
                }
            }
        }
    }

    private List<Path> entries(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(
                folder, entry -> !IMAGE_OR_HIDDEN.matcher(nameOf(entry)).matches())) {
            for (Path entry : stream) {
                if (++count > MAX_ENTRIES) {
                    throw new BadFileException(
                            root,
                            "holds more than " + MAX_ENTRIES + " files besides images; name the data set's own folder");
                }
                entries.add(entry);
            }
        }
        Collections.sort(entries);
        return entries;
    }

    private void add(String name, Path path) {
        byName.computeIfAbsent(name, key -> new ArrayList<>()).add(path);
        if (name.equals(ExtractedFrames.FILE_NAME)) {
            for (Path folder = path.getParent(); folder != null; folder = folder.getParent()) {
                extractedUnder.computeIfAbsent(folder, key -> new ArrayList<>()).add(path);
            }
        }
    }

    static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }

    Path root() {
        return root;
    }

    /** In alphabetical order. */
    List<String> names(Pattern pattern) {
        return byName.keySet().stream().filter(pattern.asMatchPredicate()).toList();
    }

    List<Path> all(String name) {
        return byName.getOrDefault(name, List.of());
    }

    /** The file of this name, of which there may be equal copies. */
    Optional<Path> find(String name) throws IOException {
        List<Path> paths = all(name);
        for (Path other : paths) {
            if (Files.isDirectory(other) || Files.mismatch(paths.get(0), other) >= 0) {
                throw Files.isDirectory(other)
                        ? new BadFileException(other, "is a directory, not a file")
                        : twice(paths.get(0), other);
            }
        }
        return paths.stream().findFirst();
    }

    /** The same for a name that {@link #names} gave. */
    Path get(String name) throws IOException {
        return find(name).orElseThrow();
    }

    /** What {@code metanav extract} stored for a scene: in a folder of its name, or in a folder within that. */
    Optional<Path> extractedFor(String scene) throws IOException {
        List<Path> files = all(scene).stream()
                .flatMap(folder -> extractedUnder.getOrDefault(folder, List.of()).stream())
                .distinct()
                .toList();
        if (files.size() > 1) {
            throw twice(files.get(0), files.get(1));
        }
        return files.stream().findFirst();
    }

    BadFileException twice(Path one, Path other) {
        return new BadFileException(
                root,
                "holds both " + root.relativize(one) + " and " + root.relativize(other)
                        + "; remove one, or name a folder that holds one");
    }
}
