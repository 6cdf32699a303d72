package org.metanav.benchmarks;

import java.util.Map;
import java.util.function.Supplier;
import org.metanav.learn.io.HostTensor;

/** Work that can be checked and timed. Its memory lives until its device is closed. */
interface Workload {
    /** Does the work for the first time, and returns what can be checked. */
    Map<String, HostTensor> firstResult();

    /** Does the work once more. The device may still be busy afterwards. */
    void run();

    /** Work that gives its result every time. */
    static Workload of(Supplier<Map<String, HostTensor>> work) {
        return new Workload() {
            @Override
            public Map<String, HostTensor> firstResult() {
                return work.get();
            }

            @Override
            public void run() {
                firstResult();
            }
        };
    }
}
