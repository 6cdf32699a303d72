package org.metanav.navigation.words;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.RowLimit;

/**
 * Streams lines of a word and its numbers. Only the first line and those of wanted words are parsed, since published
 * files have millions. Spaces and tabs separate fields, or else the commas or semicolons of the first vector: other
 * white space occurs inside words.
 */
final class TextWords {
    private static final int BUFFER_CHARS = 1 << 16;
    private static final Pattern BLANKS = Pattern.compile("[ \t]+");
    private static final Pattern DELIMITED = Pattern.compile("[^ \t,;]*+([,;])(?: ?[^ \t,;]++\\1)*+ ?[^ \t,;]++");
    private static final Pattern WORD2VEC_HEADER = Pattern.compile("\\d++(?:[ \t]++|[,;])(\\d{1,9})[,;]*+");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
    private static final Pattern NOT_TEXT = Pattern.compile("[\\x00-\\x08\\x0E-\\x1F]");

    private final Path file;
    private final FoundWords found;
    private Pattern separator = BLANKS;
    private long lineNumber = 1;
    private boolean sawVector;

    /** The numbers in a vector, and the line that says so. Both are zero until one does. */
    private int size;

    private long sizeLine;

    private TextWords(Path file, FoundWords found) {
        this.file = file;
        this.found = found;
    }

    static Vocabulary read(Path file, InputStream bytes, FoundWords found) throws IOException {
        // This decoder replaces bad bytes, which published files have in words that nobody wants.
        return new TextWords(file, found).scan(new RowLimit(new InputStreamReader(bytes, StandardCharsets.UTF_8)));
    }

    private Vocabulary scan(RowLimit text) throws IOException {
        BufferedReader lines = new BufferedReader(text, BUFFER_CHARS);
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                accept(line.startsWith("\uFEFF") ? line.substring(1) : line);
                text.rowEnded();
                lineNumber++;
            }
        } catch (IllegalArgumentException e) {
            throw bad(String.valueOf(e.getMessage()));
        }
        if (!sawVector) {
            throw new BadFileException(file, "holds no word vectors");
        }
        return found.ofSize(size);
    }

    private void accept(String untrimmed) throws BadFileException {
        if (!sawVector && NOT_TEXT.matcher(untrimmed).find()) {
            throw bad("not UTF-8 text, binary word2vec or HDF5; unpack an archive, and save UTF-16 as UTF-8");
        }
        String line = untrimmed.trim();
        if (line.chars().allMatch(each -> each == ',' || each == ';')) {
            return;
        }
        if (size == 0) {
            Matcher header = WORD2VEC_HEADER.matcher(line);
            if (header.matches()) {
                setSize(Integer.parseInt(header.group(1)));
                return;
            }
        }
        if (!sawVector) {
            Matcher delimited = DELIMITED.matcher(line);
            separator = delimited.matches() ? Pattern.compile(delimited.group(1) + " ?") : BLANKS;
            checkFirstVector(separator.split(unquoted(line), -1));
            sawVector = true;
        }
        Matcher wordEnd = separator.matcher(line);
        if (found.wants(unquoted(wordEnd.find() ? line.substring(0, wordEnd.start()) : line))) {
            keep(separator.split(unquoted(line), -1));
        }
    }

    /** A table's cells may be quoted. In GloVe's own form, a quote is a word. */
    private String unquoted(String text) {
        return separator.equals(BLANKS) ? text : text.replace("\"", "");
    }

    private void checkFirstVector(String[] fields) throws BadFileException {
        int firstNumber = 1;
        while (firstNumber < fields.length && !isNumeric(fields[firstNumber])) {
            firstNumber++;
        }
        if (firstNumber == fields.length) {
            throw bad("expected a word and its numbers, with decimal points and one kind of separator, but found "
                    + quote(String.join(" ", fields)));
        }
        if (size == 0) {
            setSize(fields.length - firstNumber);
        }
    }

    private void setSize(int numbers) {
        size = WordVectors.requireSize(numbers);
        sizeLine = lineNumber;
    }

    private void keep(String[] fields) throws BadFileException {
        String word = fields[0];
        int numbers = fields.length - 1;
        if (numbers > size && !isNumeric(fields[1])) {
            return; // a token with spaces in it, which only starts with a wanted word
        }
        if (numbers != size) {
            throw bad(quote(word) + " has " + numbers + " numbers, but line " + sizeLine + " sets the size to " + size);
        }
        float[] vector = new float[size];
        for (int i = 0; i < size; i++) {
            String field = fields[i + 1];
            vector[i] = DECIMAL.matcher(field).matches() ? Float.parseFloat(field) : Float.NaN;
            if (!Float.isFinite(vector[i])) {
                throw bad(quote(word) + " has " + quote(field) + ", which is not a finite decimal number");
            }
        }
        found.add(word, vector);
    }

    /** Whether a field is meant as a number, even one that will be refused. */
    private static boolean isNumeric(String field) {
        return DECIMAL.matcher(field).matches() || field.matches("(?i)[-+]?(nan|inf|infinity)");
    }

    private BadFileException bad(String problem) {
        return new BadFileException(file, "line " + lineNumber + ": " + problem);
    }
}
