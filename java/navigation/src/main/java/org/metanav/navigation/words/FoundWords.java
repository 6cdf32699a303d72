package org.metanav.navigation.words;

import static org.metanav.learn.io.BadFileException.quote;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Collects every spelling of the wanted words from a file. A fault is an IllegalArgumentException. */
final class FoundWords {
    private final Set<String> wanted;
    private final Map<String, float[]> words = new LinkedHashMap<>();

    /** Takes words in lower case. */
    FoundWords(Set<String> wanted) {
        this.wanted = wanted;
    }

    boolean wants(String word) {
        return wanted.contains(Vocabulary.lowerCase(word));
    }

    void add(String word, float[] vector) {
        WordVectors.requireFinite(quote(word), vector);
        float[] earlier = words.putIfAbsent(word, vector);
        if (earlier != null && !Arrays.equals(earlier, vector)) {
            throw new IllegalArgumentException(
                    quote(word) + " came earlier with another vector; remove one of the two");
        }
    }

    Vocabulary ofSize(int size) {
        return new Vocabulary(size, words);
    }
}
