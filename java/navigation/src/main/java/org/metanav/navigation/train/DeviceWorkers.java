package org.metanav.navigation.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.metanav.kernels.Device;
import org.metanav.navigation.world.Jobs;

/** A worker on each of some devices of this machine, each with a thread. */
final class DeviceWorkers implements Workers {
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "metanav-worker");
        thread.setDaemon(true);
        return thread;
    });
    private final Worker[] workers;
    private float[] weights = new float[0];

    DeviceWorkers(List<Device> devices, Function<Device, Worker> opener) {
        workers = new Worker[devices.size()];
        try {
            together(workers.length, i -> workers[i] = opener.apply(devices.get(i)));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    Worker first() {
        return workers[0];
    }

    @Override
    public int count() {
        return workers.length;
    }

    @Override
    public int begin(float[] values) {
        weights = values;
        return workers.length;
    }

    @Override
    public List<Worker.Answer> carryOut(List<Worker.Order> orders) {
        return together(orders.size(), i -> workers[i].answer(orders.get(i), () -> weights));
    }

    /** The first job runs on the caller's thread. All have ended before a failure is thrown. */
    private <T> List<T> together(int count, IntFunction<T> job) {
        List<CompletableFuture<T>> jobs = new ArrayList<>();
        for (int i = count - 1; i >= 0; i--) {
            int number = i;
            jobs.add(0, CompletableFuture.supplyAsync(() -> job.apply(number), i == 0 ? Runnable::run : threads));
        }
        return Jobs.await(jobs);
    }

    @Override
    public void close() {
        threads.shutdown();
        Arrays.stream(workers).filter(Objects::nonNull).forEach(Worker::close);
    }
}
