package org.metanav.cli.report;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.source.CsvHeader;

/** The curves in a run's table of metrics, which is streamed. Those that it doesn't hold have no points. */
public final class Metrics {
    /** The first column of each is the curves' x. */
    private static final List<String> TRAINING = List.of("steps", "sr_before", "sr_after", "spl_before", "spl_after");

    private static final List<String> ADAPTATION = List.of("episodes", "mean_return");
    private static final double LARGEST = 1e18;

    private final Path file;
    private final List<String> columns;
    private final List<Curve> curves;
    /** Of the latest row, which may be one that training is still writing. */
    private @Nullable BadFileException fault;

    private Metrics(Path file, List<String> columns) {
        this.file = file;
        this.columns = columns;
        curves = Stream.generate(Curve::new).limit(columns.size()).toList();
    }

    /** A run that was written without metrics has no curves. */
    public static Metrics read(RunFolder folder, RunFolder.History history) throws IOException {
        Metrics metrics = new Metrics(folder.metrics(), history.adaptedTo().isEmpty() ? TRAINING : ADAPTATION);
        if (Files.exists(folder.metrics())) {
            boolean finished = folder.isFinished();
            metrics.readRows();
            if (finished && metrics.fault != null) {
                throw metrics.fault;
            }
        }
        return metrics;
    }

    private void readRows() throws IOException {
        BadFileException.requireFile(file);
        try (BufferedReader text =
                new BufferedReader(new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
            CsvHeader header = CsvHeader.find(file, text, columns.get(0));
            int[] indices = new int[columns.size()];
            for (int i = 0; i < indices.length; i++) {
                indices[i] = header.indexOf(file, columns.get(i));
            }
            header.forEachRow(file, text, (line, cells) -> {
                if (Arrays.stream(cells).allMatch(String::isBlank)) {
                    return;
                }
                if (fault != null) {
                    throw fault;
                }
                try {
                    add(header, indices, cells);
                } catch (IllegalArgumentException e) {
                    fault = new BadFileException(file, "line " + line + ": " + e.getMessage(), e);
                }
            });
        }
    }

    private void add(CsvHeader header, int[] indices, String[] cells) {
        if (cells.length < header.namedWidth() || cells.length > header.names().size()) {
            throw new IllegalArgumentException(
                    "it has " + cells.length + " cells, but the header has " + header.namedWidth());
        }
        double[] values = new double[indices.length];
        Arrays.setAll(values, i -> number(CsvHeader.cell(cells, indices[i]), columns.get(i), header.delimiter()));
        for (int i = 1; i < values.length; i++) {
            curves.get(i).add(values[0], values[i]);
        }
    }

    private static double number(String cell, String column, char delimiter) {
        try {
            double value = Double.parseDouble(delimiter == ',' ? cell : cell.replace(',', '.'));
            if (Math.abs(value) <= LARGEST) {
                return value;
            }
        } catch (NumberFormatException e) {
            // It is refused below.
        }
        throw new IllegalArgumentException("its " + column + " can't be " + BadFileException.quote(cell));
    }

    List<Curve.Point> curve(String column) {
        return columns.contains(column) ? curves.get(columns.indexOf(column)).points() : List.of();
    }
}
