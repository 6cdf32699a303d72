package org.metanav.navigation.run;

import org.metanav.navigation.train.Workers;

/** Other processes that can each hold a {@link Worker}. */
@FunctionalInterface
public interface Cluster {
    /** Workers that are built from the blueprint. */
    Workers workers(Blueprint blueprint);

    /** The service by which the command line finds the optional Spark module. */
    interface Provider {
        /**
         * A cluster that connects when its workers are asked for, and disconnects when they are closed.
         *
         * @param device the name of each executor's device
         * @param threads of this machine, for executors that are threads of this process
         */
        Cluster at(String master, String device, int threads);
    }
}
