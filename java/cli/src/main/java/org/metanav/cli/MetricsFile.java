package org.metanav.cli;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.metanav.learn.io.AtomicFile;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.RowLimit;
import org.metanav.learn.meta.Adaptation;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.train.Progress;

/** A run's metrics, as a table and as TensorBoard's events: a row for each iteration, flushed at once. */
final class MetricsFile implements AutoCloseable {
    private static final CSVFormat FORMAT =
            CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
    private static final List<String> HEADER = List.of(
            "iteration",
            "steps",
            "seconds",
            "sr_before",
            "spl_before",
            "sr_after",
            "spl_after",
            "entropy",
            "gradient_norm",
            "inequality",
            "weight_min",
            "weight_max",
            "floored_share");

    private final Path file;
    private final CSVPrinter csv;
    private final EventFile events;
    /** When the run would have started, had it never stopped. */
    private final double startTime;

    /** Goes on after some iterations and seconds. Rows past those are dropped, since they will be walked again. */
    MetricsFile(RunFolder folder, long iterations, double seconds) throws IOException {
        file = folder.metrics();
        startTime = System.currentTimeMillis() / 1e3 - seconds;
        events = new EventFile(folder.replaceEvents(), startTime);
        AtomicFile.write(file, out -> {
            CSVPrinter kept = new CSVPrinter(new OutputStreamWriter(out, StandardCharsets.UTF_8), FORMAT);
            kept.printRecord(HEADER);
            if (iterations > 0 && Files.exists(file)) {
                keepRows(kept, iterations);
            }
            kept.flush();
        });
        csv = new CSVPrinter(Files.newBufferedWriter(file, StandardOpenOption.APPEND), FORMAT);
    }

    private void keepRows(CSVPrinter kept, long iterations) throws IOException {
        try (RowLimit text = new RowLimit(Files.newBufferedReader(file));
                CSVParser rows = FORMAT.parse(text)) {
            for (CSVRecord row : rows) {
                text.rowEnded();
                if (row.getRecordNumber() > iterations + 1) {
                    return;
                }
                if (row.getRecordNumber() == 1 ? !row.toList().equals(HEADER) : row.size() != HEADER.size()) {
                    throw new NumberFormatException("row " + row.getRecordNumber() + " has other columns");
                }
                if (row.getRecordNumber() > 1) {
                    add(kept, row.toList());
                }
            }
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new BadFileException(
                    file, "is not as training left it (" + e.getMessage() + "): move it away, and resume again", e);
        }
    }

    /** A row for each round of adaptation. */
    static void writeRounds(RunFolder folder, List<Adaptation.Round> rounds) throws IOException {
        try (CSVPrinter table = new CSVPrinter(Files.newBufferedWriter(folder.metrics()), FORMAT)) {
            table.printRecord("episodes", "mean_return", "kept");
            for (Adaptation.Round round : rounds) {
                table.printRecord(round.episodes(), (float) round.meanReturn(), round.kept());
            }
        }
    }

    void add(Progress progress, double seconds) throws IOException {
        MetaGradient.Report penalty = progress.penalty();
        Stream<Double> figures = Stream.of(
                seconds,
                progress.srBefore(),
                progress.splBefore(),
                progress.srAfter(),
                progress.splAfter(),
                progress.entropy(),
                progress.gradientNorm(),
                penalty.inequality(),
                penalty.leastWeight(),
                penalty.greatestWeight(),
                penalty.flooredShare());
        List<String> row = Stream.concat(
                        Stream.of(progress.iteration(), progress.steps()), figures.map(Double::floatValue))
                .map(String::valueOf)
                .toList();
        try {
            add(csv, row);
            csv.flush();
        } catch (IOException e) {
            throw new IOException(file + ": can't be written: " + e.getMessage(), e);
        }
    }

    private void add(CSVPrinter table, List<String> row) throws IOException {
        table.printRecord(row);
        Map<String, Float> scalars = new LinkedHashMap<>();
        for (int column = 1; column < row.size(); column++) {
            scalars.put(HEADER.get(column), Float.parseFloat(row.get(column)));
        }
        events.add(startTime + Double.parseDouble(row.get(2)), Long.parseLong(row.get(0)), scalars);
    }

    @Override
    public void close() throws IOException {
        try (events) {
            csv.close();
        }
    }
}
