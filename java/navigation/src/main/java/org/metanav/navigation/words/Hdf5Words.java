package org.metanav.navigation.words;

import static org.metanav.learn.io.BadFileException.quote;

import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Node;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;
import org.metanav.learn.io.BadFileException;

/** Reads SAVN's form: an HDF5 file with a dataset for each name. Groups and links are not followed. */
final class Hdf5Words {
    static final String SIGNATURE = "\u0089HDF\r\n\u001a\n";

    private Hdf5Words() {}

    static Vocabulary read(Path file, FoundWords found) throws BadFileException {
        try (HdfFile hdf = new HdfFile(file)) {
            if (hdf.size() < hdf.getHdfBackingStorage().getSuperblock().getEndOfFileAddress()) {
                throw new BadFileException(file, "truncated: the HDF5 data ends early");
            }
            int size = 0;
            for (Node node : hdf) {
                if (node instanceof Dataset dataset && found.wants(dataset.getName())) {
                    float[] vector = vector(file, dataset);
                    if (size != 0 && vector.length != size) {
                        throw new BadFileException(
                                file,
                                quote(dataset.getName()) + " has " + vector.length + " numbers, but others have "
                                        + size);
                    }
                    size = vector.length;
                    found.add(dataset.getName(), vector);
                }
            }
            if (size == 0) {
                throw new BadFileException(file, "has no dataset that is named after a target, such as AlarmClock");
            }
            return found.ofSize(size);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            // jhdf trusts the lengths and addresses in a file.
            throw new BadFileException(file, "not a sound HDF5 file of word vectors: " + e.getMessage(), e);
        }
    }

    private static float[] vector(Path file, Dataset dataset) throws BadFileException {
        long size = dataset.getSize();
        long[] shape = dataset.getDimensionsAsLong();
        Class<?> type = dataset.getJavaType();
        if (size > WordVectors.MAX_SIZE
                || Arrays.stream(shape).noneMatch(length -> length == size && length > 0)
                || (type != float.class && type != double.class)) {
            throw new BadFileException(
                    file,
                    quote(dataset.getName()) + " is " + type.getSimpleName() + " " + Arrays.toString(shape)
                            + ", but must be a vector of 1 to " + WordVectors.MAX_SIZE + " floats");
        }
        Object values = dataset.getDataFlat();
        float[] vector = new float[(int) size];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = (float) Array.getDouble(values, i);
        }
        return vector;
    }
}
