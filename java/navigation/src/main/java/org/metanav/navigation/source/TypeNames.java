package org.metanav.navigation.source;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names of classes. All formats spell them as iTHOR does, so that a class has one name and its words have vectors. */
final class TypeNames {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Set<String> BACKGROUND =
            Set.of("Ceiling", "Floor", "Misc", "Remove", "Unknown", "Unlabeled", "Void", "Wall");
    private static final Set<String> STRUCTURE =
            Set.of("Beam", "Column", "Door", "Objects", "Railing", "Stairs", "Window");

    private TypeNames() {}

    /** Turns "dining table" and "tv_monitor" into DiningTable and TvMonitor. */
    static String of(String name) {
        String type = BETWEEN_WORDS
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining());
        return type.isEmpty() ? "Unlabeled" : type;
    }

    /** Neither a target nor drawn from boxes. */
    static boolean isBackground(String type) {
        return BACKGROUND.contains(type);
    }

    /** Drawn, but no target in Matterport3D. */
    static boolean isStructure(String type) {
        return STRUCTURE.contains(type);
    }
}
