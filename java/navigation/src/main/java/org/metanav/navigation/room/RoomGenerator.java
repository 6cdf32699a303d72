package org.metanav.navigation.room;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Furnished rooms that need no data, about the size of iTHOR's and the same on every JVM.
 *
 * <p>Free cells are connected through their four neighbours, and keep 0.2 m from walls and objects. A room holds one of
 * each default target of its type, with a free cell within 1 m of it and several more than 2 m from it.
 */
public final class RoomGenerator {
    private static final double CLEARANCE = 0.2;
    private static final double NEAR = 0.8;
    private static final double FAR = 2.0;
    private static final int LEAST_FAR_CELLS = 3;
    private static final int LEAST_CELLS = 25;
    private static final double LEAST_CONNECTED_SHARE = 0.85;
    private static final double FLOOR_THICKNESS = 0.1;
    private static final int ATTEMPTS_PER_FLOOR = 40;

    /** The start of a type's names, the range of its floor areas in square metres, and its random stream. */
    private record Style(String name, double leastArea, double mostArea, int stream) {}

    private RoomGenerator() {}

    /** All 120 rooms, sorted by type and number. */
    public static List<Room> all() {
        List<Room> rooms = new ArrayList<>();
        for (RoomType type : RoomType.ofRooms()) {
            for (int number = 1; number <= Room.ROOMS_PER_TYPE; number++) {
                rooms.add(generate(type, number));
            }
        }
        return List.copyOf(rooms);
    }

    /** Room {@code number}, from 1 to 30, of a type. Its name is like "LivingRoom22". */
    public static Room generate(RoomType type, int number) {
        Room.requireNumber(number);
        Style style = style(type);
        // Random's algorithm is fixed by its specification. The odd multiplier keeps neighbouring seeds apart.
        Random random = new Random((100L * style.stream() + number) * 0x9E3779B97F4A7C15L);
        while (true) {
            // Small floors fail more often, so each gets many attempts, or few small rooms would result.
            Box floor = floor(style, random);
            for (int attempt = 0; attempt < ATTEMPTS_PER_FLOOR; attempt++) {
                Furnisher furnisher = new Furnisher(random, floor);
                Recipes.furnish(type, furnisher);
                List<Furnishing> objects = furnisher.furnishings();
                Set<Cell> free = freeCells(floor, objects);
                List<Cell> cells = largestRegion(free);
                if (cells.size() >= Math.max(LEAST_CELLS, LEAST_CONNECTED_SHARE * free.size())
                        && type.defaultTargets().stream().allMatch(target -> makesATask(target, objects, cells))) {
                    return new Room(style.name() + number, type, number, cells, floor, objects);
                }
            }
        }
    }

    private static Style style(RoomType type) {
        return switch (type) {
            case KITCHEN -> new Style("Kitchen", 11, 28, 1);
            case LIVING_ROOM -> new Style("LivingRoom", 20, 52, 2);
            case BEDROOM -> new Style("Bedroom", 11, 28, 3);
            case BATHROOM -> new Style("Bathroom", 6, 13, 4);
            case BUILDING -> throw new IllegalArgumentException("only rooms are generated, not buildings");
        };
    }

    /** A floor centred on the origin. Most are in the lower part of the range, and a few are large. */
    private static Box floor(Style style, Random random) {
        double share = random.nextDouble() * random.nextDouble();
        double area = style.leastArea() + share * (style.mostArea() - style.leastArea());
        double elongation = 1 + 0.7 * random.nextDouble();
        double sizeX = Math.sqrt(random.nextBoolean() ? area * elongation : area / elongation);
        double sizeZ = area / sizeX;
        return new Box(-sizeX / 2, -FLOOR_THICKNESS, -sizeZ / 2, sizeX / 2, 0, sizeZ / 2);
    }

    private static Set<Cell> freeCells(Box floor, List<Furnishing> objects) {
        int lastX = (int) ((floor.maxX() - CLEARANCE) / Room.GRID);
        int lastZ = (int) ((floor.maxZ() - CLEARANCE) / Room.GRID);
        Set<Cell> free = new LinkedHashSet<>();
        for (int x = -lastX; x <= lastX; x++) {
            for (int z = -lastZ; z <= lastZ; z++) {
                Cell cell = new Cell(x, z);
                if (distance(cell, objects) >= CLEARANCE) {
                    free.add(cell);
                }
            }
        }
        return free;
    }

    private static List<Cell> largestRegion(Set<Cell> free) {
        Set<Cell> unvisited = new HashSet<>(free);
        List<Cell> largest = List.of();
        for (Cell start : free) {
            if (!unvisited.remove(start)) {
                continue;
            }
            List<Cell> region = new ArrayList<>(List.of(start));
            for (int next = 0; next < region.size(); next++) {
                int x = region.get(next).x();
                int z = region.get(next).z();
                for (Cell neighbour :
                        List.of(new Cell(x - 1, z), new Cell(x + 1, z), new Cell(x, z - 1), new Cell(x, z + 1))) {
                    if (unvisited.remove(neighbour)) {
                        region.add(neighbour);
                    }
                }
            }
            if (region.size() > largest.size()) {
                largest = region;
            }
        }
        return largest;
    }

    /** Whether the target is there, can be approached, and leaves somewhere distant to start from. */
    private static boolean makesATask(String target, List<Furnishing> objects, List<Cell> cells) {
        List<Furnishing> instances =
                objects.stream().filter(object -> object.type().equals(target)).toList();
        return cells.stream().anyMatch(cell -> distance(cell, instances) <= NEAR)
                && cells.stream()
                                .filter(cell -> distance(cell, instances) > FAR)
                                .count()
                        >= LEAST_FAR_CELLS;
    }

    private static double distance(Cell cell, List<Furnishing> objects) {
        double nearest = Double.POSITIVE_INFINITY;
        for (Furnishing object : objects) {
            nearest = Math.min(nearest, object.box().groundDistance(cell.metresX(), cell.metresZ()));
        }
        return nearest;
    }
}
