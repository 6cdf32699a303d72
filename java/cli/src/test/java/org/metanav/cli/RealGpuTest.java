package org.metanav.cli;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.metanav.kernels.Device;
import org.metanav.kernels.DeviceException;

class RealGpuTest extends GpuChecks {
    @Test
    void logTrainsAsOnTheCpu() throws IOException, InterruptedException {
        compareLogTraining();
    }

    @Test
    void theOtherMethodsTrainAsOnTheCpu() throws IOException, InterruptedException {
        compareOtherMethods();
    }

    @Test
    void aHostProgramGetsTheCpusResultsOnItsOwnMemoryAndStream() throws IOException, InterruptedException {
        compareEmbedding();
    }

    @Override
    Jvm jvm() {
        try {
            Device.gpuCount();
        } catch (DeviceException e) {
            abort("skipped: " + e.getMessage());
        }
        return Jvm.with();
    }
}
