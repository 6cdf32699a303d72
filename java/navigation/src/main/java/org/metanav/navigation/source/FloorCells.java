package org.metanav.navigation.source;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Room;

/**
 * Lays the grid of cells over a map's free floor. An agent may step between any two cells that touch, so of two that a
 * wall divides only one is kept: the one with more room around it.
 */
final class FloorCells {
    /** The maps' own planners widen the floor by this many pixels, which mends its cracks. */
    static final int DILATION = 2;

    /** A pocket of fewer cells is no place to walk. */
    static final int LEAST_CELLS = 8;

    private static final int PIXELS_PER_CELL = (int) (Room.GRID * SemanticMap.PIXELS_PER_METRE);
    private static final int HALF = PIXELS_PER_CELL / 2;
    private static final int WHOLE = PIXELS_PER_CELL * PIXELS_PER_CELL;

    private final SemanticMap map;
    private final BitSet free = new BitSet();

    /** The cell whose centre lies in the first row and column that hold one. */
    private final Cell first;

    private final int firstRow;
    private final int firstColumn;
    private final int down;
    private final int across;
    private int pocketCells;

    FloorCells(SemanticMap map) {
        this.map = map;
        first = new Cell((int) Math.ceil(map.x(0) / Room.GRID), (int) Math.floor(map.z(0) / Room.GRID));
        firstRow = Math.max(0, map.row(first.metresX()));
        firstColumn = Math.max(0, map.column(first.metresZ()));
        down = (map.rows - firstRow + PIXELS_PER_CELL - 1) / PIXELS_PER_CELL;
        across = (map.columns - firstColumn + PIXELS_PER_CELL - 1) / PIXELS_PER_CELL;
        dilate(map.channel(0));
    }

    /** By a disc, a run of pixels at a time. */
    private void dilate(BitSet floor) {
        for (int start = floor.nextSetBit(0); start >= 0; ) {
            int row = start / map.columns;
            int length = floor.get(start, (row + 1) * map.columns).nextClearBit(0);
            int column = start % map.columns;
            for (int to = Math.max(0, row - DILATION); to <= Math.min(map.rows - 1, row + DILATION); to++) {
                int reach = (int) Math.sqrt(DILATION * DILATION - (to - row) * (to - row));
                free.set(
                        to * map.columns + Math.max(0, column - reach),
                        to * map.columns + Math.min(map.columns, column + length + reach));
            }
            start = floor.nextSetBit(start + length);
        }
    }

    List<Cell> cells() {
        int[] room = new int[down * across];
        Arrays.setAll(room, place -> isFree(row(place), column(place)) ? freePixels(place) : 0);
        int[] number = new int[room.length];
        Arrays.fill(number, -1);
        int[] kept = new int[room.length];
        int count = 0;
        for (int pixels = WHOLE; pixels > 0; pixels--) {
            for (int place = 0; place < room.length; place++) {
                if (room[place] == pixels && joinsAll(place, number, room)) {
                    if (count == 2 * Room.MAX_CELLS) {
                        throw new IllegalArgumentException(
                                "its floor has more than " + Room.MAX_CELLS + " cells of 0.25 m");
                    }
                    number[place] = count;
                    kept[count++] = place;
                }
            }
        }
        int[][] next = Arrays.stream(kept, 0, count)
                .mapToObj(place ->
                        Arrays.stream(around(place)).map(other -> number[other]).toArray())
                .toArray(int[][]::new);
        List<Cell> cells = Components.of(next).stream()
                .filter(part -> part.length >= LEAST_CELLS)
                .flatMapToInt(Arrays::stream)
                .mapToObj(i -> new Cell(first.x() + kept[i] / across, first.z() - kept[i] % across))
                .toList();
        pocketCells = count - cells.size();
        return cells;
    }

    /** The cells that {@link #cells} dropped for lying in pockets. */
    int pocketCells() {
        return pocketCells;
    }

    private boolean joinsAll(int place, int[] number, int[] room) {
        for (int other : around(place)) {
            if (number[other] >= 0 && !isOpenBetween(place, other, room) && !joins(place, other)) {
                return false;
            }
        }
        return true;
    }

    /** Most neighbours lie in open floor, and need no search. */
    private boolean isOpenBetween(int place, int other, int[] room) {
        return room[place] == WHOLE && room[other] == WHOLE && room[place / across * across + other % across] == WHOLE;
    }

    /** Whether free pixels link two cells' centres, side to side, within the rectangle that the cells span. */
    private boolean joins(int place, int other) {
        int top = Math.min(row(place), row(other)) - HALF;
        int left = Math.min(column(place), column(other)) - HALF;
        int height = Math.abs(row(place) - row(other)) + PIXELS_PER_CELL;
        int width = Math.abs(column(place) - column(other)) + PIXELS_PER_CELL;
        int[] open = new int[height + 2];
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                open[row + 1] |= isFree(top + row, left + column) ? 1 << column : 0;
            }
        }
        int[] reached = new int[height + 2];
        reached[row(place) - top + 1] = 1 << (column(place) - left);
        for (boolean grows = true; grows; ) {
            grows = false;
            for (int row = 1; row <= height; row++) {
                int wider = (reached[row] | reached[row] << 1 | reached[row] >> 1 | reached[row - 1] | reached[row + 1])
                        & open[row];
                grows |= wider != reached[row];
                reached[row] = wider;
            }
        }
        return (reached[row(other) - top + 1] & (1 << (column(other) - left))) != 0;
    }

    private int[] around(int place) {
        int[] others = new int[8];
        int count = 0;
        for (int i = Math.max(0, place / across - 1); i <= Math.min(down - 1, place / across + 1); i++) {
            for (int j = Math.max(0, place % across - 1); j <= Math.min(across - 1, place % across + 1); j++) {
                if (i * across + j != place) {
                    others[count++] = i * across + j;
                }
            }
        }
        return Arrays.copyOf(others, count);
    }

    private int freePixels(int place) {
        int top = row(place) - HALF;
        int left = column(place) - HALF;
        int count = 0;
        for (int i = 0; i < WHOLE; i++) {
            count += isFree(top + i / PIXELS_PER_CELL, left + i % PIXELS_PER_CELL) ? 1 : 0;
        }
        return count;
    }

    private int row(int place) {
        return firstRow + place / across * PIXELS_PER_CELL;
    }

    private int column(int place) {
        return firstColumn + place % across * PIXELS_PER_CELL;
    }

    private boolean isFree(int row, int column) {
        return map.contains(row, column) && free.get(row * map.columns + column);
    }
}
