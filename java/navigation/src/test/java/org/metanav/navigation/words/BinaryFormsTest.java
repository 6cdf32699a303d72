package org.metanav.navigation.words;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.learn.io.BadFileException;

/** word2vec's binary form, and SAVN's HDF5. */
class BinaryFormsTest {
    private static final List<String> TARGET = List.of("AlarmClock");
    private static final Map<String, float[]> WORDS =
            new TreeMap<>(Map.of("alarm", new float[] {1, 2}, "caf\u00E9", new float[2], "clock", new float[] {3, -4}));

    @TempDir
    Path folder;

    private static byte[] binary(String header, Map<String, float[]> words, String ending) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(header.getBytes(StandardCharsets.UTF_8));
        words.forEach((word, vector) -> {
            ByteBuffer numbers =
                    ByteBuffer.allocate(vector.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            numbers.asFloatBuffer().put(vector);
            bytes.writeBytes((word + " ").getBytes(StandardCharsets.UTF_8));
            bytes.writeBytes(numbers.array());
            bytes.writeBytes(ending.getBytes(StandardCharsets.UTF_8));
        });
        return bytes.toByteArray();
    }

    private byte[] hdf5(Map<String, ?> datasets) throws IOException {
        Path file = folder.resolve("words.hdf5");
        try (WritableHdfFile hdf = HdfFile.write(file)) {
            datasets.forEach(hdf::putDataset);
        }
        return Files.readAllBytes(file);
    }

    private float[] read(byte[] content) throws IOException {
        Path file = Files.write(Files.createTempFile(folder, "words", ""), content);
        return WordVectors.read(file, TARGET).vector("AlarmClock");
    }

    private void assertRefused(byte[] content, String problem) {
        assertThatThrownBy(() -> read(content))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void everyFormGivesTheSameVector() throws IOException {
        assertThat(read(binary("3 2\n", WORDS, "\n"))).containsExactly(2, -1);
        assertThat(read(binary("3 2\n", WORDS, ""))).containsExactly(2, -1);
        assertThat(read(hdf5(Map.of("alarm", new float[] {1, 2}, "Clock", new float[] {3, -4}))))
                .containsExactly(2, -1);
        assertThat(read(hdf5(Map.of("AlarmClock", new double[][] {{2, -1}}, "ids", new int[3]))))
                .containsExactly(2, -1);
    }

    @Property(tries = 200, seed = "1")
    void binaryAndTextAreToldApartWhateverTheirNumbers(
            @ForAll long seed, @ForAll @IntRange(min = 4, max = 300) int size) throws IOException {
        Random random = new Random(seed);
        float[] vector = new float[size];
        StringBuilder text = new StringBuilder("1 " + size + "\nBed");
        for (int i = 0; i < size; i++) {
            vector[i] = (float) random.nextGaussian();
            text.append(' ').append(vector[i]);
        }
        Path file = Files.createTempFile("words", "");
        try {
            Files.write(file, binary("1 " + size + "\n", Map.of("Bed", vector), "\n"));
            assertThat(WordVectors.read(file, List.of("Bed")).vector("Bed")).isEqualTo(vector);
            Files.writeString(file, text);
            assertThat(WordVectors.read(file, List.of("Bed")).vector("Bed")).isEqualTo(vector);
        } finally {
            Files.delete(file);
        }
    }

    @Test
    void refusesABadBinaryFile() {
        assertRefused(binary("4 2\n", WORDS, "\n"), "truncated");
        assertRefused(binary("999999999999 2\n", WORDS, "\n"), "truncated");
        assertRefused(binary("2 2\n", WORDS, "\n"), "more than the 2 binary vectors");
        assertRefused(binary("3 70000\n", WORDS, "\n"), "1 to 65536 numbers");
        assertRefused(binary("3 2\r\n", WORDS, "\r\n"), "changed to CRLF");
        assertRefused(binary("3 2\n", WORDS, "x".repeat(5000)), "vector 2: its word is longer than 4096 bytes");
        assertRefused(binary("1 2\n", Map.of("alarm", new float[] {1, Float.NaN}), ""), "'alarm' holds NaN");
    }

    @Test
    void refusesABadHdf5File() throws IOException {
        assertRefused(hdf5(Map.of("Sofa", new float[2])), "no dataset that is named after a target");
        assertRefused(hdf5(Map.of("alarm", new float[2])), "AlarmClock (needs 'clock')");
        assertRefused(hdf5(Map.of("alarm", new float[2], "clock", new float[3])), "numbers, but others have");
        assertRefused(hdf5(Map.of("AlarmClock", new float[2][2])), "[2, 2], but must be a vector");
        assertRefused(hdf5(Map.of("AlarmClock", new int[2])), "holds no floating-point numbers");
        assertRefused(hdf5(Map.of("AlarmClock", new float[70_000])), "1 to 65536 floats");
        assertRefused(hdf5(Map.of("AlarmClock", new double[] {1e99})), "holds Infinity");
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        for (byte[] whole : List.of(binary("3 2\n", WORDS, ""), hdf5(Map.of("AlarmClock", new float[] {1, 2})))) {
            for (int length = 0; length < whole.length; length++) {
                assertRefused(Arrays.copyOf(whole, length), "words");
            }
        }
    }
}
