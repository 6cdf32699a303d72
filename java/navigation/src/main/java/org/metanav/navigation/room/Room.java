package org.metanav.navigation.room;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/**
 * A room's geometry. The constructor puts both lists in a fixed order, so that nothing computed from a room depends on
 * the order of its source.
 *
 * @param type a {@link RoomType#BUILDING} has walls wherever there is neither free floor nor an object; a room has them
 *     around its floor
 * @param cells where an agent can stand: distinct and sorted, but not always connected
 * @param objects everything but the floor, sorted by type and then by box
 */
public record Room(String name, RoomType type, int number, List<Cell> cells, Box floor, List<Furnishing> objects)
        implements Scene {
    /** The distance between neighbouring cells, in metres. */
    public static final double GRID = 0.25;

    public static final int ROOMS_PER_TYPE = 30;
    public static final int MAX_CELLS = 100_000;
    public static final int MAX_OBJECTS = 10_000;

    /** How far from the origin anything may lie along an axis, in metres. */
    public static final double MAX_COORDINATE = 1000;

    static final String FLOOR = "Floor";

    private static final Comparator<Furnishing> OBJECT_ORDER = Comparator.comparing(Furnishing::type)
            .thenComparing(
                    Furnishing::box,
                    Comparator.comparingDouble(Box::minX)
                            .thenComparingDouble(Box::minY)
                            .thenComparingDouble(Box::minZ)
                            .thenComparingDouble(Box::maxX)
                            .thenComparingDouble(Box::maxY)
                            .thenComparingDouble(Box::maxZ));

    public Room {
        requireName(name, number);
        cells = List.copyOf(new TreeSet<>(cells));
        requireCount(name, cells.size(), MAX_CELLS, "free cells");
        requireCount(name, objects.size(), MAX_OBJECTS, "objects besides the floor");
        if (floor.sizeX() == 0 || floor.sizeZ() == 0) {
            throw new IllegalArgumentException("the floor of " + name + " has no area");
        }
        if (objects.stream().anyMatch(object -> object.type().equals(FLOOR))) {
            throw new IllegalArgumentException(name + " lists its floor among its objects");
        }
        objects = objects.stream().sorted(OBJECT_ORDER).toList();
    }

    @Override
    public int viewpoints() {
        return cells.size();
    }

    @Override
    public double x(int viewpoint) {
        return cells.get(viewpoint).metresX();
    }

    @Override
    public double z(int viewpoint) {
        return cells.get(viewpoint).metresZ();
    }

    @Override
    public List<String> objectTypes() {
        return objects.stream().map(Furnishing::type).distinct().toList();
    }

    static void requireName(String name, int number) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("a room's name cannot be blank");
        }
        if (number != UNNUMBERED) {
            requireNumber(number);
        }
    }

    static void requireNumber(int number) {
        if (number < 1 || number > ROOMS_PER_TYPE) {
            throw new IllegalArgumentException("a room's number must be 1 to " + ROOMS_PER_TYPE + ", not " + number);
        }
    }

    private static void requireCount(String name, int count, int limit, String what) {
        if (count < 1 || count > limit) {
            throw new IllegalArgumentException(name + " must have 1 to " + limit + " " + what + ", but has " + count);
        }
    }
}
