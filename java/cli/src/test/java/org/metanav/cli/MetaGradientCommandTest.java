package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Parameters;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;

class MetaGradientCommandTest {
    private static final NetworkSize SIZE = new NetworkSize(2, 2, List.of(2, 2, 2, 2), 1, 5, 6, 7, 3);
    private static final int TASKS = 4;

    private final Map<String, HostTensor> weights = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>(Map.ofEntries(
            Map.entry("model", "local"),
            Map.entry("estimator", "lvc"),
            Map.entry("measure", "gini"),
            Map.entry("lambda", "1"),
            Map.entry("floor", "yes"),
            Map.entry("inner_rate", "0.1"),
            Map.entry("inner_steps", "2"),
            Map.entry("value_weight", "0.5"),
            Map.entry("entropy_weight", "0.01")));

    @TempDir
    Path folder;

    private Path result;

    @BeforeEach
    void drawWeights() {
        result = folder.resolve("result.safetensors");
        try (Device device = Device.cpu(1)) {
            weights.putAll(new Parameters(new PolicyNetwork(SIZE).layout(), new Arena(device))
                    .initialise(1)
                    .export());
        }
    }

    /** Each task takes one step, on the only frame. */
    Path writeCase() throws IOException {
        Map<String, HostTensor> tensors = new HashMap<>(weights);
        tensors.put("frames.features", HostTensor.of(new float[] {1, -1}, 1, 2));
        tensors.put("frames.semantic", HostTensor.of(new byte[100], 1, 10, 10));
        tensors.put("tasks.word", HostTensor.of(new float[] {1, -1, 2, -2}, TASKS, 1));
        tensors.put("tasks.group", HostTensor.of(new int[] {0, 0, 1, 1}, TASKS));
        for (String part : List.of("support", "query")) {
            tensors.put(part + ".task", HostTensor.of(new int[] {0, 1, 2, 3}, TASKS));
            tensors.put(part + ".frames", HostTensor.of(new int[4 * TASKS], TASKS, 4));
            tensors.put(part + ".action", HostTensor.of(new int[] {0, 1, 2, 0}, TASKS));
            tensors.put(part + ".advantage", HostTensor.of(new float[] {1, -1, 0.5f, 2}, TASKS));
            tensors.put(part + ".return", HostTensor.of(new float[] {1, 0, -1, 1}, TASKS));
            tensors.put(part + ".cost", HostTensor.of(new float[] {1, 2, 3, 4}, TASKS));
        }
        Path file = folder.resolve("a case.safetensors");
        Safetensors.write(file, tensors, settings);
        return file;
    }

    @Test
    void writesAGradientForEachWeightAndPrintsOneObject() throws IOException {
        JsonNode printed =
                Outcome.of("meta-gradient", writeCase(), "--json --out", result).json();
        assertThat(printed.fieldNames()).toIterable().containsExactly("median_ms", "first_ms", "device");
        assertThat(printed.get("median_ms").asDouble()).isPositive();
        try (SafetensorsFile file = Safetensors.open(result)) {
            assertThat(file.names()).hasSize(weights.size() + 1);
            for (Map.Entry<String, HostTensor> weight : weights.entrySet()) {
                assertThat(file.shape(weight.getKey()))
                        .isEqualTo(weight.getValue().shape());
            }
            assertThat(file.floats("policy.bias")).doesNotContain(0f);
            assertThat(file.floats("inequality")).containsExactly(new float[] {0.25f}, within(1e-6f));
        }
    }

    @Test
    void repeatsAndThreadsChangeNoBit() throws IOException {
        Path again = Files.writeString(folder.resolve("again"), "an earlier result");
        Outcome.of("meta-gradient", writeCase(), "--threads 1 --out", result).succeeded();
        assertThat(Outcome.of("meta-gradient", writeCase(), "--threads 3 --repeat 4 --out", again)
                        .succeeded()
                        .out())
                .contains("Median of 4");
        assertThat(again).hasSameBinaryContentAs(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            estimator | dice | not 'dice'
            measure | hoover | unknown measure
            lambda | much | lambda must be a number
            inner_steps | 1.5 | whole number
            inner_rate | 1e30 | overflows float32
            """)
    void aBadSettingLeavesTheEarlierResult(String key, String value, String cause) throws IOException {
        Files.writeString(result, "earlier");
        settings.put(key, value);
        Outcome.of("meta-gradient", writeCase(), "--json --out", result).failedWith(cause);
        assertThat(result).hasContent("earlier");
    }

    @Test
    void aMissingOrDamagedCaseWritesNothing() throws IOException {
        Outcome.of("meta-gradient", folder.resolve("absent"), "--out", result).failedWith("no such file");
        weights.remove("value.bias");
        Path file = writeCase();
        Outcome.of("meta-gradient", file, "--out", result).failedWith("no tensor 'value.bias'");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 1));
        Outcome.of("meta-gradient", file, "--out", result).failedWith("truncated");
        assertThat(result).doesNotExist();
    }

    @Test
    void aBadOptionIsNamedAndTheCaseIsNeverOverwritten() throws IOException {
        Path file = writeCase();
        byte[] bytes = Files.readAllBytes(file);
        Outcome.of("meta-gradient", file).failedWith("--out");
        Outcome.of("meta-gradient", file, "--repeat 0 --out", result).failedWith("--repeat");
        Outcome.of("meta-gradient", file, "--out", file).failedWith("is the case itself");
        Outcome.of("meta-gradient", file, "--out", folder).failedWith("is a directory");
        Outcome.of("meta-gradient", file, "--out", folder.resolve("absent/result"))
                .failedWith("does not exist");
        assertThat(file).hasBinaryContent(bytes);
        assertThat(result).doesNotExist();
    }
}
