package org.metanav.perception;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.metanav.perception.Pictures.BLUE;
import static org.metanav.perception.Pictures.GREEN;
import static org.metanav.perception.Pictures.RED;
import static org.metanav.perception.TinyModel.ANY_IMAGE;
import static org.metanav.perception.TinyModel.FLOAT;
import static org.metanav.perception.TinyModel.FREE;
import static org.metanav.perception.TinyModel.INT64;
import static org.metanav.perception.TinyModel.taking;

import ai.onnxruntime.OrtEnvironment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.extraction.PerceptionModels;
import org.metanav.navigation.extraction.PerceptionModels.Segmenter;

class PerceptionTest {
    private static final String CLASSES = "__background__\nlawn\nsky\n";

    @TempDir
    Path folder;

    private Perception open(TinyModel features) throws IOException {
        return Perception.open(PerceptionModels.of(features.save(folder.resolve("features.onnx"))));
    }

    private Perception open(TinyModel segmenter, String classes) throws IOException {
        return Perception.open(PerceptionModels.of(
                TinyModel.channelMeans(ANY_IMAGE).save(folder.resolve("features.onnx")),
                segmenter.save(folder.resolve("segmenter.onnx")),
                Files.writeString(folder.resolve("classes.txt"), classes)));
    }

    @Test
    void featuresComeFromTheNormalisedCentre() throws IOException {
        Path image = Pictures.write(folder.resolve("a.png"), 300, 100, (x, y) -> x < 100 || x >= 200 ? BLUE : 0xFF8000);
        try (Perception perception = open(TinyModel.channelMeans(ANY_IMAGE))) {
            Percept percept = perception.perceive(image);
            assertThat(percept.features())
                    .containsExactly(
                            new float[] {0.515f / 0.229f, (128 / 255f - 0.456f) / 0.224f, -0.406f / 0.225f},
                            within(1e-3f));
            assertThat(percept.classMap()).hasSize(100).containsOnly(0);
            assertThat(perception.classes()).isEmpty();
        }
    }

