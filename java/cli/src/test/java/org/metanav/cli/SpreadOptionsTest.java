package org.metanav.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadOptionsTest {
    private static final String TRAIN = "train --targets Bed --model local --tasks 3 --horizon 20 ";

    @TempDir
    Path folder;

    private Outcome train(String options, String run) throws IOException {
        Path scenes = CorridorScenes.write(folder.resolve("scenes"), 301, 302);
        return Outcome.of(TRAIN + options, "--scenes", scenes, "--out", folder.resolve(run));
    }

    private Path policyOf(String run) {
        return folder.resolve(run).resolve("policy.safetensors");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--devices cpu,cpu --threads 4", "--device cpu"})
    void aResumedRunKeepsItsShardsAndTheBitsOfAnUnbrokenOne(String where) throws IOException {
        train("--devices cpu,cpu --iterations 6", "unbroken").succeeded();
        train("--devices cpu,cpu --iterations 3", "run").succeeded();
        Outcome.of("train --iterations 6 " + where + " --resume", folder.resolve("run"))
                .succeeded();
        assertThat(policyOf("run")).hasSameBinaryContentAs(policyOf("unbroken"));
    }

    @Test
    void theShardsDecideTheBitsAndTheDevicesDoNot() throws IOException {
        Path file = Files.writeString(folder.resolve("options.json"), "{\"devices\": [\"CPU\", \" cpu\"]}");
        train("--iterations 3 --settings " + file, "two").succeeded();
        train("--iterations 3 --device cpu --shards 2", "halves").succeeded();
        train("--iterations 3 --devices cpu", "one").succeeded();
        train("--iterations 3 --device cpu", "plain").succeeded();
        assertThat(policyOf("two")).hasSameBinaryContentAs(policyOf("halves"));
        assertThat(policyOf("one")).hasSameBinaryContentAs(policyOf("plain"));
        assertThat(Files.mismatch(policyOf("two"), policyOf("one"))).isNotNegative();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--devices cpu,tpu | unknown device 'tpu'",
                "--devices cpu, | unknown device ''",
                "--devices cpu,cpu,cpu,cpu | devices, for 3 tasks, must be from 1 to 3",
                "--device cpu --shards 4 | shards, of 3 tasks, must be from 1 to 3",
                "--device cpu --shards 0 | shards must be from 1",
                "--devices cpu,cpu --device cpu | give --devices or --device",
                "--devices cpu,cpu --spark local | give --devices or --spark",
                "--device cpu --spark local | --spark needs metanav-spark"
            })
    void refusesWhatCannotBeSplit(String options, String cause) throws IOException {
        train(options + " --iterations 1", "run").failedWith(cause);
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void refusesAMethodThatAdaptsWhileItWalks() throws IOException {
        train("--devices cpu,cpu --method log --iterations 1", "run").failedWith("log is not one of them");
    }
}
