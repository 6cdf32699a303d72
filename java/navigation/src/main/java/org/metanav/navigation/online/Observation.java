package org.metanav.navigation.online;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.world.Scan;

/** All that an agent senses at one step. It holds no reward, and says nothing of where the target is unless it shows. */
public final class Observation {
    /** Features on the host, or a row of a table on the device. */
    private sealed interface Features {}

    @SuppressWarnings("ArrayRecordComponent")
    private record OnHost(float[] values) implements Features {}

    private record InTable(Tensor table, int row) implements Features {}

    private final Features features;
    private final byte[] classMap;
    private final @Nullable Scan scan;
    private final @Nullable Odometry odometry;
    private final @Nullable Observation goal;

    private Observation(
            Features features,
            byte[] classMap,
            @Nullable Scan scan,
            @Nullable Odometry odometry,
            @Nullable Observation goal) {
        this.features = features;
        this.classMap = classMap;
        this.scan = scan;
        this.odometry = odometry;
        this.goal = goal;
    }

    /** A frame's features, and its 10 x 10 map of classes from the agent's class list, row by row. Both are copied. */
    public static Observation of(float[] features, byte[] classMap) {
        float[] values = features.clone();
        for (int i = 0; i < values.length; i++) {
            if (!Float.isFinite(values[i])) {
                throw new IllegalArgumentException("feature " + i + " is " + values[i]);
            }
        }
        if (classMap.length != NetworkSize.MAP_CELLS) {
            throw new IllegalArgumentException(
                    "a class map has " + NetworkSize.MAP_CELLS + " cells, not " + classMap.length);
        }
        return new Observation(new OnHost(values), classMap.clone(), null, null, null);
    }

    static Observation inTable(Tensor table, int row, byte[] classMap) {
        return new Observation(new InTable(table, row), classMap, null, null, null);
    }

    /** With the depth and odometry that the modular methods need. */
    public Observation with(Scan depth) {
        return new Observation(features, classMap, Objects.requireNonNull(depth, "the scan"), odometry, goal);
    }

    /** With the place that HOZ and DAT need. */
    public Observation at(Odometry place) {
        return new Observation(features, classMap, scan, Objects.requireNonNull(place, "the odometry"), goal);
    }

    /** With the image that TDVG needs: what the agent will see when it has arrived. An episode's first one counts. */
    public Observation toward(Observation image) {
        return new Observation(
                features, classMap, scan, odometry, new Observation(image.features, image.classMap, null, null, null));
    }

    public float[] features() {
        if (features instanceof InTable place) {
            int cols = place.table.cols();
            return place.table
                    .view((long) place.row * cols, Rows.shared(1), cols)
                    .toFloats();
        }
        return ((OnHost) features).values.clone();
    }

    public byte[] classMap() {
        return classMap.clone();
    }

    public Optional<Scan> scan() {
        return Optional.ofNullable(scan);
    }

    public Optional<Odometry> odometry() {
        return Optional.ofNullable(odometry);
    }

    public Optional<Observation> goal() {
        return Optional.ofNullable(goal);
    }

    /** The class map itself. */
    byte[] cells() {
        return classMap;
    }

    int featureCount() {
        return features instanceof InTable place ? place.table.cols() : ((OnHost) features).values.length;
    }

    int highestClass() {
        int highest = 0;
        for (byte cell : classMap) {
            highest = Math.max(highest, Byte.toUnsignedInt(cell));
        }
        for (Scan.Sighting sighting : scan == null ? List.<Scan.Sighting>of() : scan.sightings()) {
            highest = Math.max(highest, sighting.classCode());
        }
        return highest;
    }

    /** The same, without need of its simulator. */
    Observation detached() {
        return new Observation(
                features instanceof OnHost ? features : new OnHost(features()),
                classMap,
                scan,
                odometry,
                goal == null ? null : goal.detached());
    }

    /** A row of features for each observation. Rows of one table stay on its device. */
    static Var features(Graph graph, Rows rows, List<Observation> seen) {
        Tensor table = seen.get(0).features instanceof InTable first ? first.table : null;
        int[] index = new int[seen.size()];
        int found = 0;
        while (found < index.length && seen.get(found).features instanceof InTable place && place.table.equals(table)) {
            index[found++] = place.row;
        }
        if (table != null
                && found == index.length
                && table.device().equals(graph.arena().device())) {
            return graph.select(table, graph.arena().upload(rows, 1, index));
        }
        return stack(graph, rows, seen.stream().map(Observation::features).toList());
    }

    static Var stack(Graph graph, Rows rows, List<float[]> each) {
        int cols = each.get(0).length;
        float[] all = new float[Math.multiplyExact(each.size(), cols)];
        for (int row = 0; row < each.size(); row++) {
            System.arraycopy(each.get(row), 0, all, row * cols, cols);
        }
        return graph.leaf(rows, cols, all);
    }
}
