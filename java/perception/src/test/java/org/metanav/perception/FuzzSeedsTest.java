package org.metanav.perception;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class FuzzSeedsTest {
    @ParameterizedTest
    @FieldSource("org.metanav.perception.Fuzz#FORMATS")
    void theSeedIsReadButNotWhenItIsTruncatedOrOversized(String format, @TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("sample"), Fuzz.seed(format));
        assertThat(Fuzz.accepts(format, file)).isTrue();
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            for (long length : new long[] {open.length() / 2, 3L << 30}) {
                open.setLength(length);
                assertThat(Fuzz.accepts(format, file)).as("%d bytes", length).isFalse();
            }
        }
    }
}
