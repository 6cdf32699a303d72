package org.metanav.perception;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.metanav.learn.io.BadFileException;

/** The PNG and JPEG files of one folder, by their names without extensions, sorted. Hidden files are passed over. */
record ImageFolder(NavigableMap<String, Path> images) {
    private static final int MAX_IMAGES = 250_000;
    private static final Pattern IMAGE = Pattern.compile("(?is)(.+)\\.(png|jpe?g)");

    /** A folder, and then those directly in it. */
    static List<Path> candidates(Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            throw new BadFileException(root, Files.exists(root) ? "is not a folder" : "no such folder");
        }
        try (Stream<Path> entries = visible(root)) {
            return Stream.concat(
                            Stream.of(root), entries.filter(Files::isDirectory).sorted())
                    .toList();
        }
    }

    static ImageFolder list(Path folder) throws IOException {
        NavigableMap<String, Path> images = new TreeMap<>();
        try (Stream<Path> entries = visible(folder)) {
            for (var files = entries.iterator(); files.hasNext(); ) {
                Path file = files.next();
                Matcher name = IMAGE.matcher(String.valueOf(file.getFileName()));
                if (!name.matches() || Files.isDirectory(file)) {
                    continue;
                }
                ImageFile.requireReadable(file);
                Path twin = images.put(name.group(1), file);
                if (twin != null) {
                    throw new BadFileException(file, "would give its frame the same name as " + twin.getFileName());
                }
                if (images.size() > MAX_IMAGES) {
                    throw new BadFileException(folder, "has more than " + MAX_IMAGES + " images; divide it by scene");
                }
            }
        }
        return new ImageFolder(images);
    }

    @SuppressWarnings("StreamResourceLeak") // The callers close it.
    private static Stream<Path> visible(Path folder) throws IOException {
        return Files.list(folder)
                .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."));
    }

    List<String> names() {
        return List.copyOf(images.keySet());
    }

    List<Path> files() {
        return List.copyOf(images.values());
    }

    /** Changes with any image's name or content. */
    String fingerprint() throws IOException {
        return InputFiles.fingerprint(String.join("/", images.keySet()), files());
    }
}
