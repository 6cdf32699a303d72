package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.RowLimit;

/**
 * The row that names a table's columns, and the delimiter that splits it. Titles and notes may stand above it.
 *
 * @param row its place among the file's records, from 1, empty ones included
 */
public record CsvHeader(char delimiter, long row, List<String> names) {
    private static final int HEADER_SEARCH_CHARS = 1 << 20;
    private static final int ROWS_SEARCHED = 100;
    private static final int NAMES_LISTED = 40;
    private static final Pattern NUMBER_LIKE = Pattern.compile("[-+]?[\\d.,][-+\\d.,eE'\\h]*");
    private static final Pattern IGNORED_IN_NAMES = Pattern.compile("[-_\\h\\v]");

    /** A row that names the wanted column, and whether a number was seen below that name. */
    private record Candidate(CsvHeader header, boolean aboveNumber) {}

    /** Takes a table's rows. */
    public interface RowReader {
        void accept(long line, String[] cells) throws BadFileException;
    }

    /** Finds the header that names {@code column}, and leaves the text at its start. */
    public static CsvHeader find(Path file, BufferedReader text, String column) throws IOException {
        String start = peek(text);
        if (start.indexOf('\0') >= 0) {
            throw new BadFileException(file, "not UTF-8 text; save a workbook or UTF-16 text as 'CSV UTF-8'");
        }
        // Ties go to the first, so a single column counts as comma-separated.
        List<CsvHeader> allRows = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        for (char delimiter : new char[] {',', ';', '\t'}) {
            List<CsvHeader> rows = firstRows(start, delimiter);
            allRows.addAll(rows);
            Candidate candidate = candidate(rows, column);
            if (candidate != null) {
                candidates.add(candidate);
            }
        }
        if (!candidates.isEmpty()) {
            Comparator<Candidate> merit = Comparator.comparing(Candidate::aboveNumber)
                    .thenComparingLong(candidate -> candidate.header().wordCount())
                    .thenComparingLong(candidate -> candidate.header().row());
            return candidates.stream().max(merit).orElseThrow().header();
        }
        throw allRows.stream()
                .max(Comparator.comparingLong(CsvHeader::wordCount))
                .map(likeliest -> likeliest.missing(file, column))
                .orElseGet(() -> new BadFileException(
                        file, start.isBlank() ? "is empty" : "has no header row; check the quotes in its first line"));
    }

    /** Streams the rows below the header, empty ones included. */
    public void forEachRow(Path file, BufferedReader text, RowReader reader) throws IOException {
        long line = 1;
        RowLimit limit = new RowLimit(text);
        try (CSVParser parser = format(delimiter).parse(limit)) {
            for (CSVRecord record : parser) {
                limit.rowEnded();
                if (record.getRecordNumber() > row) {
                    reader.accept(line, record.values());
                }
                line = parser.getCurrentLineNumber() + 1;
            }
        } catch (IllegalArgumentException e) {
            throw new BadFileException(file, "line " + line + ": " + e.getMessage(), e);
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw new BadFileException(
                        file,
                        "line " + line
                                + ": a quoted cell is not closed properly; end it with a quote, and double any quote inside it",
                        e);
            }
            throw new BadFileException(file, "cannot be read: " + e.getMessage(), e);
        }
    }

    /** A cell without the space around it, no-break space included. Short rows end in empty cells. */
    public static String cell(String[] cells, int index) {
        return index < cells.length ? cells[index].replace('\u00A0', ' ').strip() : "";
    }

    /** The index of the one column with this name: as typed, or else ignoring letter case, spaces, hyphens and underscores. */
    public int indexOf(Path file, String name) throws BadFileException {
        int[] matches = matches(name);
        if (matches.length == 0) {
            throw missing(file, name);
        }
        if (matches.length > 1) {
            throw new BadFileException(
                    file,
                    "columns " + (matches[0] + 1) + " and " + (matches[1] + 1) + " of the header are both named "
                            + quote(name) + "; rename one");
        }
        return matches[0];
    }

    /** The number of columns up to the last one with a name. */
    public int namedWidth() {
        int width = names.size();
        while (width > 0 && names.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }

    boolean has(String name) {
        return matches(name).length > 0;
    }

    /** Skips a byte order mark and returns the text's start without consuming it, since a pipe can be read only once. */
    private static String peek(BufferedReader text) throws IOException {
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        text.mark(HEADER_SEARCH_CHARS + 1);
        CharBuffer start = CharBuffer.allocate(HEADER_SEARCH_CHARS);
        int read = 0;
        while (read >= 0 && start.hasRemaining()) {
            read = text.read(start);
        }
        text.reset();
        return start.flip().toString();
    }

    private static CSVFormat format(char delimiter) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    /** The first rows that are not empty, as far as they parse with this delimiter. */
    private static List<CsvHeader> firstRows(String start, char delimiter) throws IOException {
        List<CsvHeader> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(start, format(delimiter))) {
            for (CSVRecord record : parser) {
                CsvHeader row = new CsvHeader(delimiter, record.getRecordNumber(), record.toList());
                if (row.namedWidth() > 0) {
                    rows.add(row);
                }
                if (rows.size() == ROWS_SEARCHED) {
                    break;
                }
            }
            return rows;
        } catch (UncheckedIOException e) {
            // Quoted cells do not parse with the wrong delimiter. With the right one, the full read reports the fault.
            return rows;
        }
    }

    /** A title can hold the column's name too, so the last such row before the first number is taken. */
    private static @Nullable Candidate candidate(List<CsvHeader> rows, String column) {
        CsvHeader header = null;
        for (CsvHeader row : rows) {
            if (header != null && row.hasNumberAt(header.matches(column)[0])) {
                return new Candidate(header, true);
            }
            if (row.matches(column).length > 0 && (header == null || !header.names.equals(row.names))) {
                header = row;
            }
        }
        return header == null ? null : new Candidate(header, false);
    }

    private boolean hasNumberAt(int index) {
        return index < names.size() && NUMBER_LIKE.matcher(names.get(index)).matches();
    }

    private int[] matches(String name) {
        String wanted = key(name);
        boolean hasExact = names.contains(name);
        return IntStream.range(0, names.size())
                .filter(index -> !wanted.isEmpty()
                        && (hasExact
                                ? names.get(index).equals(name)
                                : key(names.get(index)).equals(wanted)))
                .toArray();
    }

    private static String key(String name) {
        return IGNORED_IN_NAMES.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    private long wordCount() {
        return names.stream()
                .filter(name -> name.chars().anyMatch(Character::isLetter))
                .count();
    }

    private BadFileException missing(Path file, String name) {
        String found = names.stream()
                .limit(Math.min(namedWidth(), NAMES_LISTED))
                .map(BadFileException::quote)
                .collect(Collectors.joining(", "));
        String more = namedWidth() > NAMES_LISTED ? " and " + (namedWidth() - NAMES_LISTED) + " more" : "";
        return new BadFileException(file, "has no column " + quote(name) + "; the columns are " + found + more);
    }
}
