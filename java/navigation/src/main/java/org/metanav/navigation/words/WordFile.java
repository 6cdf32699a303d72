package org.metanav.navigation.words;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Set;
import org.metanav.learn.io.BadFileException;

/** Tells the formats of word vectors apart by their first bytes, since their file names follow no rule. */
final class WordFile {
    private static final int HEAD_BYTES = 1 << 19;

    private WordFile() {}

    /** Keeps every spelling of the {@code wanted} words, which are in lower case. */
    static Vocabulary read(Path file, Set<String> wanted) throws IOException {
        BadFileException.requireFile(file);
        FoundWords found = new FoundWords(wanted);
        // A buffer asks how much is available, which the streams of Files can't answer for a pipe.
        try (InputStream bytes = new BufferedInputStream(new FileInputStream(file.toFile()), HEAD_BYTES)) {
            bytes.mark(HEAD_BYTES);
            String head = new String(bytes.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
            bytes.reset();
            if (head.startsWith(Hdf5Words.SIGNATURE)) {
                return Hdf5Words.read(file, found);
            }
            return BinaryWords.startsWith(head)
                    ? BinaryWords.read(file, bytes, found)
                    : TextWords.read(file, bytes, found);
        }
    }
}
