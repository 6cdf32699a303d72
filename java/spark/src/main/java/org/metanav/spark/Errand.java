package org.metanav.spark;

import java.io.IOException;
import java.io.Serializable;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.BlockManagerId;
import org.metanav.navigation.train.Worker;

/** The Spark task that takes an order to a worker. An executor fetches a broadcast only if it needs it. */
record Errand(String trainer, Broadcast<byte[]> setup, Broadcast<float[]> weights) implements Function<byte[], byte[]> {
    /** The place is this executor, as Spark spells a preferred location. */
    record Reply(Worker.Answer answer, String place) implements Serializable {}

    @Override
    public byte[] call(byte[] bytes) throws IOException {
        Worker.Order order = Wire.read(bytes, Worker.Order.class);
        Worker.Answer answer =
                Residents.answer(trainer, () -> Wire.read(setup.value(), Residents.Setup.class), order, weights::value);
        BlockManagerId here = SparkEnv.get().blockManager().blockManagerId();
        return Wire.bytesOf(new Reply(answer, "executor_" + here.host() + "_" + here.executorId()));
    }
}
