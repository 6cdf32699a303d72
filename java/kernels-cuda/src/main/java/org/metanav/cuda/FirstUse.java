package org.metanav.cuda;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.metanav.kernels.Device;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.Launches;
import org.metanav.kernels.Precision;
import org.metanav.kernels.conformance.Conformance;

/** The features that give right results on a GPU, and why the others are off. */
record FirstUse(Set<Feature> features, List<String> notes) {
    /** Told that the GPU has this few, small products take the tiles that large ones take. */
    private static final int FEW_MULTIPROCESSORS = 2;

    /** Runs small cases of our kernels, alone and then with each feature. If our own kernels fail, it throws. */
    static FirstUse check(Gpu gpu, Precision precision, Set<Feature> wanted) {
        try {
            run(gpu, precision, Set.of(), Conformance.quickCases());
            run(
                    new Gpu(gpu.ordinal(), gpu.name(), FEW_MULTIPROCESSORS, gpu.splitsFloats()),
                    precision,
                    Set.of(),
                    casesOf(Feature.CUBLAS));
        } catch (Conformance.Failure e) {
            throw new DeviceException(gpu.name() + " failed its first-use check (" + e.getMessage() + ")", e);
        }
        Set<Feature> passed = EnumSet.noneOf(Feature.class);
        List<String> notes = new ArrayList<>();
        for (Feature feature : wanted) {
            String off = "cuda:" + gpu.ordinal() + " runs without " + feature + ": ";
            try {
                Launches used = run(gpu, precision, Set.of(feature), casesOf(feature));
                if (used.replayed() + used.libraryCalls() > 0) {
                    passed.add(feature);
                } else {
                    notes.add(off + "it declined the first-use check's work.");
                }
            } catch (LinkageError e) {
                notes.add(off + "the library was not found, so metanav's own kernels serve.");
            } catch (Conformance.Failure | DeviceException e) {
                notes.add(off + "the first-use check failed (" + e.getMessage() + ").");
            }
        }
        return new FirstUse(passed, notes);
    }

    private static List<Conformance> casesOf(Feature feature) {
        String prefix = switch (feature) {
            case GRAPHS -> "replay";
            case CUBLAS -> "product";
            case CUDNN -> "convolve";
        };
        return Conformance.quickCases().stream()
                .filter(check -> check.toString().startsWith(prefix))
                .toList();
    }

    /** Libraries take work of any size here. */
    private static Launches run(Gpu gpu, Precision precision, Set<Feature> features, List<Conformance> cases) {
        try (Device device = Device.over(CudaBackend.open(gpu, precision, features, 0))) {
            cases.forEach(check -> check.run(device));
            return device.launches();
        }
    }
}
