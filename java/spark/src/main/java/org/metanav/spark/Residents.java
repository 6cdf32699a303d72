package org.metanav.spark;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.navigation.run.Blueprint;
import org.metanav.navigation.train.Worker;

/** The workers that live in this executor between its tasks: one for each task that has run at the same time. */
final class Residents {
    /** What a worker is built from. */
    record Setup(Blueprint blueprint, String device, int threads) implements Serializable {
        static final int ALL_CORES = 0;
    }

    private record Resident(String trainer, Device device, Worker worker) {}

    private static final List<Resident> IDLE = new ArrayList<>();

    private Residents() {}

    static Worker.Answer answer(String trainer, Supplier<Setup> setup, Worker.Order order, Supplier<float[]> weights)
            throws IOException {
        Resident resident = take(trainer, order);
        if (resident == null) {
            dismiss(other -> !other.equals(trainer));
            resident = open(trainer, setup.get());
        }
        try {
            return resident.worker.answer(order, weights);
        } finally {
            release(resident);
        }
    }

    /** The one that has begun the order, or else any of the trainer's. */
    private static synchronized @Nullable Resident take(String trainer, Worker.Order order) {
        Resident best = IDLE.stream()
                .filter(resident -> resident.trainer.equals(trainer))
                .max(Comparator.comparing(resident -> resident.worker.isAt(order)))
                .orElse(null);
        IDLE.remove(best);
        return best;
    }

    private static synchronized void release(Resident resident) {
        IDLE.add(resident);
    }

    /** Frees the idle workers of some trainers. They are built again if they are needed. */
    static synchronized void dismiss(Predicate<String> trainers) {
        for (Resident resident : List.copyOf(IDLE)) {
            if (trainers.test(resident.trainer)) {
                IDLE.remove(resident);
                resident.worker.close();
                resident.device.close();
            }
        }
    }

    private static Resident open(String trainer, Setup setup) throws IOException {
        int threads = setup.threads == Setup.ALL_CORES ? Device.defaultThreads() : setup.threads;
        Device device = Device.open(nameOf(setup.device), threads, setup.blueprint.precision());
        try {
            return new Resident(trainer, device, setup.blueprint.worker(device));
        } catch (IOException | RuntimeException e) {
            device.close();
            throw e;
        }
    }

    /** A GPU that Spark has given to the task takes the place of whichever was asked for. */
    private static String nameOf(String asked) {
        ResourceInformation gpus = TaskContext.get().resourcesJMap().get("gpu");
        return gpus == null || asked.equalsIgnoreCase("cpu") ? asked : "cuda:" + gpus.addresses()[0];
    }
}
