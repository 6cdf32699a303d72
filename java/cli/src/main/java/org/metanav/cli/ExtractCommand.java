package org.metanav.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Precision;
import org.metanav.navigation.extraction.Extractor;
import org.metanav.navigation.extraction.PerceptionModels;
import org.metanav.navigation.extraction.PerceptionModels.Segmenter;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "extract",
        sortOptions = false,
        description = "Turn folders of images into features and class maps, with your own ONNX models, on the CPU. "
                + "Folders that are done are kept, so the same command goes on after an interruption.")
final class ExtractCommand implements Callable<Integer> {
    private static final int IMAGENET_CLASSES = 1000;

    @Parameters(paramLabel = "IMAGES", description = "A folder of PNG or JPEG images, or a folder of such folders.")
    Path images;

    @Option(
            names = "--features",
            required = true,
            paramLabel = "FILE",
            description = "An ONNX feature network, such as ResNet-50 without its classifier.")
    @Nullable
    Path features;

    @Option(
            names = "--resize",
            paramLabel = "N",
            description = "The shorter side before the centre is cut out for it (default: 256 for a cut of 224).")
    int resize;

    @Option(
            names = "--segmenter",
            paramLabel = "FILE",
            description = "An ONNX semantic or instance segmenter (default: none, and empty class maps).")
    @Nullable
    Path segmenter;

    @Option(names = "--classes", paramLabel = "FILE", description = "The names of its labels, one on each line.")
    @Nullable
    Path classes;

    @Option(
            names = "--segmenter-size",
            paramLabel = "N",
            description = "The shorter side for a segmenter that takes any size (default: 520, or for instances the "
                    + "image's own, up to 800).")
    int segmenterSize;

    @Option(
            names = "--min-score",
            paramLabel = "P",
            description = "Leave out instances that score less (default: 0.5).")
    @Nullable
    Double minScore;

    @Option(names = "--out", paramLabel = "FOLDER", description = "Where to write (default: beside the images).")
    @Nullable
    Path out;

    @Option(names = "--force", description = "Replace files that were made from other models, settings or images.")
    boolean force;

    @Mixin
    Common common;

    private @Nullable StepBar bar;

    @Override
    public Integer call() throws IOException {
        if (!List.of("auto", "cpu").contains(common.device.toLowerCase(Locale.ROOT))
                || (common.precision != null && common.precision != Precision.FP32)) {
            throw new IllegalArgumentException("extract runs only on the CPU, in fp32");
        }
        PerceptionModels models = new PerceptionModels(Objects.requireNonNull(features), resize, segmenter());
        Extractor.Job job = new Extractor.Job(images, out == null ? images : out, force, common.threads);
        Extractor extractor = Extractor.find()
                .orElseThrow(() -> new IOException("extract needs the optional module metanav-perception and its"
                        + " libraries on the class path; ./metanav in a checkout builds and adds them"));
        long started = System.nanoTime();
        Extractor.Result result;
        // The JVM must not end while ONNX Runtime's threads are at work.
        try (Interruption interruption = new Interruption()) {
            result = extractor.extract(models, job, (done, total) -> {
                if (interruption.isRequested()) {
                    common.note("Stopping. The same command goes on from the first unfinished folder.");
                    throw new IOException("interrupted");
                }
                show(done, total);
            });
        } finally {
            if (bar != null) {
                bar.close();
            }
        }
        report(result, (System.nanoTime() - started) / 1e9);
        return ExitCode.OK;
    }

    private @Nullable Segmenter segmenter() {
        if (segmenter != null && classes != null) {
            return new Segmenter(
                    segmenter, classes, segmenterSize, minScore == null ? Segmenter.DEFAULT_MIN_SCORE : minScore);
        }
        if (segmenter != null) {
            throw new IllegalArgumentException("--segmenter needs --classes, a file that names its labels");
        }
        if (classes != null || segmenterSize != 0 || minScore != null) {
            throw new IllegalArgumentException("--classes, --segmenter-size and --min-score need --segmenter");
        }
        return null;
    }

    private void show(long done, long total) {
        if (bar == null) {
            bar = new StepBar(common.err(), "extracting", total, "frames");
        }
        // The bar's clock starts when the threads' first frames are done.
        bar.update(done, Math.max(0, done - common.threads), "");
    }

    private void report(Extractor.Result result, double seconds) {
        if (result.features() == IMAGENET_CLASSES) {
            common.note("1,000 features may be ImageNet's class scores. Was the network exported with its classifier?");
        }
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode files = json.putArray("files");
        StringBuilder text = new StringBuilder();
        long extracted = 0;
        for (Extractor.Output output : result.outputs()) {
            files.addObject()
                    .put("file", output.file().toString())
                    .put("frames", output.frames())
                    .put("kept", output.kept());
            text.append(String.format(
                    Locale.ROOT,
                    "%s %s (frames: %,d)%n",
                    output.kept() ? "kept " : "wrote",
                    output.file(),
                    output.frames()));
            extracted += output.kept() ? 0 : output.frames();
        }
        json.put("extracted", extracted).put("features", result.features()).put("seconds", seconds);
        result.classes().forEach(json.putArray("classes")::add);
        text.append(String.format(
                Locale.ROOT,
                "Extracted %,d frames in %.1f s, with %,d features and %d classes.",
                extracted,
                seconds,
                result.features(),
                result.classes().size()));
        common.result(json, text.toString());
    }
}
