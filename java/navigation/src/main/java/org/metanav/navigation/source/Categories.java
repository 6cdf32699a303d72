package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns the names in REVERIE's boxes into classes: mpcat40's with {@code category_mapping.tsv}, or else their own. */
final class Categories {
    private final Map<String, String> mapping = new HashMap<>();
    private final Map<String, Optional<String>> known = new ConcurrentHashMap<>();

    Categories(@Nullable Path file) throws IOException {
        if (file != null) {
            Table.read(
                    file,
                    List.of("raw_category", "mpcat40"),
                    List.of(),
                    row -> mapping.putIfAbsent(
                            key(row.optional("raw_category")), TypeNames.of(row.optional("mpcat40"))));
        }
    }

    /** Empty for a name that the mapping lacks. */
    Optional<String> typeOf(String name) {
        return known.computeIfAbsent(
                name,
                raw -> mapping.isEmpty()
                        ? Optional.of(TypeNames.of(key(raw)))
                        : Optional.ofNullable(mapping.get(key(raw))));
    }

    /** The names so far that the mapping lacks, in order. */
    List<String> unmapped() {
        return known.keySet().stream()
                .filter(name -> typeOf(name).isEmpty())
                .sorted()
                .toList();
    }

    private static String key(String name) {
        return name.replace('#', ' ').strip().toLowerCase(Locale.ROOT);
    }
}
