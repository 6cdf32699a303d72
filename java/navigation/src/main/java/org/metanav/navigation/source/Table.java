package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/** A small table with named columns, as people save it. */
final class Table {
    static final int MAX_MEGABYTES = 16;
    private static final int MAX_LINE = 100_000;
    private static final int ABSENT = Integer.MAX_VALUE;
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++[.,]?+\\d*+|[.,]\\d++)([eE][-+]?\\d{1,3})?");

    /** A row that is not empty. Its faults are {@link IllegalArgumentException}s, to which the table adds the line. */
    static final class Row {
        private final Map<String, Integer> columns;
        private final String[] cells;

        private Row(Map<String, Integer> columns, String[] cells) {
            this.columns = columns;
            this.cells = cells;
        }

        /** Empty where the cell is, or the column is absent. */
        String optional(String column) {
            return CsvHeader.cell(cells, columns.getOrDefault(column, ABSENT));
        }

        String text(String column) {
            String text = optional(column);
            if (text.isEmpty()) {
                throw new IllegalArgumentException("its " + column + " is empty");
            }
            if (text.contains("\uFFFD")) {
                throw new IllegalArgumentException(quote(text) + " is not UTF-8 text; save the table as 'CSV UTF-8'");
            }
            return text;
        }

        /** No value here reaches a thousand, so a comma is a decimal one. */
        double number(String column) {
            String text = text(column).replace('\u2212', '-');
            if (!NUMBER.matcher(text).matches()) {
                throw new IllegalArgumentException("its " + column + " is " + quote(text) + ", which is no number");
            }
            return Double.parseDouble(text.replace(',', '.'));
        }
    }

    private Table() {}

    /** Reads the rows, of which there must be one. The header is the row that names the last required column. */
    static void read(Path file, List<String> required, List<String> optional, Consumer<Row> reader) throws IOException {
        BufferedReader text = new BufferedReader(new StringReader(text(file)));
        CsvHeader header = CsvHeader.find(file, text, required.get(required.size() - 1));
        Map<String, Integer> columns = new HashMap<>();
        for (String column : required) {
            columns.put(column, header.indexOf(file, column));
        }
        for (String column : optional) {
            columns.put(column, header.has(column) ? header.indexOf(file, column) : ABSENT);
        }
        int[] rows = {0};
        header.forEachRow(file, text, (line, cells) -> {
            if (Arrays.stream(cells).allMatch(String::isBlank) || header.names().equals(Arrays.asList(cells))) {
                return;
            }
            try {
                if (cells.length > header.names().size()) {
                    throw new IllegalArgumentException("it has " + cells.length + " cells, but the header has "
                            + header.names().size()
                            + "; write numbers like 1.25, and quote cells that hold the separator");
                }
                reader.accept(new Row(columns, cells));
                rows[0]++;
            } catch (IllegalArgumentException e) {
                throw new BadFileException(file, "line " + line + ": " + e.getMessage(), e);
            }
        });
        if (rows[0] == 0) {
            throw new BadFileException(file, "has no rows below its header");
        }
    }

    private static String text(Path file) throws IOException {
        BadFileException.requireFile(file);
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(MAX_MEGABYTES << 20), StandardCharsets.UTF_8);
            if (in.read() >= 0 || text.lines().anyMatch(line -> line.length() > MAX_LINE)) {
                throw new BadFileException(
                        file,
                        "too large: a table has at most " + MAX_MEGABYTES + " MB, and a line " + MAX_LINE
                                + " characters");
            }
            return text;
        }
    }
}
