package org.metanav.cli;

import java.io.PrintWriter;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar with steps per second. A terminal has it redrawn in place; a log gets a line now and then. */
final class StepBar implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final int TERMINAL_MILLIS = 250;
    private static final int LOG_MILLIS = 10_000;

    @SuppressWarnings("SystemConsoleNull") // Only JDK 22 to 24 have a console without a terminal.
    private final boolean terminal = System.console() != null;

    private final long started = System.nanoTime();
    private final PrintWriter err;
    private final String unit;
    private final ProgressBar bar;
    private String drawn = "";

    StepBar(PrintWriter err, String name, long total) {
        this(err, name, total, "steps");
    }

    StepBar(PrintWriter err, String name, long total, String unit) {
        this.err = err;
        this.unit = unit;
        bar = ProgressBar.builder()
                .setTaskName(name)
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .hideEta()
                .setUpdateIntervalMillis(terminal ? TERMINAL_MILLIS : LOG_MILLIS)
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
    }

    private synchronized void draw(String line) {
        if (line.equals(drawn)) {
            return;
        }
        drawn = line;
        err.print(terminal ? "\r" + line : line + System.lineSeparator());
        err.flush();
    }

    double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }

    void update(long done, long steps, String more) {
        bar.stepTo(Math.min(done, bar.getMax()))
                .setExtraMessage(String.format(Locale.ROOT, "%,.0f %s/s%s", steps / seconds(), unit, more));
    }

    @Override
    public void close() {
        bar.close();
        if (terminal) {
            err.println();
            err.flush();
        }
    }
}
