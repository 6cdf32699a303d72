package org.metanav.navigation.words;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.Hdf5File;

/** Reads SAVN's form: an HDF5 file with a dataset for each name. */
final class Hdf5Words {
    static final String SIGNATURE = "\u0089HDF\r\n\u001a\n";

    private Hdf5Words() {}

    static Vocabulary read(Path file, FoundWords found) throws IOException {
        return Hdf5File.read(file, hdf -> {
            int size = 0;
            for (String name : hdf.names().stream().filter(found::wants).toList()) {
                float[] vector = vector(hdf, name);
                if (size != 0 && vector.length != size) {
                    throw hdf.bad(name, "has " + vector.length + " numbers, but others have " + size);
                }
                size = vector.length;
                found.add(name, vector);
            }
            if (size == 0) {
                throw new BadFileException(file, "has no dataset that is named after a target, such as AlarmClock");
            }
            return found.ofSize(size);
        });
    }

    /** Axes of length 1 are allowed. */
    private static float[] vector(Hdf5File hdf, String name) throws BadFileException {
        long[] shape = hdf.shape(name);
        if (Arrays.stream(shape).filter(length -> length != 1).count() > 1
                || Arrays.stream(shape).anyMatch(length -> length < 1 || length > WordVectors.MAX_SIZE)) {
            throw hdf.bad(
                    name,
                    "has the shape " + Arrays.toString(shape) + ", but must be a vector of 1 to " + WordVectors.MAX_SIZE
                            + " floats");
        }
        return hdf.floats(name);
    }
}
