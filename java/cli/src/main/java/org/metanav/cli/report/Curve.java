package org.metanav.cli.report;

import java.util.ArrayList;
import java.util.List;

/** Takes any number of points in order, and keeps a few: each the mean of a stretch of neighbours. */
final class Curve {
    static final int MAX_POINTS = 100;

    record Point(double x, double y) {}

    private record Sum(double x, double y, long count) {
        static final Sum NONE = new Sum(0, 0, 0);

        Sum plus(Sum other) {
            return new Sum(x + other.x, y + other.y, count + other.count);
        }
    }

    private final List<Sum> stretches = new ArrayList<>();
    private Sum open = Sum.NONE;
    private long length = 1;

    void add(double x, double y) {
        open = open.plus(new Sum(x, y, 1));
        if (open.count == length) {
            stretches.add(open);
            open = Sum.NONE;
        }
        if (stretches.size() == MAX_POINTS) {
            for (int i = 0; i < MAX_POINTS / 2; i++) {
                stretches.set(i, stretches.get(2 * i).plus(stretches.get(2 * i + 1)));
            }
            stretches.subList(MAX_POINTS / 2, MAX_POINTS).clear();
            length *= 2;
        }
    }

    /** A remainder joins the last stretch, so that the curve doesn't end in noise. */
    List<Point> points() {
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < stretches.size(); i++) {
            Sum sum = stretches.get(i).plus(i == stretches.size() - 1 ? open : Sum.NONE);
            points.add(new Point(sum.x / sum.count, sum.y / sum.count));
        }
        return points;
    }
}
