package org.metanav.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.spark.deploy.SparkSubmit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.metanav.cli.Main;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Checkpoint;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.Spread;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Trainer;

@Timeout(300)
class SparkSubmitTest {
    private static final String TRAIN = "train --device cpu --room-type bathroom --targets Sink --model local";

    @TempDir
    Path folder;

    private Process submit(String arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SparkSubmit.class.getName()));
        command.addAll(List.of(arguments.split(" ")));
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    /** The application's jar is empty, since this JVM's class path has all the classes. */
    @Test
    void aSubmittedRunThatIsToldToStopKeepsItsLastIteration() throws IOException, InterruptedException {
        new JarOutputStream(Files.newOutputStream(folder.resolve("app.jar")), new Manifest()).close();
        Process submitted = submit("--master local[2] --class " + Main.class.getName() + " app.jar " + TRAIN
                + " --spark submit --out run");
        try {
            Path metrics = folder.resolve("run/metrics.csv");
            while (submitted.isAlive()
                    && (!Files.exists(metrics) || Files.readAllLines(metrics).size() < 3)) {
                Thread.sleep(50);
            }
        } finally {
            submitted.destroy();
        }
        submitted.waitFor();
        assertThat(folder.resolve("log")).content().contains("Stopped after iteration");

        Path checkpoint = folder.resolve("run/checkpoint.safetensors");
        Checkpoint stopped = Checkpoint.read(checkpoint);
        assertThat(stopped.history().iterations()).isGreaterThanOrEqualTo(2);
        TrainingPlan plan = stopped.planIn(Scenes.generated());
        try (Device device = Device.cpu(1);
                Arena arena = new Arena(device);
                Trainer here = Spread.of(plan).shards(2).over(List.of(device))) {
            here.train((int) stopped.history().iterations(), progress -> {});
            assertThat(new RunFolder(folder.resolve("run"))
                            .read(arena)
                            .weights()
                            .buffer()
                            .toFloats())
                    .isEqualTo(here.weights().buffer().toFloats());
        }
    }
}
