package org.metanav.cli;

import static org.metanav.cli.Format.Kind.HDF5;
import static org.metanav.cli.Format.Kind.JSON;
import static org.metanav.cli.Format.Kind.OTHER;
import static org.metanav.cli.Format.Kind.SAFETENSORS;
import static org.metanav.cli.Format.Kind.TABLE;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.metanav.cli.report.Metrics;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.navigation.replay.RecordedCase;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.source.EpisodeFile;
import org.metanav.navigation.source.SplitFile;
import org.metanav.navigation.words.WordVectors;

/** Every format that metanav parses. A new one belongs here, to be fuzzed, cut short, blown up and saved anew. */
final class Formats {
    private static final Path ROOT = Path.of(System.getProperty("repository.root"));
    private static final Device DEVICE = Device.cpu(1);

    private Formats() {}

    static List<Format> all() {
        return Stream.of(words(), runs(), tables(), SceneFormats.all())
                .flatMap(List::stream)
                .toList();
    }

    /** A byte for each character. */
    static Format.Sample text(String text) {
        return (folder, file) -> Files.writeString(file, text, StandardCharsets.ISO_8859_1);
    }

    private static List<Format> words() {
        Format.Reader reader = (folder, file) ->
                Arrays.toString(WordVectors.read(file, List.of("AlarmClock")).vector("AlarmClock"));
        Format.Sample hdf5 = (folder, file) -> {
            try (WritableHdfFile hdf = HdfFile.write(file)) {
                hdf.putDataset("AlarmClock", new float[] {1, 2});
            }
        };
        String vectors = "the 0.5 0\nalarm 1 2.5\nclock 3e-1 -4\n";
        return List.of(
                new Format("glove", TABLE, "words", text(vectors), reader),
                new Format("word2vec-text", TABLE, "words", text("3 2\n" + vectors), reader),
                new Format("word2vec-binary", OTHER, "words", text("2 1\nalarm \0\0\0@\nclock \0\0@@\n"), reader),
                new Format("words-hdf5", HDF5, "words", hdf5, reader));
    }

    private static List<Format> runs() {
        Format.Sample run = (folder, file) -> {
            for (String name : List.of("settings.json", "policy.safetensors", "words.safetensors")) {
                Files.copy(ROOT.resolve("java/cli/src/test/resources/format-1-run/" + name), folder.resolve(name));
            }
        };
        Format.Sample checkpoint = (folder, file) -> Files.copy(
                ROOT.resolve("java/navigation/src/test/resources/format-1-checkpoints/log.safetensors"), file);
        return List.of(
                new Format("safetensors", SAFETENSORS, "tensors", Formats::writeTensors, Formats::readTensors),
                new Format("settings", JSON, "settings.json", run, Formats::readRun),
                new Format("checkpoint", SAFETENSORS, "checkpoint.safetensors", checkpoint, Formats::readRun),
                new Format("metrics-reported", OTHER, "metrics.csv", Formats::writeMetrics, Formats::reportMetrics),
                new Format("metrics-resumed", OTHER, "metrics.csv", Formats::writeMetrics, Formats::resumeMetrics),
                new Format("case", SAFETENSORS, "case", Formats::writeCase, Formats::readCase),
                new Format(
                        "options",
                        JSON,
                        "options.json",
                        text("{\"method\": \"log\",\n\"targets\": [\"Bed\", \"Sofa\"],\n\"force\": true}\n"),
                        (folder, file) -> OptionsFile.arguments(
                                file, Main.commandLine().parseArgs("train").subcommand())));
    }

    private static List<Format> tables() {
        return List.of(
                new Format(
                        "incomes",
                        TABLE,
                        "incomes.csv",
                        text("region,income\nthe-north-and-the-west,1200.50\nsouth,980\n"),
                        (folder, file) -> {
                            IncomeTable table = IncomeTable.read(file, "income", "region");
                            return Arrays.toString(table.incomes()) + Arrays.toString(table.groups());
                        }),
                new Format(
                        "split",
                        TABLE,
                        "split.csv",
                        text("scene,split\nFloorPlan1,train\nFloorPlan2,test\n"),
                        (folder, file) -> SplitFile.read(file)),
                new Format(
                        "episodes",
                        TABLE,
                        "episodes.csv",
                        text(
                                "scene,target,x,z,heading,horizon\nFloorPlan1,Sink,-1.25,2,90,30\nFloorPlan2,Bed,0,0,45,0\n"),
                        (folder, file) -> EpisodeFile.read(file)));
    }

    private static void writeTensors(Path folder, Path file) throws IOException {
        Safetensors.write(
                file,
                Map.of("a", HostTensor.of(new float[] {1, 2}, 1, 2), "b", HostTensor.of(new float[0], 0)),
                Map.of("key", "value"));
    }

    private static Object readTensors(Path folder, Path file) throws IOException {
        try (SafetensorsFile tensors = Safetensors.open(file)) {
            List<String> content = new ArrayList<>();
            for (String name : tensors.names()) {
                content.add(name + Arrays.toString(tensors.floats(name)));
            }
            return content;
        }
    }

    private static Object readRun(Path folder, Path file) throws IOException {
        try (Arena arena = new Arena(DEVICE)) {
            RunFolder.Stored stored = new RunFolder(folder).read(arena);
            return List.of(
                    stored.history(), stored.run().settings(), stored.run().split());
        }
    }

    private static void writeMetrics(Path folder, Path file) throws IOException {
        Files.writeString(folder.resolve("settings.json"), "");
        new MetricsFile(new RunFolder(folder), 0, 0).close();
        Files.writeString(file, ("1" + ",0.25".repeat(12) + "\n").repeat(3), StandardOpenOption.APPEND);
    }

    private static Object reportMetrics(Path folder, Path file) throws IOException {
        return Metrics.read(new RunFolder(folder), new RunFolder.History(3, 1, List.of()));
    }

    private static Object resumeMetrics(Path folder, Path file) throws IOException {
        new MetricsFile(new RunFolder(folder), 3, 0).close();
        return Files.size(file);
    }

    private static void writeCase(Path folder, Path file) throws IOException {
        MetaGradientCommandTest cases = new MetaGradientCommandTest();
        cases.folder = folder;
        cases.drawWeights();
        Files.move(cases.writeCase(), file);
    }

    private static Object readCase(Path folder, Path file) throws IOException {
        try (RecordedCase recorded = RecordedCase.read(DEVICE, file)) {
            return recorded.result().keySet();
        } catch (ArithmeticException e) {
            throw new BadFileException(file, "overflows, as a sound case may", e);
        }
    }
}
