package org.metanav.navigation.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;

class ExtractedFramesTest {
    @TempDir
    Path folder;

    /** Version 1, spelled out, with one entry of its metadata replaced. */
    private Path versionOne(String key, String value, float feature) throws IOException {
        Map<String, String> metadata = new HashMap<>(Map.of(
                "format",
                "metanav-frames",
                "format_version",
                "1",
                "frames",
                "[\"a\",\"b\"]",
                "classes",
                "[\"bed\",\"tv\"]"));
        metadata.put(key, value);
        byte[] maps = new byte[200];
        maps[199] = 2;
        Path file = folder.resolve("stored");
        Safetensors.write(
                file,
                Map.of(
                        "features",
                        HostTensor.of(new float[] {1, 2, 3, feature}, 2, 2),
                        "class_maps",
                        HostTensor.of(maps, 2, 100)),
                metadata);
        return file;
    }

    @Test
    void readsAndWritesVersionOne() throws IOException {
        try (ExtractedFrames frames = ExtractedFrames.open(versionOne("origin", "a test", 4))) {
            assertThat(List.of(frames.rowOf("b"), frames.rowOf("c"), frames.featureCount()))
                    .containsExactly(1, -1, 2);
            assertThat(frames.features(1)).containsExactly(3, 4);
            assertThat(frames.classMap(1)).hasSize(100).endsWith(0, 2);
            byte[] maps = new byte[200];
            maps[199] = 2;
            Path copy = folder.resolve("copy");
            ExtractedFrames.write(
                    copy, frames.names(), frames.classes(), new float[] {1, 2, 3, 4}, maps, frames.origin());
            assertThat(copy).hasSameBinaryContentAs(frames.path());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "format | pt | 4 | not written by metanav extract",
                "format_version | 2 | 4 | format version '2'",
                "frames | [\"a\"] | 4 | names 1 frames",
                "frames | [\"a\",\"a\"] | 4 | twice",
                "frames | [null] | 4 | JSON list",
                "classes | bed | 4 | JSON list",
                "classes | [\"bed\"] | 4 | hold class 2",
                "origin | x | NaN | features of 'b' hold NaN"
            })
    void refusesAnInconsistentFile(String key, String value, float feature, String cause) {
        assertThatThrownBy(() -> {
                    try (ExtractedFrames frames = ExtractedFrames.open(versionOne(key, value, feature))) {
                        frames.classMap(0);
                        frames.features(1);
                    }
                })
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(cause);
    }
}
