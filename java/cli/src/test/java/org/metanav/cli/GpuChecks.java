package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;

/** What every GPU must pass, real or emulated. */
abstract class GpuChecks {
    @TempDir
    Path folder;

    /** Skips the test if this GPU isn't here. */
    abstract Jvm jvm();

    /** Narrows the conformance suite. The precisions share all their barriers and memory. */
    Optional<String> onlyPrecision() {
        return Optional.empty();
    }

    @Test
    void passesTheConformanceSuite() throws IOException, InterruptedException {
        Outcome outcome = jvm().run("doctor --device cuda --json"
                + onlyPrecision().map(name -> " --precision " + name).orElse(""));
        assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
        JsonNode devices = outcome.json().get("devices");
        assertThat(devices).hasSize(onlyPrecision().isPresent() ? 1 : 3).allSatisfy(device -> {
            assertThat(device.get("name").asText()).startsWith("cuda:0").contains("graphs");
            assertThat(device.get("cases").asInt()).isGreaterThan(300);
            assertThat(device.get("failures")).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model=global lambda=10 floor=no inner_steps=3",
                "measure=gini estimator=surrogate inner_steps=2 width=37 channels=5"
            })
    void agreesWithPyTorch(String settings) throws IOException, InterruptedException {
        Jvm jvm = jvm();
        Reference.run(folder, "cases.py", ("tiny case " + settings).split(" "));
        jvm.run("meta-gradient --device cuda", folder.resolve("case"), "--out", folder.resolve("result"))
                .succeeded();
        Reference.run(folder, "oracle.py", "case", "--check", "result");
    }

    /** Both sample the same actions, so the weights differ only by rounding. */
    @Test
    void trainsAsTheCpuDoes() throws IOException, InterruptedException {
        compareTraining("--model local --tasks 2 --episodes 3 --horizon 12 --iterations 4");
    }

    /** Adam's first step would magnify the rounding of gradients near zero, so only their norm is compared. */
    void compareLogTraining() throws IOException, InterruptedException {
        compareTraining(
                "--method log --tasks 2 --interval 2 --horizon 5 --inner-rate 0.5 --iterations 1 --outer-rate 0");
    }

    void compareEmbedding() throws IOException, InterruptedException {
        Outcome outcome = Jvm.finish(jvm().startProgram(EmbeddedOnGpu.class));
        assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    }

    /** The methods that the other checks leave out. */
    void compareOtherMethods() throws IOException, InterruptedException {
        String methods = "RECURRENT SAVN PEANUT LOG_MODULAR TDVG GCN META_CRITIC HOZ DAT LOG_HOZ LOG_DAT";
        Path scenes = CorridorScenes.write(folder.resolve("scenes"), 301);
        Outcome outcome = Jvm.finish(jvm().startProgram(MethodsOnBothDevices.class, scenes, methods));
        assertThat(outcome.succeeded().out().lines()).containsExactly(methods.split(" "));
    }

    private double lastGradientNorm(String run) throws IOException {
        List<String> rows = Files.readAllLines(folder.resolve(run).resolve("metrics.csv"));
        int column = List.of(rows.get(0).split(",")).indexOf("gradient_norm");
        return Double.parseDouble(List.of(rows.get(rows.size() - 1).split(",")).get(column));
    }

    private void compareTraining(String options) throws IOException, InterruptedException {
        String train = "train --targets Bed --json " + options + " --device ";
        Path scenes = CorridorScenes.write(folder.resolve("scenes"), 301, 302);
        Outcome gpu = jvm().run(train + "cuda --out", folder.resolve("gpu"), "--scenes", scenes)
                .succeeded();
        Outcome cpu = Outcome.of(train + "cpu --out", folder.resolve("cpu"), "--scenes", scenes);
        assertThat(gpu.err()).contains("on cuda:0");
        assertThat(gpu.json().get("steps")).isEqualTo(cpu.json().get("steps"));
        assertThat(lastGradientNorm("gpu")).isCloseTo(lastGradientNorm("cpu"), withinPercentage(0.1));
        try (SafetensorsFile onGpu = Safetensors.open(folder.resolve("gpu/policy.safetensors"));
                SafetensorsFile onCpu = Safetensors.open(folder.resolve("cpu/policy.safetensors"))) {
            for (String name : onCpu.names()) {
                assertThat(onGpu.floats(name)).as(name).containsExactly(onCpu.floats(name), within(2e-4f));
            }
        }
    }
}
