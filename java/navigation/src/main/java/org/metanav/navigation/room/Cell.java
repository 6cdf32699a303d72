package org.metanav.navigation.room;

/** A place to stand, in units of {@link Room#GRID}. Cells sort by x, then z. */
public record Cell(int x, int z) implements Comparable<Cell> {
    private static final int LIMIT = (int) (Room.MAX_COORDINATE / Room.GRID);

    /** Allows for float32 arithmetic in the program that recorded a position. */
    private static final double GRID_TOLERANCE = 0.001;

    public Cell {
        if (x < -LIMIT || x > LIMIT || z < -LIMIT || z > LIMIT) {
            throw new IllegalArgumentException("cell (" + x + ", " + z + ") is more than 1 km from the origin");
        }
    }

    /** The index of a coordinate, which must lie on the grid. */
    public static int index(String axis, double metres) {
        boolean inRange = Math.abs(metres) <= Room.MAX_COORDINATE;
        double index = Math.rint(metres / Room.GRID);
        if (!inRange || Math.abs(metres - index * Room.GRID) > GRID_TOLERANCE) {
            String fault = inRange ? "is off the " + Room.GRID + " m grid" : "is not within 1 km of the origin";
            throw new IllegalArgumentException(axis + " = " + metres + " " + fault);
        }
        return (int) index;
    }

    public double metresX() {
        return x * Room.GRID;
    }

    public double metresZ() {
        return z * Room.GRID;
    }

    @Override
    public int compareTo(Cell other) {
        return x != other.x ? Integer.compare(x, other.x) : Integer.compare(z, other.z);
    }
}
