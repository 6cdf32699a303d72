package org.metanav.navigation.words;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/**
 * Streams word2vec's binary form: a line with the count and the size, and then each word, a space and its numbers as
 * little-endian float32. Some writers end each vector with a newline.
 */
final class BinaryWords {
    private static final int MAX_WORD_BYTES = 4096;
    private static final Pattern START = Pattern.compile("\\d{1,12} (\\d{1,8})\\r?\\n[^ \\t\\r\\n]++ ");
    private static final Pattern TEXT = Pattern.compile("[ -~\\t\\r\\n]*+");

    private BinaryWords() {}

    /** The text form has the same header, so the first vector decides. {@code head} has a character for each byte. */
    static boolean startsWith(String head) {
        Matcher start = START.matcher(head);
        if (!start.lookingAt()) {
            return false;
        }
        int size = Integer.parseInt(start.group(1));
        String vector = head.substring(start.end(), Math.min(head.length(), start.end() + size * Float.BYTES));
        // Short numbers take less room than floats, and the next word may be in any script.
        int lineEnd = vector.indexOf('\n', 2 * size - 1);
        return !TEXT.matcher(lineEnd < 0 ? vector : vector.substring(0, lineEnd))
                .matches();
    }

    static Vocabulary read(Path file, InputStream bytes, FoundWords found) throws IOException {
        long count = Long.parseLong(textUntil(' ', bytes));
        long done = 0;
        try {
            String sizeField = textUntil('\n', bytes);
            if (sizeField.endsWith("\r")) {
                throw new BadFileException(file, "is binary, but its line ends were changed to CRLF; copy it anew");
            }
            int size = WordVectors.requireSize(Integer.parseInt(sizeField));
            ByteBuffer numbers = ByteBuffer.allocate(size * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            if (Files.isRegularFile(file) && Files.size(file) / numbers.capacity() < count) {
                throw new EOFException();
            }
            for (; done < count; done++) {
                String word = textUntil(' ', bytes);
                if (bytes.readNBytes(numbers.array(), 0, numbers.capacity()) < numbers.capacity()) {
                    throw new EOFException();
                }
                if (found.wants(word)) {
                    float[] vector = new float[size];
                    numbers.asFloatBuffer().get(vector);
                    found.add(word, vector);
                }
            }
            if (!new String(bytes.readNBytes(MAX_WORD_BYTES), StandardCharsets.ISO_8859_1).isBlank()) {
                throw new BadFileException(file, "holds more than the " + count + " binary vectors of its header");
            }
            return found.ofSize(size);
        } catch (EOFException e) {
            throw new BadFileException(
                    file, "truncated: it ends before the " + count + " binary vectors of its header", e);
        } catch (IllegalArgumentException e) {
            throw new BadFileException(file, "binary vector " + (done + 1) + ": " + e.getMessage(), e);
        }
    }

    private static String textUntil(char end, InputStream bytes) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int next = bytes.read(), length = 1; next != end; next = bytes.read(), length++) {
            if (next < 0) {
                throw new EOFException();
            }
            if (length > MAX_WORD_BYTES) {
                throw new IllegalArgumentException("its word is longer than " + MAX_WORD_BYTES + " bytes");
            }
            if (next != '\n') {
                text.write(next);
            }
        }
        return text.toString(StandardCharsets.UTF_8);
    }
}
