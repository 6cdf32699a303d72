package org.metanav.cli;

import static org.metanav.learn.io.BadFileException.quote;
import static org.metanav.navigation.source.CsvHeader.cell;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.source.CsvHeader;

/** Streams a table's rows into an {@link IncomeTable}, and refuses those that are not one income each. */
final class IncomeReader {
    private static final int MAX_ROWS = 100_000_000;
    private static final int NO_COLUMN = -1;
    private static final List<String> SUMMARY_WORDS =
            List.of("total", "totals", "subtotal", "sum", "average", "mean", "median");
    private static final Pattern SUMMARY_LABEL =
            Pattern.compile("(?i)(.*[ -])?(sub)?totals?:?|totals?[ :].*|(sum|average|mean|median):?");

    /** In a shorter table, such as 1, 2, 3, 4, 10, the last income may well equal the sum by chance. */
    private static final int LEAST_ROWS_FOR_A_SUM = 5;

    private final Path file;
    private final CsvHeader header;
    private final int namedWidth;
    private final int incomeIndex;
    private final int groupIndex;
    private final IncomeColumn incomes;
    private final GroupColumn groups;
    private long lastLine;
    private boolean lastHasOnlyIncome;

    private IncomeReader(Path file, CsvHeader header, String column, @Nullable String group) throws BadFileException {
        this.file = file;
        this.header = header;
        this.namedWidth = header.namedWidth();
        this.incomeIndex = header.indexOf(file, column);
        this.groupIndex = group == null ? NO_COLUMN : header.indexOf(file, group);
        this.incomes = new IncomeColumn(file, header.delimiter() == ',');
        this.groups = new GroupColumn(file);
        if (groupIndex == incomeIndex) {
            throw new BadFileException(file, "column " + quote(column) + " cannot be both the income and the group");
        }
    }

    static IncomeTable read(Path file, String column, @Nullable String group) throws IOException {
        BadFileException.requireFile(file);
        try (BufferedReader text =
                new BufferedReader(new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
            CsvHeader header = CsvHeader.find(file, text, column);
            return new IncomeReader(file, header, column, group).readRows(text);
        }
    }

    private IncomeTable readRows(BufferedReader text) throws IOException {
        header.forEachRow(file, text, this::accept);
        if (incomes.count() == 0) {
            throw new BadFileException(file, "has no rows below its header");
        }
        double[] values = incomes.finish();
        refuseFinalSum(values);
        return new IncomeTable(values, groupIndex == NO_COLUMN ? null : groups.groups(), groups.groupCount());
    }

    private void accept(long line, String[] cells) throws BadFileException {
        int first = 0;
        while (first < cells.length && cell(cells, first).isEmpty()) {
            first++;
        }
        if (first == cells.length) {
            return;
        }
        int last = cells.length - 1;
        while (cell(cells, last).isEmpty()) {
            last--;
        }
        // Even an empty extra cell counts: "a,1,5," is how an unquoted "1,5" looks before an empty last column.
        if (cells.length > header.names().size() || last >= namedWidth) {
            String row = quote(String.join(String.valueOf(header.delimiter()), cells));
            throw new BadFileException(
                    file,
                    "line " + line + ": " + row + " has " + cells.length + " cells, but the header names " + namedWidth
                            + "; write numbers like 1234.5, quote cells that hold the delimiter, or name every column");
        }
        if (incomes.count() == MAX_ROWS) {
            throw new BadFileException(file, "has more than " + MAX_ROWS + " rows");
        }
        refuseSummary(line, cell(cells, first));
        incomes.add(line, cell(cells, incomeIndex));
        if (groupIndex != NO_COLUMN) {
            refuseSummary(line, cell(cells, groupIndex));
            groups.add(line, cell(cells, groupIndex));
        }
        lastLine = line;
        lastHasOnlyIncome = first == last;
    }

    private void refuseSummary(long line, String label) throws BadFileException {
        if (mayBeSummary(label) && SUMMARY_LABEL.matcher(label).matches()) {
            throw new BadFileException(
                    file,
                    "line " + line + ": " + quote(label)
                            + " looks like a totals row; delete the row, or change the label if it is a real income");
        }
    }

    /** Spares nearly every row the regular expression. */
    private static boolean mayBeSummary(String label) {
        int end = label.endsWith(":") ? label.length() - 1 : label.length();
        for (String word : SUMMARY_WORDS) {
            int length = word.length();
            if (label.regionMatches(true, 0, word, 0, length)
                    || label.regionMatches(true, end - length, word, 0, length)) {
                return true;
            }
        }
        return false;
    }

    /** Catches a total with no label, or with one that we don't know. */
    private void refuseFinalSum(double[] values) throws BadFileException {
        double sum = 0;
        int positive = 0;
        for (int i = 0; i < values.length - 1; i++) {
            sum += values[i];
            positive += values[i] > 0 ? 1 : 0;
        }
        double last = values[values.length - 1];
        int least = lastHasOnlyIncome && namedWidth > 1 ? 2 : LEAST_ROWS_FOR_A_SUM;
        if (positive >= least && Math.abs(last - sum) <= 1e-9 * last) {
            throw new BadFileException(
                    file,
                    "line " + lastLine + ": " + last
                            + " is the sum of the incomes above it, so it looks like a totals row; delete the row, or move it up if it is a real income");
        }
    }
}
