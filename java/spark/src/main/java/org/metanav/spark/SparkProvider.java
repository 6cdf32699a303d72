package org.metanav.spark;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.metanav.kernels.DeviceException;
import org.metanav.navigation.run.Cluster;

/** Gives the command line a Spark context of its own. System properties named {@code spark.*} configure it. */
public final class SparkProvider implements Cluster.Provider {
    /** In place of a master: the one that spark-submit was given. */
    private static final String SUBMIT = "submit";

    private static final Pattern LOCAL_CLUSTER = Pattern.compile("local-cluster\\[\\s*(\\d+)");

    /** Spark stops its context in one of Hadoop's shutdown hooks, which has a lower priority than this. */
    private static final int BEFORE_SPARK = 100;

    private static final long MOST_SECONDS_TO_FINISH = 120;

    @Override
    public Cluster at(String master, String device, int threads) {
        return blueprint -> {
            JavaSparkContext context = connect(master);
            CountDownLatch stopped = new CountDownLatch(1);
            // After Ctrl-C the iteration that is under way still needs its executors.
            ShutdownHookManager.get()
                    .addShutdownHook(() -> await(stopped), BEFORE_SPARK, MOST_SECONDS_TO_FINISH, TimeUnit.SECONDS);
            return new SparkWorkers(context, blueprint, device, threads, () -> {
                context.stop();
                stopped.countDown();
            });
        };
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static JavaSparkContext connect(String master) {
        SparkConf settings = new SparkConf()
                .setIfMissing("spark.app.name", "metanav")
                .setIfMissing("spark.ui.enabled", "false")
                .setIfMissing("spark.log.level", "WARN")
                .setIfMissing("spark.driver.maxResultSize", "0");
        if (!master.equals(SUBMIT)) {
            settings.setMaster(master);
        } else if (!settings.contains("spark.master")) {
            throw new IllegalArgumentException(
                    "--spark submit takes its master from spark-submit, which didn't start this");
        }
        String chosen = settings.get("spark.master");
        if (chosen.startsWith("local")) {
            settings.setIfMissing("spark.driver.host", "127.0.0.1");
        }
        Matcher trial = LOCAL_CLUSTER.matcher(chosen);
        if (trial.lookingAt()) {
            settings.setIfMissing("spark.executor.instances", trial.group(1));
        }
        if (!chosen.matches("local(\\[.*)?")) {
            settings.setIfMissing("spark.jars", ownJars());
        }
        try {
            return open(settings);
        } catch (SparkException | IllegalStateException | IllegalArgumentException e) {
            throw new DeviceException("Spark can't start with the master '" + chosen + "': " + e.getMessage(), e);
        }
    }

    /** Scala declares no checked exceptions. */
    @SuppressWarnings("CheckedExceptionNotThrown")
    private static JavaSparkContext open(SparkConf settings) throws SparkException {
        return new JavaSparkContext(settings);
    }

    /** The jars of the class path, but for those in Spark's own folder, which executors have. */
    private static String ownJars() {
        URI spark = URI.create(SparkContext.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString());
        Path sparkFolder = Path.of(spark).getParent();
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar"))
                .map(entry -> Path.of(entry).toAbsolutePath().normalize())
                .filter(jar -> !Objects.equals(jar.getParent(), sparkFolder))
                .map(jar -> jar.toUri().toString())
                .collect(Collectors.joining(","));
    }
}
