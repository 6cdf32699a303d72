package org.metanav.spark;

import org.apache.spark.api.java.JavaSparkContext;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Blueprint;
import org.metanav.navigation.run.Cluster;
import org.metanav.navigation.train.Workers;

/**
 * The executors of the caller's Spark context, for {@link org.metanav.navigation.run.Spread}. They need metanav's jars,
 * and the scenes at the driver's path. The context must outlive the trainer.
 *
 * @param device the name of each executor's device, as {@link Device#open} takes it
 */
public record SparkCluster(JavaSparkContext context, String device) implements Cluster {
    @Override
    public Workers workers(Blueprint blueprint) {
        return new SparkWorkers(context, blueprint, device, Device.defaultThreads(), () -> {});
    }
}
