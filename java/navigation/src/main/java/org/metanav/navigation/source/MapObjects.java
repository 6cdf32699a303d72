package org.metanav.navigation.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;

/** The objects of a map: a box around each connected blob of a class's channel. */
final class MapObjects {
    /** A blob of fewer pixels is a speck. */
    static final int LEAST_PIXELS = 4;

    /** A map has no heights, so these are plausible ones, in metres. */
    private record Height(double bottom, double top) {}

    private static final Height ON_FLOOR = new Height(0, 0.9);
    private static final Height ON_TABLE = new Height(0.75, 1);
    private static final Height LOW = new Height(0, 0.6);
    private static final Height TALL = new Height(0, 1.8);
    private static final Height ON_WALL = new Height(1, 1.6);
    private static final Map<String, Height> HEIGHTS = Map.ofEntries(
            Map.entry("Bed", LOW),
            Map.entry("Bathtub", LOW),
            Map.entry("Refrigerator", TALL),
            Map.entry("Shower", TALL),
            Map.entry("Tv", ON_WALL),
            Map.entry("TvMonitor", ON_WALL),
            Map.entry("Picture", ON_WALL),
            Map.entry("Clock", ON_WALL),
            Map.entry("Towel", ON_WALL),
            Map.entry("Book", ON_TABLE),
            Map.entry("Bottle", ON_TABLE),
            Map.entry("Cup", ON_TABLE),
            Map.entry("Vase", ON_TABLE));

    final List<Furnishing> objects = new ArrayList<>();
    int specks;

    private final SemanticMap map;
    private int[] stack = new int[64];

    /** Empties the map's class channels. */
    MapObjects(SemanticMap map) {
        this.map = map;
        for (int i = 0; i < map.classes.size(); i++) {
            String type = map.classes.get(i);
            BitSet pixels = map.channel(i + 1);
            // Emptying the last word in use would make the set search for the one before it.
            pixels.set(map.rows * map.columns);
            for (int at = pixels.nextSetBit(0);
                    at < map.rows * map.columns && !TypeNames.isBackground(type);
                    at = pixels.nextSetBit(at)) {
                takeBlob(type, pixels, at);
            }
        }
    }

    private void takeBlob(String type, BitSet pixels, int seed) {
        int top = map.rows;
        int left = map.columns;
        int bottom = 0;
        int right = 0;
        int area = 0;
        int size = 0;
        stack[size++] = seed;
        pixels.clear(seed);
        while (size > 0) {
            int row = stack[--size] / map.columns;
            int column = stack[size] % map.columns;
            area++;
            top = Math.min(top, row);
            bottom = Math.max(bottom, row + 1);
            left = Math.min(left, column);
            right = Math.max(right, column + 1);
            stack = size + 8 > stack.length ? Arrays.copyOf(stack, 2 * stack.length) : stack;
            for (int i = row - 1; i <= row + 1; i++) {
                for (int j = column - 1; j <= column + 1; j++) {
                    if (map.contains(i, j) && pixels.get(i * map.columns + j)) {
                        pixels.clear(i * map.columns + j);
                        stack[size++] = i * map.columns + j;
                    }
                }
            }
        }
        if (area < LEAST_PIXELS) {
            specks++;
        } else if (objects.size() == Room.MAX_OBJECTS) {
            throw new IllegalArgumentException("it has more than " + Room.MAX_OBJECTS + " objects");
        } else {
            Height height = HEIGHTS.getOrDefault(type, ON_FLOOR);
            objects.add(new Furnishing(
                    type, new Box(map.x(top), height.bottom, map.z(right), map.x(bottom), height.top, map.z(left))));
        }
    }
}
