package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real kernel sources and the real presets, over the host emulation of a GPU. */
@Execution(ExecutionMode.CONCURRENT)
class EmulatedGpuTest {
    private static final Path BUILD = Path.of(System.getProperty("repository.root"), "java/kernels-cuda/target");
    private static final Path LIBRARIES = BUILD.resolve("native/test");

    @TempDir
    Path folder;

    private static Jvm emulating(String library, Map<String, String> settings) {
        Path kernels = LIBRARIES.resolve("lib" + library + ".so");
        assumeTrue(Files.exists(kernels), "skipped: the emulation needs x86-64 Linux, and its sanitizer g++");
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("LD_LIBRARY_PATH", LIBRARIES.toString());
        return new Jvm(
                List.of(
                        "-Dmetanav.cuda.kernels=" + kernels,
                        "-Dorg.bytedeco.javacpp.cachedir=" + BUILD.resolve("javacpp")),
                environment);
    }

    @Nested
    class InOrder extends GpuChecks {
        @Test
        void logTrainsAsOnTheCpu() throws IOException, InterruptedException {
            compareLogTraining();
        }

        @Test
        void aHostProgramGetsTheCpusResultsOnItsOwnMemoryAndStream() throws IOException, InterruptedException {
            compareEmbedding();
        }

        @Test
        void theOtherMethodsTrainAsOnTheCpu() throws IOException, InterruptedException {
            compareOtherMethods();
        }

        @Override
        Jvm jvm() {
            return emulating("emulated", Map.of());
        }
    }

    @Nested
    class Reversed extends GpuChecks {
        @Override
        Optional<String> onlyPrecision() {
            return Optional.of("fp32");
        }

        @Override
        Jvm jvm() {
            return emulating("emulated", Map.of("METANAV_EMULATION_REVERSE", "1"));
        }
    }

    /** The JVM needs its own handler of faults, and never frees all that it has. */
    @Nested
    class Sanitized extends GpuChecks {
        /** Each tensor gets an allocation of its own. That rules graphs out, which the other tests here replay. */
        @Test
        @Override
        void passesTheConformanceSuite() throws IOException, InterruptedException {
            Jvm jvm = jvm();
            List<String> options = new ArrayList<>(jvm.options());
            options.add("-Dmetanav.exactAllocations=true");
            JsonNode device = new Jvm(options, jvm.environment())
                    .run("doctor --device cuda --precision bf16 --json")
                    .json()
                    .at("/devices/0");
            assertThat(device.get("cases").asInt()).isGreaterThan(300);
            assertThat(device.get("failures")).isEmpty();
        }

        @Override
        Jvm jvm() {
            return emulating(
                    "sanitized",
                    Map.of(
                            "LD_PRELOAD",
                            LIBRARIES.resolve("libasan.so").toString(),
                            "ASAN_OPTIONS",
                            "handle_segv=0:detect_leaks=0"));
        }
    }

    private Outcome giniWithBroken(String part, String device) throws IOException, InterruptedException {
        Path table = Files.writeString(folder.resolve("incomes.csv"), "y\n1\n2\n3\n4\n");
        return emulating("emulated", Map.of("METANAV_EMULATION_BROKEN", part))
                .run("inequality", table, "--column y --json --device " + device);
    }

    @ParameterizedTest
    @CsvSource({
        "libraries, runs without cuBLAS: the first-use check failed, runs without cuDNN",
        "graphs, runs without graphs: the first-use check failed, cuda:0",
        "capture, runs without graphs: it declined, cuda:0",
        "kernels, cuda:1 is not usable: host emulation failed its first-use check, Using the CPU"
    })
    void aPartThatFailsItsFirstUseIsLeftOutWithAMessage(String part, String first, String second)
            throws IOException, InterruptedException {
        Outcome outcome = giniWithBroken(part, "auto");
        assertThat(outcome.err()).contains(first, second);
        assertThat(outcome.json().get("gini").asDouble()).isCloseTo(0.25, within(1e-15));
    }

    @Test
    void aGpuThatWasAskedForAndFailsIsAnError() throws IOException, InterruptedException {
        giniWithBroken("kernels", "cuda:1").failedWith("device cuda:1 is not available: host emulation failed");
    }
}
