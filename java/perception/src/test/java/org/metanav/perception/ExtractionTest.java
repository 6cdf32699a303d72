package org.metanav.perception;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.cli.Main;
import org.metanav.navigation.extraction.Extractor;
import org.metanav.navigation.extraction.Extractor.Job;
import org.metanav.navigation.extraction.Extractor.Output;
import org.metanav.navigation.extraction.PerceptionModels;
import org.metanav.navigation.extraction.PerceptionModels.Segmenter;
import org.metanav.navigation.source.ExtractedFrames;

class ExtractionTest {
    @TempDir
    Path folder;

    private Path images;
    private Path first;
    private Path second;
    private PerceptionModels models;

    @BeforeEach
    void writeTwoScenes() throws IOException {
        images = folder.resolve("images");
        for (int frame = 0; frame < 14; frame++) {
            Pictures.noise(images.resolve("a/" + frame + (frame % 2 == 0 ? ".png" : ".JPG")), frame);
        }
        Pictures.noise(images.resolve("b/-1.25|2.75|135|0.png"), 20);
        Files.writeString(images.resolve("a/._0.png"), "left by a Mac");
        Files.writeString(images.resolve("a/grid.json"), "[]");
        first = images.resolve("a/frames.safetensors");
        second = images.resolve("b/frames.safetensors");
        models = PerceptionModels.of(
                TinyModel.channelMeans(1, 3, 14, 14).save(folder.resolve("features.onnx")),
                TinyModel.strongestChannel(1, 3, 20, 20).save(folder.resolve("segmenter.onnx")),
                Files.writeString(folder.resolve("classes.txt"), "-\nlawn\nsky"));
    }

    private List<Output> extract(Job job) throws IOException {
        return Extractor.find()
                .orElseThrow()
                .extract(models, job, (done, total) -> {})
                .outputs();
    }

    @Test
    void eachRowIsItsImagesPercept() throws IOException {
        assertThat(extract(Job.of(images))).containsExactly(new Output(first, 14, false), new Output(second, 1, false));
        try (Perception perception = Perception.open(models);
                ExtractedFrames a = ExtractedFrames.open(first);
                ExtractedFrames b = ExtractedFrames.open(second)) {
            assertThat(b.names()).containsExactly("-1.25|2.75|135|0");
            assertThat(a.classes()).containsExactly("lawn", "sky");
            for (int frame = 0; frame < 14; frame++) {
                Percept percept =
                        perception.perceive(images.resolve("a/" + frame + (frame % 2 == 0 ? ".png" : ".JPG")));
                assertThat(a.features(a.rowOf("" + frame))).isEqualTo(percept.features());
                assertThat(a.classMap(a.rowOf("" + frame)))
                        .isEqualTo(percept.classMap())
                        .contains(0, 1, 2);
            }
        }
    }

    @Test
    void threadsAndPlacesChangeNoByte() throws IOException {
        extract(new Job(images, folder.resolve("one"), false, 1));
        extract(new Job(images.resolve("a"), folder.resolve("many"), false, 5));
        assertThat(folder.resolve("many/frames.safetensors"))
                .hasSameBinaryContentAs(folder.resolve("one/a/frames.safetensors"));
        assertThat(first).doesNotExist();
    }

    @Test
    void goesOnAfterABrokenImage() throws IOException {
        Path broken = Files.writeString(images.resolve("b/broken.png"), "<html>");
        assertThatThrownBy(() -> extract(Job.of(images))).hasMessage(broken + ": is not a PNG or JPEG image");
        assertThat(second).doesNotExist();
        Files.delete(broken);
        Object written = Files.getAttribute(first, "fileKey");
        assertThat(extract(Job.of(images))).extracting(Output::kept).containsExactly(true, false);
        assertThat(Files.getAttribute(first, "fileKey")).isEqualTo(written);
    }

    @ParameterizedTest
    @CsvSource({
        "image, other images",
        "model, other models",
        "classes, other models",
        "resize, or settings",
        "file, not a safetensors"
    })
    void onlyForceReplacesAFileMadeFromSomethingElse(String changed, String cause) throws IOException {
        extract(Job.of(images));
        Files.delete(first);
        switch (changed) {
            case "image" -> Pictures.noise(images.resolve("b/-1.25|2.75|135|0.png"), 21);
            case "model" -> TinyModel.strongestChannel(1, 3, 30, 30).save(folder.resolve("segmenter.onnx"));
            case "classes" -> Files.writeString(folder.resolve("classes.txt"), "lawn\n-\nsky");
            case "resize" -> models = new PerceptionModels(models.features(), 20, models.segmenter());
            default -> Files.writeString(second, "mine");
        }
        byte[] before = Files.readAllBytes(second);
        assertThatThrownBy(() -> extract(Job.of(images))).hasMessageContainingAll(second.toString(), cause, "--force");
        assertThat(second).hasBinaryContent(before);
        assertThat(first).as("the refusal comes before any work").doesNotExist();
        extract(new Job(images, images, true, 2));
        assertThat(Files.readAllBytes(second)).isNotEqualTo(before);
    }

    @Test
    void refusesFoldersThatGiveNoClearFrames() throws IOException {
        assertThatThrownBy(() -> extract(Job.of(folder))).hasMessageContaining("has no .png");
        assertThatThrownBy(() -> extract(Job.of(folder.resolve("absent")))).hasMessageContaining("no such folder");
        Pictures.noise(images.resolve("a/0.jpeg"), 0);
        assertThatThrownBy(() -> extract(Job.of(images))).hasMessageContaining("the same name as 0.");
    }

    private Process command(Path features, String... more) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "extract",
                images.toString(),
                "--features=" + features));
        words.addAll(List.of(more));
        return new ProcessBuilder(words)
                .redirectError(folder.resolve("err").toFile())
                .start();
    }

    @Test
    void theCommandPrintsJson() throws Exception {
        Segmenter segmenter = models.segmenter();
        Process process = command(
                models.features(), "--segmenter=" + segmenter.model(), "--classes=" + segmenter.classes(), "--json");
        JsonNode result = new ObjectMapper().readTree(process.getInputStream());
        assertThat(process.waitFor())
                .as(Files.readString(folder.resolve("err")))
                .isZero();
        assertThat(folder.resolve("err")).content().contains("15/15", "frames/s");
        assertThat(result.get("extracted").asInt()).isEqualTo(15);
        assertThat(result.at("/classes/1").asText()).isEqualTo("sky");
        assertThat(result.at("/files/1/file").asText()).isEqualTo(second.toString());
        assertThat(extract(Job.of(images))).allMatch(Output::kept);
    }

    @Test
    void aModelThatFailsEndsTheCommandWithOneLine() throws Exception {
        TinyModel failing = TinyModel.taking(TinyModel.ANY_IMAGE)
                .constant("c", TinyModel.FLOAT, new float[2], 2)
                .node("Add", "y", "image", "c")
                .output("y", TinyModel.FLOAT);
        assertThat(command(failing.save(models.features())).waitFor()).isOne();
        assertThat(folder.resolve("err"))
                .content()
                .hasLineCount(1)
                .startsWith("metanav: ")
                .contains("failed on an input");
    }
}
