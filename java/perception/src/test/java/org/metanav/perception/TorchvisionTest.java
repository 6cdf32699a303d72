package org.metanav.perception;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.extraction.PerceptionModels;
import org.metanav.navigation.extraction.PerceptionModels.Segmenter;

/** Compares with Pillow and torchvision, on the files that benchmarks/extraction/reference.py writes. */
class TorchvisionTest {
    private static final int NOT_INSTALLED = 127;

    @TempDir
    static Path folder;

    private static SafetensorsFile reference;

    @BeforeAll
    static void runTorchvision() throws IOException, InterruptedException {
        Path python = Path.of(System.getProperty("repository.root"), "benchmarks", "vision");
        Path log = folder.resolve("log");
        ProcessBuilder process = new ProcessBuilder(python.toString(), "-m", "extraction.reference", folder.toString());
        process.environment().put("METANAV_NO_INSTALL", "1");
        int status = process.redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        if (status != NOT_INSTALLED) {
            assertThat(status).as(Files.readString(log)).isZero();
            reference = Safetensors.open(folder.resolve("expected.safetensors"));
        }
    }

    @AfterAll
    static void close() throws IOException {
        if (reference != null) {
            reference.close();
        }
    }

    private static SafetensorsFile expected() {
        assumeTrue(reference != null, "skipped: no Python with torchvision; benchmarks/vision installs one");
        return reference;
    }

    private static List<Path> images(String name) throws IOException {
        return ImageFolder.list(folder.resolve(name)).files();
    }

    @Test
    void everyKindOfImageGivesPillowsPixelsOrIsRefused() throws IOException {
        SafetensorsFile expected = expected();
        SoftAssertions all = new SoftAssertions();
        assertThat(images("kinds")).hasSizeGreaterThan(50);
        for (Path image : images("kinds")) {
            String name = image.getFileName().toString();
            if (name.startsWith("refused")) {
                all.assertThatThrownBy(() -> ImageFile.read(image), name)
                        .hasMessageContaining(name.contains("cmyk") ? "is a CMYK image" : "is 16-bit grey");
            } else {
                all.assertThat(Arrays.mismatch(ImageFile.read(image).pixels, expected.bytes(name)))
                        .as(name)
                        .isEqualTo(-1);
            }
        }
        all.assertAll();
    }

    @Test
    void preprocessingGivesTorchvisionsBits() throws IOException {
        float[] expected = expected().floats("inputs");
        FloatBuffer inputs = FloatBuffer.allocate(expected.length);
        for (Path file : images("scenes")) {
            RgbImage image = ImageFile.read(file);
            Preprocessing.IMAGENET.write(image, image.withShorterSide(256), new Size(224, 224), inputs.slice());
            inputs.position(inputs.position() + 3 * 224 * 224);
        }
        assertThat(Arrays.mismatch(inputs.array(), expected)).isEqualTo(-1);
    }

    @Test
    void featuresAreResNet50s() throws IOException {
        float[] expected = expected().floats("features");
        FloatBuffer features = FloatBuffer.allocate(expected.length);
        try (Perception perception = Perception.open(PerceptionModels.of(folder.resolve("resnet50.onnx")))) {
            assertThat(perception.featureCount()).isEqualTo(2048);
            for (Path image : images("scenes")) {
                features.put(perception.perceive(image).features());
            }
        }
        assertThat(largestDifference(features.array(), expected)).isLessThan(1e-4);
        assertThat(largestDifference(expected().floats("shifted"), expected))
                .as("what a crop that is one pixel off would change")
                .isGreaterThan(0.1);
    }

    /** Where two scores differ only by rounding, a pixel may go either way, and rarely a cell with it. */
    @ParameterizedTest
    @CsvSource({"semantic, 100", "instances, 0"})
    void classMapsAreTorchvisions(String kind, int size) throws IOException {
        byte[] expected = expected().bytes(kind);
        Segmenter segmenter = new Segmenter(folder.resolve(kind + ".onnx"), folder.resolve("classes.txt"), size, 0.3);
        Path features = TinyModel.channelMeans(1, 3, 8, 8).save(folder.resolve(kind + "-features.onnx"));
        ByteBuffer maps = ByteBuffer.allocate(expected.length);
        try (Perception perception = Perception.open(new PerceptionModels(features, 0, segmenter))) {
            for (Path image : images("segmented")) {
                maps.put(perception.perceive(image).classMap());
            }
        }
        assertThat(IntStream.range(0, expected.length).filter(cell -> expected[cell] != 0))
                .hasSizeGreaterThan(50);
        assertThat(IntStream.range(0, expected.length)
                        .map(cell -> expected[cell])
                        .distinct())
                .hasSizeGreaterThan(2);
        assertThat(IntStream.range(0, expected.length).filter(cell -> maps.get(cell) != expected[cell]))
                .hasSizeLessThan(2);
    }

    private static double largestDifference(float[] values, float[] expected) {
        return IntStream.range(0, values.length)
                .mapToDouble(i -> Math.abs(values[i] - expected[i]))
                .max()
                .orElseThrow();
    }
}
