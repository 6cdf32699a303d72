package org.metanav.cli.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** A chart's axis: a title, and a range with ticks at round numbers. */
record Axis(String title, double low, double high, double step) {
    private static final int MOST_STEPS = 6;
    private static final List<String> THOUSANDS = List.of("", "k", "M", "G", "T");

    static Axis ofShares(String title) {
        return new Axis(title, 0, 1, 0.2);
    }

    /** A range of round numbers that holds 0 and all of these. */
    static Axis around(String title, DoubleStream values) {
        DoubleSummaryStatistics range =
                DoubleStream.concat(values, DoubleStream.of(0)).summaryStatistics();
        double high = range.getMax() > range.getMin() ? range.getMax() : 1;
        double step = roundStep((high - range.getMin()) / MOST_STEPS);
        return new Axis(title, Math.floor(range.getMin() / step) * step, Math.ceil(high / step) * step, step);
    }

    /** The least of 1, 2 and 5 times a power of ten that is at least this. */
    static double roundStep(double least) {
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        return DoubleStream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(step -> step >= least)
                .findFirst()
                .orElse(10 * power);
    }

    /** To three digits, such as 0.2 or 1.5M. */
    static String label(double value) {
        int thousands = (int) Math.max(0, Math.min(THOUSANDS.size() - 1, Math.log10(Math.abs(value)) / 3));
        return BigDecimal.valueOf(value)
                        .movePointLeft(3 * thousands)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                + THOUSANDS.get(thousands);
    }

    double[] ticks() {
        return LongStream.rangeClosed(Math.round(low / step), Math.round(high / step))
                .mapToDouble(tick -> tick * step)
                .toArray();
    }

    /** Where a value lies, if the axis runs between these pixels. */
    double place(double value, double from, double to) {
        return from + (value - low) / (high - low) * (to - from);
    }

    /** Draws it as the horizontal axis of a plot between these pixels, with a grid line at each tick. */
    void drawAcross(Element svg, double left, double right, double top, double bottom) {
        for (double tick : ticks()) {
            double x = place(tick, left, right);
            Pen.solid(Svg.GRID, 1).draw(svg, Svg.line(x, top, x, bottom));
            Svg.text(svg, x, bottom + 13, "middle", label(tick));
        }
        Svg.text(svg, (left + right) / 2, bottom + 32, "middle", title);
    }
}
