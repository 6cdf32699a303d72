package org.metanav.navigation.io;

import static org.metanav.learn.io.BadFileException.quote;

import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Node;
import io.jhdf.exceptions.HdfException;
import io.jhdf.storage.HdfBackingStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.metanav.learn.io.BadFileException;

/** The datasets at the top of an HDF5 file. Groups and links are not followed. */
public final class Hdf5File {
    /** Reads an open file. */
    public interface Reader<T> {
        T read(Hdf5File file) throws IOException;
    }

    private final Path file;
    private final Map<String, Dataset> datasets = new LinkedHashMap<>();

    private Hdf5File(Path file, HdfFile hdf) {
        this.file = file;
        for (Node node : hdf) {
            if (node instanceof Dataset dataset) {
                datasets.put(dataset.getName(), dataset);
            }
        }
    }

    /** Opens the file for the time of one reader. */
    public static <T> T read(Path file, Reader<T> reader) throws IOException {
        BadFileException.requireFile(file);
        try (HdfFile hdf = new HdfFile(file)) {
            HdfBackingStorage storage = hdf.getHdfBackingStorage();
            if (hdf.size() < storage.getSuperblock().getEndOfFileAddress()) {
                throw new BadFileException(file, "truncated: the HDF5 data ends early");
            }
            stopMapping(storage);
            return reader.read(new Hdf5File(file, hdf));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            // jhdf trusts the lengths and addresses in a file.
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new BadFileException(
                    file, "cannot be read as HDF5: " + Objects.toString(cause.getMessage(), "it is damaged"), e);
        }
    }

    /**
     * jhdf maps each dataset and chunk into memory until a collection frees it, and a process may hold only some 65,000
     * maps. After one map has failed, as this one past the end does, it reads instead.
     */
    private static void stopMapping(HdfBackingStorage storage) {
        try {
            storage.mapNoOffset(storage.size(), 1);
        } catch (HdfException expected) {
            // The failure is the point.
        }
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(datasets.keySet());
    }

    public long[] shape(String name) throws BadFileException {
        return dataset(name).getDimensionsAsLong();
    }

    /** All values of a dataset of floats of any width. The caller has checked its shape. */
    public float[] floats(String name) throws BadFileException {
        Dataset dataset = dataset(name);
        Class<?> type = dataset.getJavaType();
        Object values = type == float.class || type == double.class ? dataset.getDataFlat() : null;
        if (values instanceof double[] wide) {
            float[] narrow = new float[wide.length];
            for (int i = 0; i < wide.length; i++) {
                narrow[i] = (float) wide[i];
            }
            return narrow;
        }
        if (values instanceof float[] floats) {
            return floats;
        }
        throw bad(name, "holds no floating-point numbers");
    }

    /** A fault of one dataset. */
    public BadFileException bad(String name, String problem) {
        return new BadFileException(file, "the dataset " + quote(name) + " " + problem);
    }

    private Dataset dataset(String name) throws BadFileException {
        Dataset dataset = datasets.get(name);
        if (dataset == null) {
            throw bad(name, "is missing");
        }
        return dataset;
    }
}
