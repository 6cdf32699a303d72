package org.metanav.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.source.Found;
import org.metanav.navigation.source.SampleScenes;
import org.metanav.navigation.source.SceneFolder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Reads a folder with one scene, scan or floor, and all of its frames, from the page cache. At scale 1 an offline room
 * has 120 places, a scan 120 viewpoints, and a map 480 by 480 pixels. Scale 10 needs 2 GB of temporary files.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 3, time = 2)
@Fork(1)
public class SceneLoadingBenchmark {
    @Param({"offline", "matterport", "maps"})
    public String format;

    @Param({"1", "10"})
    public int scale;

    private Path folder;

    @Setup
    public void write() throws IOException {
        folder = Files.createTempDirectory("metanav-scenes");
        long expected = switch (format) {
            case "offline" -> {
                new SampleScenes(1, 120 * scale, 512).offline(folder);
                yield 120L * scale * 16 * (512 + 100);
            }
            case "matterport" -> {
                new SampleScenes(1, 30 * scale, 2048).matterport(folder);
                yield 120L * scale * 12 * (2048 + 100);
            }
            case "maps" -> {
                new SampleScenes(1, 576 * scale, 2).maps(folder);
                yield 576L * scale;
            }
            default ->
                throw new IllegalArgumentException("the formats are offline, matterport and maps, not " + format);
        };
        if (load() != expected) {
            throw new IllegalStateException("not all that was written has been read");
        }
    }

    /** Returns the number of features, class map cells and episodes. */
    @Benchmark
    public long load() throws IOException {
        Found found = SceneFolder.read(folder);
        long values = found.episodes().size();
        for (Scene scene : found.scenes()) {
            if (scene instanceof RecordedScene recorded) {
                values += recorded.frames().readFeatures().length;
                values += recorded.frames().readClassMaps().length;
            }
        }
        return values;
    }

    @TearDown
    public void delete() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
