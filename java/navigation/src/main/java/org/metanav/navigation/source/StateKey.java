package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.metanav.navigation.room.Cell;

/** A pose in an offline iTHOR scene, which its files write as {@code x|z|rotation|horizon}. */
record StateKey(Cell cell, int tilt, int heading) {
    static final int HEADINGS = 8;
    static final int TILTS = 2;
    static final int MAX_LENGTH = 100;

    /** A place's states, in the order of its frames. */
    static Stream<StateKey> at(Cell cell) {
        return IntStream.range(0, TILTS * HEADINGS).mapToObj(i -> new StateKey(cell, i / HEADINGS, i % HEADINGS));
    }

    /** The names that are keys, by their states. Of two spellings of one state, the first in order counts. */
    static Map<StateKey, String> index(Collection<String> names) {
        Map<StateKey, String> index = new HashMap<>();
        for (String name : names) {
            try {
                index.merge(parse(name), name, (one, other) -> one.compareTo(other) <= 0 ? one : other);
            } catch (IllegalArgumentException notAKey) {
                // A file may hold other things too. A frame that is missing for it is reported.
            }
        }
        return index;
    }

    /** Keys are compared as numbers, since both 0.00 and -0.00 occur. */
    static StateKey parse(String key) {
        String[] parts = key.split("\\|", -1);
        try {
            if (parts.length != 4) {
                throw new NumberFormatException();
            }
            double turns = Double.parseDouble(parts[2]) * HEADINGS / 360;
            if (turns % 1 != 0) {
                throw new IllegalArgumentException("the rotation is no multiple of 45");
            }
            return new StateKey(
                    new Cell(
                            Cell.index("x", Double.parseDouble(parts[0])),
                            Cell.index("z", Double.parseDouble(parts[1]))),
                    tilt(Double.parseDouble(parts[3])),
                    Math.floorMod((long) turns, HEADINGS));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(quote(key) + " is not a state such as -1.25|2.75|135|0", e);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the state " + quote(key) + ": " + e.getMessage(), e);
        }
    }

    /** The horizon is in degrees below level. */
    static int tilt(double horizon) {
        if (horizon != 0 && horizon != 30) {
            throw new IllegalArgumentException("the horizon is " + horizon + ", but must be 0 or 30");
        }
        return horizon == 0 ? 1 : 0;
    }

    /** A record's own hash would give the states of a room only a few values. */
    @Override
    public int hashCode() {
        return ((cell.x() * 8191 + cell.z()) * TILTS + tilt) * HEADINGS + heading;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StateKey key && cell.equals(key.cell) && tilt == key.tilt && heading == key.heading;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%.2f|%.2f|%d|%d",
                cell.metresX(),
                cell.metresZ(),
                heading * 360 / HEADINGS,
                tilt == 0 ? 30 : 0);
    }
}
