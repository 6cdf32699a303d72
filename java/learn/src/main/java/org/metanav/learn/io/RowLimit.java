package org.metanav.learn.io;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Stands below a parser's buffer, and stops an endless row before it fills the heap. */
public final class RowLimit extends FilterReader {
    private static final int MAX_CHARS = 1 << 22;

    private long sinceLastRow;

    public RowLimit(Reader text) {
        super(text);
    }

    /** Call it for each row that the parser gives. */
    public void rowEnded() {
        sinceLastRow = 0;
    }

    /** Throws IllegalArgumentException once a row is too long. */
    @Override
    public int read(char[] buffer, int first, int length) throws IOException {
        int count = super.read(buffer, first, length);
        sinceLastRow += count;
        if (sinceLastRow > MAX_CHARS) {
            throw new IllegalArgumentException("longer than " + MAX_CHARS + " characters");
        }
        return count;
    }
}
