package org.metanav.learn.layer;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;

/** Ways to resize square images that are held channels last, one in each row. */
public final class Resampling {
    private Resampling() {}

    /** Repeats each pixel {@code scale} times both ways, and adds a border of zeros. */
    public static ColumnMap upsampling(int side, int channels, int scale, int border) {
        return resizing(side, channels, side * scale, border, (x, y) -> new int[] {y / scale * side + x / scale});
    }

    public static ColumnMap padding(int side, int channels, int border) {
        return upsampling(side, channels, 1, border);
    }

    /** Sums squares of {@code scale} pixels, and adds a border of zeros. */
    public static ColumnMap pooling(int side, int channels, int scale, int border) {
        return resizing(
                side,
                channels,
                side / scale,
                border,
                (x, y) -> IntStream.range(0, scale * scale)
                        .map(i -> (y * scale + i / scale) * side + x * scale + i % scale)
                        .toArray());
    }

    /** The greatest of each square of {@code scale} pixels. The first of equals gets the gradient, as in PyTorch. */
    public static UnaryOperator<Var> maxPooling(int side, int channels, int scale) {
        List<ColumnMap> corners = IntStream.range(0, scale * scale)
                .mapToObj(i -> resizing(side, channels, side / scale, 0, (x, y) ->
                        new int[] {(y * scale + i / scale) * side + x * scale + i % scale}))
                .toList();
        return images -> {
            Var best = corners.get(0).apply(images).linear();
            for (ColumnMap corner : corners.subList(1, corners.size())) {
                Var excess =
                        corner.apply(images).plus(Functions.scaled(best, -1)).relu();
                best = images.graph().sum(best.shape()).plus(best).plus(excess).linear();
            }
            return best;
        };
    }

    /** Turns each row's matrix of this size over: from channels first to channels last, or back. */
    public static ColumnMap transposing(int rows, int cols) {
        return new ColumnMap(rows * cols, rows * cols, 1, i -> new int[] {i % rows * cols + i / rows});
    }

    private static ColumnMap resizing(
            int side, int channels, int newSide, int border, BiFunction<Integer, Integer, int[]> sourcesOf) {
        int outer = newSide + 2 * border;
        return new ColumnMap(Math.multiplyExact(side, side), Math.multiplyExact(outer, outer), channels, pixel -> {
            int x = pixel % outer - border;
            int y = pixel / outer - border;
            return Math.min(x, y) < 0 || Math.max(x, y) >= newSide ? new int[0] : sourcesOf.apply(x, y);
        });
    }
}
