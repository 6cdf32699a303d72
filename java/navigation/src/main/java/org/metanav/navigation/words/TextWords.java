package org.metanav.navigation.words;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/**
 * Streams lines of a word and its numbers. Only the first line and those of wanted words are parsed, since published
 * files have millions. Spaces and tabs separate fields, or else the commas or semicolons of the first vector: other
 * white space occurs inside words.
 */
final class TextWords {
    private static final int BUFFER_CHARS = 1 << 16;
    private static final int MAX_LINE_CHARS = 64 * WordVectors.MAX_SIZE;
    private static final Pattern BLANKS = Pattern.compile("[ \t]+");
    private static final Pattern DELIMITED = Pattern.compile("[^ \t,;]*+([,;])(?: ?[^ \t,;]++\\1)*+ ?[^ \t,;]++");
    private static final Pattern WORD2VEC_HEADER = Pattern.compile("\\d+[ \t]+\\d{1,9}");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
    private static final Pattern NOT_TEXT = Pattern.compile("[\\x00-\\x08\\x0E-\\x1F]");

    private final Path file;
    private final FoundWords found;
    private Pattern separator = BLANKS;
    private long lineNumber;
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
        return new TextWords(file, found).scan(new InputStreamReader(bytes, StandardCharsets.UTF_8));
    }

    private Vocabulary scan(Reader text) throws IOException {
        BufferedReader lines = new BufferedReader(new ShortLines(text), BUFFER_CHARS);
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                lineNumber++;
                accept(line.startsWith("\uFEFF") ? line.substring(1) : line);
            }
        } catch (IllegalArgumentException e) {
            throw bad(String.valueOf(e.getMessage()));
        }
        if (!sawVector) {
            throw new BadFileException(file, "holds no word vectors");
        }
        return found.ofSize(size);
    }

    /** Stops a line that would fill the heap. */
    private final class ShortLines extends FilterReader {
        private long sinceLineEnd;

        ShortLines(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] buffer, int first, int length) throws IOException {
            int count = super.read(buffer, first, length);
            int end = first + count;
            while (end > first && buffer[end - 1] != '\n' && buffer[end - 1] != '\r') {
                end--;
            }
            sinceLineEnd = end > first ? first + count - end : sinceLineEnd + count;
            if (sinceLineEnd > MAX_LINE_CHARS) {
                lineNumber++;
                throw bad("longer than " + MAX_LINE_CHARS + " characters, so it is no word vector");
            }
            return count;
        }
    }

    private void accept(String untrimmed) throws BadFileException {
        if (!sawVector && NOT_TEXT.matcher(untrimmed).find()) {
            throw bad("not UTF-8 text, binary word2vec or HDF5; unpack an archive, and save UTF-16 as UTF-8");
        }
        String line = untrimmed.trim();
        if (line.chars().allMatch(each -> each == ',' || each == ';')) {
            return;
        }
        if (size == 0 && WORD2VEC_HEADER.matcher(line).matches()) {
            setSize(Integer.parseInt(BLANKS.split(line, -1)[1]));
            return;
        }
        if (!sawVector) {
            Matcher delimited = DELIMITED.matcher(line);
            separator = delimited.matches() ? Pattern.compile(delimited.group(1) + " ?") : BLANKS;
            checkFirstVector(separator.split(line, -1));
            sawVector = true;
        }
        if (found.wants(separator.split(line, 2)[0])) {
            keep(separator.split(line, -1));
        }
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
