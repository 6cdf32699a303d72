package org.metanav.navigation.words;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.metanav.learn.io.BadFileException;

/** An immutable map from target names, such as "AlarmClock", to finite vectors of one size. Names keep their given order. */
public final class WordVectors {
    public static final int MAX_SIZE = 65_536;

    private final int size;
    private final Map<String, float[]> vectors;

    private WordVectors(int size, Map<String, float[]> vectors) {
        this.size = size;
        this.vectors = vectors;
    }

    /** Copies a map of at least one vector. */
    public static WordVectors of(Map<String, float[]> vectors) {
        if (vectors.isEmpty()) {
            throw new IllegalArgumentException("at least one word vector is needed");
        }
        int size = requireSize(vectors.values().iterator().next().length);
        Map<String, float[]> copies = new LinkedHashMap<>();
        vectors.forEach((name, vector) -> {
            if (vector.length != size) {
                throw new IllegalArgumentException(
                        "the vector of " + name + " has " + vector.length + " numbers, but the first has " + size);
            }
            requireFinite(name, vector);
            copies.put(name, vector.clone());
        });
        return new WordVectors(size, copies);
    }

    /**
     * Pseudo-random unit vectors that depend on the lower-cased name alone, and are the same on every JVM. They tell
     * targets apart, but say nothing of their meaning.
     */
    public static WordVectors hashed(Collection<String> names, int size) {
        requireSize(size);
        Map<String, float[]> vectors = new LinkedHashMap<>();
        for (String name : names) {
            vectors.put(name, unitVector(new Random(fnv1a(name.toLowerCase(Locale.ROOT))), size));
        }
        return new WordVectors(size, vectors);
    }

    /**
     * Reads GloVe text, word2vec's text or binary form, or HDF5 with a dataset for each name. A name is looked up as
     * written, then as a whole in any letter case, and otherwise it is the mean of its parts: AlarmClock is the mean
     * of "alarm" and "clock".
     *
     * @throws BadFileException if a word is missing or malformed, or two of the names have the same vector
     */
    public static WordVectors read(Path file, Collection<String> names) throws IOException {
        return read(file, names, List.of());
    }

    /** Also keeps those of the optional names whose words the file has. They may share a vector. */
    public static WordVectors read(Path file, Collection<String> names, Collection<String> optional)
            throws IOException {
        List<String> wanted = Stream.concat(names.stream(), optional.stream()).toList();
        Vocabulary vocabulary = WordFile.read(file, Vocabulary.wordsFor(wanted));
        WordVectors found = available(vocabulary, wanted);
        List<String> missing = names.stream()
                .distinct()
                .filter(name -> !found.has(name))
                .map(name -> name + " (needs " + String.join(" and ", vocabulary.missingParts(name)) + ")")
                .toList();
        if (!missing.isEmpty()) {
            throw new BadFileException(file, "has no vector for " + String.join(", ", missing));
        }
        try {
            found.requireDistinct(names);
        } catch (IllegalArgumentException e) {
            throw new BadFileException(file, String.valueOf(e.getMessage()), e);
        }
        return found;
    }

    /** The number of values in each vector. */
    public int size() {
        return size;
    }

    public List<String> names() {
        return List.copyOf(vectors.keySet());
    }

    public boolean has(String name) {
        return vectors.containsKey(name);
    }

    /** A copy of the vector; throws IllegalArgumentException if there is none. */
    public float[] vector(String name) {
        float[] vector = vectors.get(name);
        if (vector == null) {
            throw new IllegalArgumentException("there is no word vector for " + name);
        }
        return vector.clone();
    }

    /** Throws IllegalArgumentException if a name has no vector, or shares it with another of {@code names}. */
    public void requireDistinct(Collection<String> names) {
        Map<List<Float>, String> owners = new HashMap<>();
        List<String> clashes = new ArrayList<>();
        for (String name : new LinkedHashSet<>(names)) {
            List<Float> key = new ArrayList<>(size);
            for (float value : vector(name)) {
                key.add(value == 0 ? 0 : value); // Float.equals tells -0 from 0, and a network does not
            }
            String owner = owners.putIfAbsent(key, name);
            if (owner != null) {
                clashes.add(owner + " and " + name);
            }
        }
        if (!clashes.isEmpty()) {
            throw new IllegalArgumentException("targets with the same word vector cannot be told apart: "
                    + String.join("; ", clashes) + ". Use a larger vocabulary, or other targets");
        }
    }

    private static WordVectors available(Vocabulary vocabulary, Collection<String> names) {
        Map<String, float[]> vectors = new LinkedHashMap<>();
        for (String name : names) {
            vocabulary.vector(name).ifPresent(vector -> vectors.put(name, vector));
        }
        return new WordVectors(vocabulary.size(), vectors);
    }

    static int requireSize(int size) {
        if (size < 1 || size > MAX_SIZE) {
            throw new IllegalArgumentException("a word vector must have 1 to " + MAX_SIZE + " numbers, not " + size);
        }
        return size;
    }

    static void requireFinite(String name, float[] vector) {
        for (float value : vector) {
            if (!Float.isFinite(value)) {
                throw new IllegalArgumentException("the vector of " + name + " holds " + value);
            }
        }
    }

    private static long fnv1a(String text) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ Byte.toUnsignedLong(next)) * 0x100000001b3L;
        }
        return hash;
    }

    private static float[] unitVector(Random random, int size) {
        double[] values = new double[size];
        double squares = 0;
        for (int i = 0; i < size; i++) {
            values[i] = random.nextGaussian();
            squares += values[i] * values[i];
        }
        float[] vector = new float[size];
        for (int i = 0; i < size; i++) {
            vector[i] = (float) (values[i] / Math.sqrt(squares));
        }
        return vector;
    }
}