    @Test
    void aGridOfFeaturesIsAveraged() throws IOException {
        float[] grid = {1, 2, 3, 6, 0, 0, 0, -4};
        try (Perception perception = open(taking(ANY_IMAGE).giving("grid", FLOAT, grid, 1, 2, 2, 2))) {
            assertThat(perception.perceive(new byte[12], 2, 2).features()).containsExactly(3, -1);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {FREE, 50})
    void aCellTakesItsMostFrequentClass(long side) throws IOException {
        Path image = Pictures.write(
                folder.resolve("a.png"), 200, 100, (x, y) -> y < 17 ? BLUE : x < 66 && y >= 80 ? GREEN : RED);
        try (Perception perception = open(TinyModel.strongestChannel(1, 3, side, side), CLASSES)) {
            List<String> rows = Pictures.rows(perception.perceive(image).classMap());
            assertThat(perception.classes()).containsExactly("lawn", "sky");
            assertThat(rows.subList(0, 2)).containsOnly("2222222222");
            assertThat(rows.subList(2, 8)).containsOnly("0000000000");
            assertThat(rows.subList(8, 10)).containsOnly("1110000000");
        }
    }

    @Test
    void aSegmenterMayGiveLabelsOnACoarseGrid() throws IOException {
        TinyModel model = taking(ANY_IMAGE).giving("labels", INT64, new float[] {0, 1, 300, 7}, 1, 2, 2);
        try (Perception perception = open(model, "0 wall\n300 bed\n1 Wall")) {
            List<String> rows =
                    Pictures.rows(perception.perceive(new byte[3], 1, 1).classMap());
            assertThat(perception.classes()).containsExactly("wall", "bed");
            assertThat(rows.subList(0, 5)).containsOnly("1111111111");
            assertThat(rows.subList(5, 10)).containsOnly("2222200000");
        }
    }

    /** Each detection is a label, a score, and the columns from and to which its box and its mask reach. */
    private static TinyModel detecting(float[]... detections) {
        int count = detections.length;
        float[] labels = new float[count];
        float[] scores = new float[count];
        float[] boxes = new float[4 * count];
        float[] masks = new float[100 * count];
        for (int i = 0; i < count; i++) {
            float[] detection = detections[i];
            labels[i] = detection[0];
            scores[i] = detection[1];
            System.arraycopy(new float[] {detection[2], 0, detection[3], 10}, 0, boxes, 4 * i, 4);
            for (int pixel = 0; pixel < 100; pixel++) {
                masks[100 * i + pixel] = pixel % 10 >= detection[2] && pixel % 10 < detection[3] ? 1 : 0;
            }
        }
        return taking(3, 10, 10)
                .giving("m", FLOAT, masks, count, 1, 10, 10)
                .giving("s", FLOAT, scores, count)
                .giving("b", FLOAT, boxes, count, 4)
                .giving("l", INT64, labels, count);
    }

    @ParameterizedTest
    @CsvSource({
        "nothing is found, '', 0000000000",
        "a weak detection is left out, 1 .49 0 5; 2 .5 5 8, 0000022200",
        "an IoU of 0.4 suppresses but doesn't vote, 1 .8 3 10; 1 .9 0 7, 1111111000",
        "an IoU of 0.3 doesn't suppress, 1 .8 4 10; 1 .9 0 7, 1111111111",
        "what is suppressed suppresses no other, 1 .9 0 4; 1 .8 1 8; 1 .7 5 9, 1111011110",
        "another label is only covered, 2 .8 1 8; 1 .9 0 7, 1111111200",
        "two weak doubles outvote the best, 1 .7 0 6; 1 .4 1 7; 1 .4 1 7, 0111111000",
        "two weaker ones don't, 1 .9 0 6; 1 .4 1 7; 1 .4 1 7, 1111110000"
    })
    void instancesAreMergedAsInFcis(String why, String detections, String row) throws IOException {
        List<float[]> parsed = new ArrayList<>();
        for (String detection : detections.isEmpty() ? new String[0] : detections.split("; ")) {
            String[] words = detection.split(" ");
            parsed.add(new float[words.length]);
            IntStream.range(0, words.length)
                    .forEach(i -> parsed.get(parsed.size() - 1)[i] = Float.parseFloat(words[i]));
        }
        try (Perception perception = open(detecting(parsed.toArray(float[][]::new)), CLASSES)) {
            assertThat(Pictures.rows(perception.perceive(new byte[3], 1, 1).classMap()))
                    .as(why)
                    .containsOnly(row);
        }
    }

    static Stream<Arguments> wrongFeatureNetworks() {
        float[] two = {1, 2};
        return Stream.of(
                Arguments.of(TinyModel.channelMeans(1, 224, 224, 3), "[1, 3, height, width], not [1, 224, 224, 3]"),
                Arguments.of(TinyModel.channelMeans(8, 3, 224, 224), "one RGB image"),
                Arguments.of(TinyModel.strongestChannel(1, 2048), "one RGB image"),
                Arguments.of(TinyModel.channelMeans(1, 3, 99_999, 99_999), "from 1 to 4096"),
                Arguments.of(TinyModel.channelMeans(1, 3, FREE, 8), "both be free"),
                Arguments.of(TinyModel.channelMeans(ANY_IMAGE).input("depth", FLOAT, 1), "[image, depth]"),
                Arguments.of(
                        new TinyModel().input("text", TinyModel.STRING, 1).giving("y", FLOAT, two, 1, 2), "float32"),
                Arguments.of(TinyModel.strongestChannel(ANY_IMAGE), "coarser than the image"),
                Arguments.of(TinyModel.channelMeans(ANY_IMAGE).giving("y", FLOAT, two, 2), "has 2 outputs"),
                Arguments.of(taking(ANY_IMAGE).giving("y", INT64, two, 1, 2), "must be floats"),
                Arguments.of(taking(ANY_IMAGE).giving("y", TinyModel.DOUBLE, two, 1, 2), "is DOUBLE"),
                Arguments.of(taking(ANY_IMAGE).giving("y", FLOAT, new float[0], 1, 0), "[1, 0]"),
                Arguments.of(taking(ANY_IMAGE).giving("y", FLOAT, new float[70_000], 1, 70_000), "the limit is 65536"),
                Arguments.of(taking(ANY_IMAGE).node("Log", "y", "image").output("y", FLOAT), "holds NaN"),
                Arguments.of(taking(ANY_IMAGE).node("Dream", "y", "image").output("y", FLOAT), "Dream"),
                Arguments.of(
                        taking(ANY_IMAGE)
                                .constant("c", FLOAT, two, 2)
                                .node("Add", "y", "image", "c")
                                .output("y", FLOAT),
                        "failed on an input of 224 x 224"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void wrongFeatureNetworks(TinyModel model, String cause) {
        assertThatThrownBy(() -> open(model))
                .isInstanceOf(BadFileException.class)
                .hasMessageContainingAll("features.onnx", cause);
    }

    static Stream<Arguments> wrongSegmenters() {
        Supplier<TinyModel> detector = () -> taking(3, 10, 10)
                .giving("boxes", FLOAT, new float[4], 1, 4)
                .giving("labels", INT64, new float[1], 1)
                .giving("scores", FLOAT, new float[1], 1);
        float[] box = {1, 1, 0, 5};
        return Stream.of(
                Arguments.of(taking(ANY_IMAGE).giving("y", FLOAT, new float[3], 1, 3), CLASSES, "must be scores"),
                Arguments.of(
                        TinyModel.strongestChannel(ANY_IMAGE),
                        "lawn\nsky",
                        "0 to 1, but the segmenter has labels 0 to 2"),
                Arguments.of(TinyModel.strongestChannel(ANY_IMAGE), "title\n" + CLASSES, "names labels 0 to 3"),
                Arguments.of(TinyModel.strongestChannel(ANY_IMAGE), "3 sky", "names labels 0 to 3"),
                Arguments.of(detector.get(), CLASSES, "one output of masks"),
                Arguments.of(
                        detector.get().giving("m", FLOAT, new float[784], 1, 1, 28, 28), CLASSES, "the input's size"),
                Arguments.of(detecting(box), "lawn\nsky", "could be label 0 or 1"),
                Arguments.of(detecting(new float[] {3, 1, 0, 5}), CLASSES, "gave label 3"),
                Arguments.of(detecting(new float[] {-1, 1, 0, 5}), CLASSES, "gave label -1"),
                Arguments.of(detecting(new float[] {1, 7, 0, 5}), CLASSES, "must be probabilities"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource
    void wrongSegmenters(TinyModel model, String classes, String cause) {
        assertThatThrownBy(() -> {
                    try (Perception perception = open(model, classes)) {
                        perception.perceive(new byte[3], 1, 1);
                    }
                })
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesWhatIsNoModel() throws IOException {
        Path file = TinyModel.channelMeans(ANY_IMAGE).save(folder.resolve("model.onnx"));
        byte[] whole = Files.readAllBytes(file);
        for (byte[] bytes :
                List.of(new byte[0], "PK a checkpoint".getBytes(StandardCharsets.UTF_8), Arrays.copyOf(whole, 40))) {
            Files.write(file, bytes);
            assertThatThrownBy(() -> Perception.open(PerceptionModels.of(file)))
                    .hasMessageContaining("is not an ONNX model");
        }
        assertThatThrownBy(() -> Perception.open(PerceptionModels.of(folder))).hasMessageContaining("is a directory");
    }

    @Test
    void refusesSizesThatDontFit() throws IOException {
        Path model = TinyModel.channelMeans(1, 3, 32, 32).save(folder.resolve("model.onnx"));
        Segmenter sized = new Segmenter(model, Files.writeString(folder.resolve("classes"), CLASSES), 64, 0.5);
        assertThatThrownBy(() -> Perception.open(new PerceptionModels(model, 31, null)))
                .hasMessageContaining("can't be cut");
        assertThatThrownBy(() -> Perception.open(new PerceptionModels(model, 0, sized)))
                .hasMessageContaining("takes only 32 x 32");
        assertThatIllegalArgumentException().isThrownBy(() -> new Segmenter(model, model, 0, Double.NaN));
        try (Perception perception = Perception.open(PerceptionModels.of(model))) {
            assertThatIllegalArgumentException().isThrownBy(() -> perception.perceive(new byte[11], 2, 2));
            assertThatIllegalArgumentException().isThrownBy(() -> perception.perceive(new byte[0], 65_536, 65_536));
            assertThatIllegalArgumentException().isThrownBy(() -> perception.perceive(new byte[3], -1, -1));
        }
    }

    @Test
    void aCloseDuringCallsGivesExceptionsAndASecondOneNothing() throws Exception {
        Perception perception = open(TinyModel.strongestChannel(ANY_IMAGE), CLASSES);
        CountDownLatch busy = new CountDownLatch(4);
        List<CompletableFuture<Void>> callers = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                while (perception.perceive(new byte[3], 1, 1).features().length == 3) {
                                    busy.countDown();
                                }
                            } catch (IOException e) {
                                throw new AssertionError(e);
                            }
                        },
                        task -> new Thread(task).start()))
                .limit(4)
                .toList();
        assertThat(busy.await(1, TimeUnit.MINUTES)).isTrue();
        perception.close();
        perception.close();
        callers.forEach(caller -> assertThatThrownBy(caller::join).hasRootCauseMessage("the perception is closed"));
    }

    /** Later releases report to Microsoft as they start, before Java can switch that off. */
    @ParameterizedTest
    @ValueSource(strings = {"linux-x64/libonnxruntime.so", "osx-aarch64/libonnxruntime.dylib"})
    void theRuntimeHasNoTelemetryUploader(String library) throws IOException {
        try (InputStream in = OrtEnvironment.class.getResourceAsStream("native/" + library)) {
            assertThat(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).indexOf("events.data.microsoft.com"))
                    .isNegative();
        }
    }
}
