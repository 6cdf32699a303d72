package org.metanav.navigation.source;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.metanav.navigation.room.Viewpoints;

/**
 * Where a step forward leads from a panorama's 12 headings. Neighbours often share their nearest heading, so each is
 * first matched with a heading of its own. The headings left over lead to the neighbour nearest to the view's middle.
 */
final class Forward {
    static final int HEADINGS = 12;

    /** Half the width of a frame: the simulator moves only to neighbours in view. */
    static final double IN_VIEW_DEGREES = Math.toDegrees(StrictMath.atan(BoxFile.WIDTH / 2 / BoxFile.FOCAL));

    /** A neighbour for which no heading in view is left may take one up to here. */
    static final double ASIDE_DEGREES = 90;

    /** The bearing of a nearer neighbour means nothing, so that it may take any heading. */
    static final double SHORT_METRES = 0.05;

    private final double[] bearings;
    private final double[] metres;
    private final int[] taken = new int[HEADINGS];

    private Forward(double[] dx, double[] dz) {
        bearings = IntStream.range(0, dx.length)
                .mapToDouble(i -> Math.toDegrees(StrictMath.atan2(dx[i], dz[i])))
                .toArray();
        metres = IntStream.range(0, dx.length)
                .mapToDouble(i -> Math.sqrt(dx[i] * dx[i] + dz[i] * dz[i]))
                .toArray();
        Arrays.fill(taken, Viewpoints.BLOCKED);
    }

    /** For each heading, the index of a neighbour at these offsets, or {@link Viewpoints#BLOCKED}. */
    static int[] choose(double[] dx, double[] dz) {
        return new Forward(dx, dz).choose();
    }

    private int[] choose() {
        List<Integer> nearestFirst = IntStream.range(0, metres.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> metres[i]))
                .toList();
        List<Integer> distinct =
                nearestFirst.stream().filter(i -> metres[i] >= SHORT_METRES).toList();
        for (int heading = 0; heading < HEADINGS; heading++) {
            taken[heading] = mostCentral(distinct, heading, 180.0 / HEADINGS, true);
        }
        distinct.forEach(neighbour -> match(neighbour, IN_VIEW_DEGREES));
        nearestFirst.forEach(neighbour -> match(neighbour, ASIDE_DEGREES));
        for (int heading = 0; heading < HEADINGS; heading++) {
            if (taken[heading] == Viewpoints.BLOCKED) {
                taken[heading] = mostCentral(distinct, heading, IN_VIEW_DEGREES, false);
            }
        }
        return taken;
    }

    private int mostCentral(List<Integer> neighbours, int heading, double degrees, boolean onlyUnmatched) {
        return neighbours.stream()
                .filter(neighbour -> offset(neighbour, heading) <= degrees && !(onlyUnmatched && isMatched(neighbour)))
                .min(Comparator.comparingDouble(neighbour -> offset(neighbour, heading)))
                .orElse(Viewpoints.BLOCKED);
    }

    private void match(int neighbour, double degrees) {
        if (!isMatched(neighbour)) {
            augment(neighbour, degrees, new boolean[HEADINGS]);
        }
    }

    /** Takes a free heading, or one whose neighbour can move to another. */
    private boolean augment(int neighbour, double degrees, boolean[] tried) {
        List<Integer> headings = IntStream.range(0, HEADINGS)
                .filter(heading -> metres[neighbour] < SHORT_METRES || offset(neighbour, heading) <= degrees)
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(heading -> taken[heading] != Viewpoints.BLOCKED)
                        .thenComparingDouble(heading -> offset(neighbour, heading)))
                .toList();
        for (int heading : headings) {
            if (!tried[heading]) {
                tried[heading] = true;
                if (taken[heading] == Viewpoints.BLOCKED || augment(taken[heading], degrees, tried)) {
                    taken[heading] = neighbour;
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isMatched(int neighbour) {
        return Arrays.stream(taken).anyMatch(other -> other == neighbour);
    }

    private double offset(int neighbour, int heading) {
        double degrees = Math.abs(bearings[neighbour] - heading * 360.0 / HEADINGS);
        return Math.min(degrees, Math.abs(360 - degrees));
    }
}
