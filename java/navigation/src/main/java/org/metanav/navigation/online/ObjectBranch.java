package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.learn.autograd.ColumnMap;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Functions;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;

/** A frame's detections, each embedded by one layer, and then added up (HOZ) or weighted by their relevance (DAT). */
final class ObjectBranch implements Branch {
    /** The detections that are read: the target's, and then those with the highest scores. */
    static final int SLOTS = 8;

    private static final int BOX = Detection.SIZE + 1;

    /** DAT's search: a table from the target to each type, attention from the frame and target, and their mix. */
    private record Search(Linear table, Linear query, Linear mix) {}

    private final int types;
    private final int width;
    private final Linear embedding;
    private final ColumnMap toEachSlot;
    private final ColumnMap sumOfSlots;
    private final @Nullable Search search;

    ObjectBranch(Layout layout, NetworkSize size, boolean searches) {
        types = Detection.types(size);
        width = Branch.width(size);
        embedding = linear(layout, "objects", width, Linear.RELU_GAIN, types, BOX, size.visual());
        toEachSlot = new ColumnMap(1, SLOTS, width, slot -> new int[] {0});
        sumOfSlots =
                new ColumnMap(SLOTS, 1, width, all -> IntStream.range(0, SLOTS).toArray());
        search = searches
                ? new Search(
                        linear(layout, "search.table", types, 1, size.word()),
                        linear(layout, "search.query", width, 1, size.visual(), size.word()),
                        linear(layout, "search.mix", 1, 1, 1, 1))
                : null;
    }

    private static Linear linear(Layout layout, String name, int outputs, double gain, int... inputs) {
        return new Linear(
                layout,
                Arrays.stream(inputs).mapToObj(Linear.Part::vector).toList(),
                List.of(new Linear.Head(name, outputs, gain)));
    }

    @Override
    public Reader reader(int targetClass, float[] word) {
        int target = Detection.typeOf(targetClass);
        Comparator<Detection> order = Comparator.comparingDouble(one -> one.type == target ? -1 : -one.score());
        return (seen, detections, cues) -> {
            List<Detection> sorted = new ArrayList<>(detections);
            sorted.sort(order);
            float[] oneHot = new float[SLOTS * types];
            float[] boxes = new float[SLOTS * BOX];
            for (int slot = 0; slot < Math.min(SLOTS, sorted.size()); slot++) {
                Detection detection = sorted.get(slot);
                oneHot[slot * types + detection.type] = 1;
                detection.writeTo(boxes, slot * BOX);
                boxes[slot * BOX + Detection.SIZE] = detection.type == target ? 1 : 0;
            }
            Collections.addAll(cues, oneHot, boxes);
            if (search != null) {
                cues.add(word);
            }
        };
    }

    @Override
    public Var apply(Weights weights, Timeline timeline, Var frame, Iterator<Var> cues) {
        Var oneHot = cues.next();
        Shape allSlots = new Shape(timeline.rows(), SLOTS * width);
        Var own = embedding
                .project(weights, 0, oneHot.splitRows(SLOTS))
                .plus(embedding.project(weights, 1, cues.next().splitRows(SLOTS)))
                .linear();
        Var appearance = embedding
                .project(weights, 2, frame)
                .plus(embedding.bias(weights))
                .linear();
        Var objects = timeline.remember(
                embedding,
                toEachSlot.apply(appearance).plus(own.reshape(allSlots)).relu());
        if (search == null) {
            return sumOfSlots.apply(objects).linear();
        }
        Var word = cues.next();
        Var byTable = perStep(oneHot, search.table.apply(weights, word).linear(), SLOTS, 1);
        Var byAttention =
                perStep(objects, search.query.apply(weights, frame, word).linear(), SLOTS, 1);
        Var relevance = search.mix
                .apply(
                        weights,
                        Functions.softmax(byTable, 1).splitRows(SLOTS),
                        Functions.softmax(byAttention, 1 / Math.sqrt(width)).splitRows(SLOTS))
                .linear()
                .reshape(byTable.shape());
        return timeline.remember(this, perStep(relevance, objects, 1, width));
    }

    /** Each step's row of both is a matrix. Their products are {@code rows x cols}, again as a row for each step. */
    private static Var perStep(Var left, Var right, int rows, int cols) {
        int steps = left.rows().capacity();
        int inner = left.cols() / rows;
        return left.graph()
                .sum(new Shape(Rows.each(steps, rows), cols))
                .plusProduct(
                        left.reshape(new Shape(Rows.each(steps, rows), inner)),
                        right.reshape(new Shape(Rows.each(steps, inner), cols)))
                .linear()
                .reshape(new Shape(left.rows(), rows * cols));
    }

    @Override
    public int outputs() {
        return width;
    }
}
