package org.metanav.spark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.DeviceException;
import org.metanav.navigation.run.Blueprint;
import org.metanav.navigation.train.Worker;
import org.metanav.navigation.train.Workers;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * The driver's side. Each sweep is a Spark job with a task for each order, which prefers the executor that answered the
 * sweep before. If Spark runs it elsewhere, the worker there repeats the earlier sweeps.
 */
final class SparkWorkers implements Workers {
    /** All executors count as started when no other has joined for this long. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final ClassTag<byte[]> BYTES = ClassTag.apply(byte[].class);

    private final JavaSparkContext context;
    private final Runnable disconnect;
    private final String trainer = UUID.randomUUID().toString();
    private final Residents.Setup setup;
    private @Nullable Broadcast<byte[]> sentSetup;
    private @Nullable Broadcast<float[]> weights;
    private List<String> places = List.of();
    private boolean closed;

    /** The threads are shared by the executors of a local master. */
    SparkWorkers(JavaSparkContext context, Blueprint blueprint, String device, int threads, Runnable disconnect) {
        this.context = context;
        this.disconnect = disconnect;
        int each = context.isLocal()
                ? Math.max(1, threads / executors())
                : context.getConf().getInt("spark.executor.cores", Residents.Setup.ALL_CORES);
        setup = new Residents.Setup(blueprint, device, each);
    }

    @Override
    public int count() {
        int promised = context.getConf().getInt("spark.executor.instances", 0);
        if (context.isLocal() || promised > 0) {
            return context.isLocal() ? executors() : promised;
        }
        long start = System.nanoTime();
        long changed = start;
        int count = 0;
        while (count == 0 || System.nanoTime() - changed < SETTLING.toNanos()) {
            if (context.sc().isStopped() || (count == 0 && System.nanoTime() - start > PATIENCE.toNanos())) {
                throw new DeviceException("no executor has started for the Spark master " + context.master());
            }
            LockSupport.parkNanos(POLL.toNanos());
            int now = executors();
            changed = now == count ? changed : System.nanoTime();
            count = now;
        }
        return count;
    }

    /** Spark lists the driver among them. */
    private int executors() {
        return context.isLocal()
                ? context.defaultParallelism()
                : Math.max(0, context.statusTracker().getExecutorInfos().length - 1);
    }

    @Override
    public int begin(float[] values) {
        if (closed || context.sc().isStopped()) {
            throw new DeviceException("the Spark context has stopped, or the trainer is closed");
        }
        if (sentSetup == null) {
            sentSetup = context.broadcast(Wire.bytesOf(setup));
        }
        Broadcast<float[]> earlier = weights;
        weights = context.broadcast(values);
        drop(earlier);
        places = List.of();
        return Math.max(1, executors());
    }

    @Override
    public List<Worker.Answer> carryOut(List<Worker.Order> orders) {
        List<Tuple2<byte[], Seq<String>>> placed = new ArrayList<>();
        for (int i = 0; i < orders.size(); i++) {
            List<String> preferred = places.isEmpty() ? List.of() : List.of(places.get(i));
            placed.add(new Tuple2<>(Wire.bytesOf(orders.get(i)), seq(preferred)));
        }
        List<Errand.Reply> replies;
        try {
            replies = collect(JavaRDD.fromRDD(context.sc().makeRDD(seq(placed), BYTES), BYTES)
                    .map(new Errand(trainer, Objects.requireNonNull(sentSetup), Objects.requireNonNull(weights))));
        } catch (SparkException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            String reason =
                    String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
            throw new DeviceException("Spark gave up on a batch: " + reason, e);
        }
        places = replies.stream().map(Errand.Reply::place).toList();
        return replies.stream().map(Errand.Reply::answer).toList();
    }

    /** Scala declares no checked exceptions. */
    @SuppressWarnings("CheckedExceptionNotThrown")
    private static List<Errand.Reply> collect(JavaRDD<byte[]> job) throws SparkException {
        return job.collect().stream()
                .map(bytes -> Wire.read(bytes, Errand.Reply.class))
                .toList();
    }

    private static <T> Seq<T> seq(List<T> list) {
        return CollectionConverters.asScala(list).toList();
    }

    private static void drop(@Nullable Broadcast<?> broadcast) {
        if (broadcast != null) {
            broadcast.destroy();
        }
    }

    /** Workers in other processes stay until their executors end, or serve another trainer. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            Residents.dismiss(trainer::equals);
            if (!context.sc().isStopped()) {
                drop(weights);
                drop(sentSetup);
            }
        } finally {
            disconnect.run();
        }
    }
}
