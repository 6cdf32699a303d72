package org.metanav.navigation.run;

import java.util.List;
import java.util.Locale;
import org.metanav.kernels.Device;
import org.metanav.navigation.train.MetaTrainer;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Trainer;

/**
 * Trainers that split each batch of a plan into shards, and compute those side by side. The number of shards changes the
 * result by rounding. Where they are computed doesn't, on one kind of device.
 */
public final class Spread {
    private final TrainingPlan plan;
    private final int shards;

    private Spread(TrainingPlan plan, int shards) {
        this.plan = plan;
        this.shards = shards;
    }

    /** With a shard for each device or executor. */
    public static Spread of(TrainingPlan plan) {
        Settings.Method method = plan.run().settings().method();
        if (method.isOnline()) {
            throw new IllegalArgumentException("only the methods that adapt between episodes split their batches, and "
                    + method.name().toLowerCase(Locale.ROOT).replace('_', '-')
                    + " is not one of them: train it on one device");
        }
        return new Spread(plan, MetaTrainer.SHARD_PER_WORKER);
    }

    /** With this many shards, at most one for each task of a batch. */
    public Spread shards(int count) {
        Settings.requireWithin("shards", count, 1, Settings.MAX_TASKS);
        return new Spread(plan, count);
    }

    /** The first device holds the weights too. The devices must outlive the trainer. */
    public Trainer over(List<Device> devices) {
        Run run = plan.run();
        return new MetaTrainer(List.copyOf(devices), run.agent(), plan.allTasks(), run.settings(), shards);
    }

    /** The device holds the weights, and takes the outer steps. */
    public Trainer over(Cluster cluster, Device device) {
        Run run = plan.run();
        Blueprint blueprint = Blueprint.of(plan, device.precision());
        return new MetaTrainer(
                device, run.agent(), plan.allTasks(), run.settings(), () -> cluster.workers(blueprint), shards);
    }
}
