package org.metanav.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Lines between two axes. It measures no text, so it needs no fonts. */
final class Chart {
    private static final double HEIGHT = 270;
    private static final double LEFT = 54;
    private static final double RIGHT = Svg.WIDTH - 20;
    private static final double TOP = 30;
    private static final double BOTTOM = HEIGHT - 44;

    private record Line(String name, Pen pen, List<Curve.Point> points) {}

    private final String title;
    private final List<Line> lines = new ArrayList<>();

    Chart(String title) {
        this.title = title;
    }

    /** Its name shows when it is pointed at. One without points is left out. */
    void add(String name, Pen pen, List<Curve.Point> points) {
        if (!points.isEmpty()) {
            lines.add(new Line(name, pen, points));
        }
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    DoubleStream values(ToDoubleFunction<Curve.Point> coordinate) {
        return lines.stream().flatMap(line -> line.points.stream()).mapToDouble(coordinate);
    }

    Element picture(Axis x, Axis y) {
        Element svg = Svg.picture(HEIGHT, title + ": " + y.title() + " against " + x.title());
        Svg.text(svg, LEFT, 12, "start", title).set("font-weight", "bold");
        x.drawAcross(svg, LEFT, RIGHT, TOP, BOTTOM);
        for (double tick : y.ticks()) {
            double level = y.place(tick, BOTTOM, TOP);
            Pen.solid(Svg.GRID, 1).draw(svg, Svg.line(LEFT, level, RIGHT, level));
            Svg.text(svg, LEFT - 6, level, "end", Axis.label(tick));
        }
        Svg.text(svg, -(TOP + BOTTOM) / 2, 10, "middle", y.title()).set("transform", "rotate(-90)");
        for (Line line : lines) {
            String path = line.points.stream()
                    .map(point -> Svg.point(x.place(point.x(), LEFT, RIGHT), y.place(point.y(), BOTTOM, TOP)))
                    .collect(Collectors.joining("L", "M", "h0"));
            Pen pen = line.points.size() == 1 ? Pen.solid(line.pen.colour(), 3 * line.pen.width()) : line.pen;
            pen.draw(svg, path).set("class", "curve").add("title").text(line.name);
        }
        return svg;
    }
}
