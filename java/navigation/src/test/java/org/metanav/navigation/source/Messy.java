package org.metanav.navigation.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Scene;

/** Changes files as people and failed copies do, and compares what is read from them. */
final class Messy {
    private Messy() {}

    static void edit(Path file, UnaryOperator<String> change) throws IOException {
        boolean gzipped = file.toString().endsWith(".gz");
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String((gzipped ? new GZIPInputStream(in) : in).readAllBytes(), UTF_8);
        }
        String changed = change.apply(text);
        assertThat(changed).as("the edit changes " + file).isNotEqualTo(text);
        try (OutputStream out =
                gzipped ? new GZIPOutputStream(Files.newOutputStream(file)) : Files.newOutputStream(file)) {
            out.write(changed.getBytes(UTF_8));
        }
    }

    /** Gives every JSON file a byte-order mark, CRLF and blank rows. */
    static void resaveJson(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().contains(".json")).toList()) {
                edit(file, text -> "\uFEFF\r\n" + text.replace(",", ",\r\n\r\n") + "\r\n");
            }
        }
    }

    /** Cuts a file, or lengthens it with a hole. */
    static void resize(Path file, long bytes) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(bytes);
        }
    }

    static void assertRefused(Path folder, String... parts) {
        assertThatThrownBy(() -> content(SceneFolder.read(folder)))
                .isInstanceOf(BadFileException.class)
                .hasMessageContainingAll(parts);
    }

    /** Cuts the file at several places, each of which opening the folder must notice, and restores it. */
    static void assertTruncationsRefused(Path folder, Path file) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        for (int length : new int[] {1, 9, whole.length / 7 + 1, whole.length / 2 + 7, whole.length - 3}) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> SceneFolder.read(folder))
                    .as(file + " cut at " + length)
                    .isInstanceOf(BadFileException.class)
                    .hasMessageContaining(file.toString());
        }
        Files.write(file, whole);
    }

    /** Everything that was found, frames included, in a form that equals can compare. */
    static List<Object> content(Found found) throws IOException {
        List<Object> content = new ArrayList<>(List.of(found.kind(), found.episodes(), found.leftOut()));
        for (Scene scene : found.scenes()) {
            content.add(
                    scene instanceof RecordedScene recorded
                            ? List.of(
                                    scene.name(),
                                    recorded.objects(),
                                    recorded.frames().classes(),
                                    Arrays.toString(recorded.graph().places()),
                                    Arrays.toString(recorded.graph().ahead()),
                                    Arrays.toString(recorded.frames().readFeatures()),
                                    Arrays.toString(recorded.frames().readClassMaps()))
                            : scene);
        }
        return content;
    }

    /** A frame's class map as 10 rows, with the first letter of each class. */
    static List<String> picture(RecordedScene scene, int frame) throws IOException {
        byte[] maps = scene.frames().readClassMaps();
        return IntStream.range(0, 10)
                .mapToObj(row -> IntStream.range(0, 10)
                        .map(column -> maps[100 * frame + 10 * row + column])
                        .mapToObj(code -> code == 0
                                ? "."
                                : scene.frames().classes().get(code - 1).substring(0, 1))
                        .collect(Collectors.joining()))
                .toList();
    }
}
