package org.metanav.perception;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.source.ExtractedFrames;

/**
 * Maps a segmenter's labels to classes. Its file has a name on each line, from label 0 on, or else a label and a name on
 * each line. Labels of one name share a class, and class 0 is nothing.
 */
final class ClassNames {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_LABELS = 65_536;
    private static final Pattern NUMBERED = Pattern.compile("(\\d{1,9})[\\s,;:]++(.+)");
    private static final Pattern EDGES = Pattern.compile("^[\\h\"'\\uFEFF]++|(?<![\\h\"',;])[\\h\"',;]++$");
    private static final Set<String> NOTHING = Set.of("__background__", "background", "n/a", "-");

    private final Path file;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> classOfName = new HashMap<>();
    private final int[] classOfLabel = new int[MAX_LABELS];
    private final boolean numbered;
    private int labels;

    ClassNames(Path file) throws IOException {
        this.file = file;
        List<String> lines = lines(file);
        numbered = lines.stream().anyMatch(NUMBERED.asMatchPredicate());
        Set<Integer> seen = new HashSet<>();
        for (String line : lines) {
            Matcher parts = NUMBERED.matcher(line);
            if (numbered && !parts.matches()) {
                throw bad("some lines give a label and a name, but " + quote(line) + " does not");
            }
            int label = numbered ? Integer.parseInt(parts.group(1)) : labels;
            if (label >= MAX_LABELS || !seen.add(label)) {
                throw bad("label " + label + (label >= MAX_LABELS ? " is not below " + MAX_LABELS : " is named twice"));
            }
            classOfLabel[label] = classFor(numbered ? trim(parts.group(2)) : line);
            labels = Math.max(labels, label + 1);
        }
        if (names.isEmpty()) {
            throw bad("names no class");
        }
    }

    private static List<String> lines(Path file) throws IOException {
        InputFiles.require(file, MAX_BYTES);
        try {
            return Files.readAllLines(file).stream()
                    .map(ClassNames::trim)
                    .filter(line -> !line.isEmpty())
                    .toList();
        } catch (CharacterCodingException e) {
            throw new BadFileException(file, "is not UTF-8 text", e);
        }
    }

    private static String trim(String text) {
        return EDGES.matcher(text).replaceAll("");
    }

    private int classFor(String name) throws BadFileException {
        String key = name.toLowerCase(Locale.ROOT);
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw bad("the name " + quote(name) + " holds a tab or a control character");
        }
        if (NOTHING.contains(key)) {
            return 0;
        }
        if (classOfName.putIfAbsent(key, names.size() + 1) == null) {
            names.add(name);
        }
        if (names.size() > ExtractedFrames.MAX_CLASSES) {
            throw bad("names more than " + ExtractedFrames.MAX_CLASSES + " classes; write - for those you don't need");
        }
        return classOfName.getOrDefault(key, 0);
    }

    /** The names of classes 1, 2 and so on. */
    List<String> names() {
        return List.copyOf(names);
    }

    byte classOf(int label) throws BadFileException {
        if (label < 0 || (label >= labels && !numbered)) {
            throw bad("names labels 0 to " + (labels - 1) + ", but the segmenter gave label " + label);
        }
        return label < labels ? (byte) classOfLabel[label] : 0;
    }

    void requireLabels(long count) throws BadFileException {
        if (numbered ? labels > count : labels != count) {
            throw bad("names labels 0 to " + (labels - 1) + ", but the segmenter has labels 0 to " + (count - 1));
        }
    }

    /** Where a model doesn't tell how many labels it has, a list without its background would shift every name. */
    void requireKnownStart() throws BadFileException {
        if (!numbered && classOfLabel[0] != 0) {
            throw bad("starts with " + quote(names.get(0)) + ", which could be label 0 or 1; start it with"
                    + " __background__, or put each label's number before its name");
        }
    }

    /** All that shapes the results, however the file was saved. */
    String settings() {
        return names + " " + Arrays.toString(Arrays.copyOf(classOfLabel, labels));
    }

    private BadFileException bad(String problem) {
        return new BadFileException(file, problem);
    }
}
