package org.metanav.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Cluster;
import org.metanav.navigation.run.Spread;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.Optimisation;
import org.metanav.navigation.train.Progress;
import org.metanav.navigation.train.Trainer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where the tasks of a meta-batch are computed. */
@Command
final class SpreadOptions {
    private static final String DEVICE = "--device";

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--spark",
            paramLabel = "MASTER",
            description =
                    "Split each batch over Spark executors, each on its own --device. Under spark-submit: submit.",
            order = 91)
    @Nullable
    String master;

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "The parts of a batch (default: one for each device or executor). They change the rounding.",
            order = 92)
    @Nullable
    Integer shards;

    private List<String> devices = List.of();

    /** The first also stands for --device, so that the command opens no other. */
    @Option(
            names = "--devices",
            paramLabel = "A,B",
            description = "Split each batch over these devices, such as cuda:0,cuda:1. They share --threads.",
            order = 90)
    void devices(@Nullable String names) {
        devices = names == null
                ? List.of()
                : Stream.of(names.split(",", -1)).map(String::strip).toList();
        if (!devices.isEmpty()) {
            command.findOption(DEVICE).setValue(devices.get(0));
        }
    }

    Trainer trainer(TrainingPlan plan, Device device) {
        if (master == null && devices.isEmpty() && shards == null) {
            return plan.trainer(device);
        }
        if (!devices.isEmpty()
                && (master != null || command.commandLine().getParseResult().hasMatchedOption(DEVICE))) {
            throw new IllegalArgumentException(
                    "give --devices or " + (master != null ? "--spark" : DEVICE) + ", not both");
        }
        Spread spread = shards == null ? Spread.of(plan) : Spread.of(plan).shards(shards);
        if (master != null) {
            return spread.over(spark().at(master, command.findOption(DEVICE).getValue(), device.threads()), device);
        }
        return devices.size() > 1 ? onDevices(spread, device) : spread.over(List.of(device));
    }

    private static Cluster.Provider spark() {
        return ServiceLoader.load(Cluster.Provider.class, SpreadOptions.class.getClassLoader())
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("--spark needs metanav-spark and Apache Spark on the class path:"
                                + " give it on the command line of a checkout's ./metanav, or use spark-submit"));
    }

    private Trainer onDevices(Spread spread, Device main) {
        List<Device> opened = new ArrayList<>();
        try {
            for (String name : devices) {
                opened.add(Device.open(name, Math.max(1, main.threads() / devices.size()), main.precision()));
            }
            return new OwningDevices(spread.over(opened), opened);
        } catch (RuntimeException e) {
            opened.forEach(Device::close);
            throw e;
        }
    }

    private record OwningDevices(Trainer trainer, List<Device> devices) implements Trainer {
        @Override
        public Optimisation optimisation() {
            return trainer.optimisation();
        }

        @Override
        public Progress iterate() {
            return trainer.iterate();
        }

        @Override
        public void close() {
            trainer.close();
            devices.forEach(Device::close);
        }
    }
}
