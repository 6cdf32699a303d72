package org.metanav.navigation.train;

import java.util.List;

/** The {@link Worker}s of one trainer, on this machine or on others. One thread uses them at a time. */
public interface Workers extends AutoCloseable {
    /** How many there are, once all that are expected have started. */
    int count();

    /** Starts a batch at these weights, and returns how many orders can be carried out at once: one or more. */
    int begin(float[] weights);

    /** Answers the orders, in their order. Within a batch, the same worker should get the n-th order each time. */
    List<Worker.Answer> carryOut(List<Worker.Order> orders);

    @Override
    void close();
}
