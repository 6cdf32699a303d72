package org.metanav.navigation.world;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.metanav.navigation.room.Cell;

/** Simulates the sensors behind a {@link Scan}, and keeps the views of the cells used last. Threads may share one. */
public final class Scanner {
    private static final long CACHE_BYTES = 36L << 20;

    private record Viewpoint(RoomGraph graph, int cell, int tilt) {}

    private final ClassList classes;
    private final long capacityBytes;
    private final Map<Viewpoint, Sweep> sweeps = new LinkedHashMap<>(16, 0.75f, true);
    private long cachedBytes;

    public Scanner(ClassList classes) {
        this(classes, CACHE_BYTES);
    }

    Scanner(ClassList classes, long capacityBytes) {
        this.classes = classes;
        this.capacityBytes = capacityBytes;
    }

    /** What an agent senses on a frame, in an episode that began on {@code startFrame}. */
    public Scan scan(RoomGraph graph, int startFrame, int frame) {
        Cell start = graph.cell(startFrame);
        Cell cell = graph.cell(frame);
        return sweep(graph, frame)
                .scan(cell.x() - start.x(), cell.z() - start.z(), graph.actions(), graph.heading(frame));
    }

    synchronized long cachedBytes() {
        return cachedBytes;
    }

    private Sweep sweep(RoomGraph graph, int frame) {
        Viewpoint viewpoint = new Viewpoint(graph, graph.viewpoint(frame), graph.tilt(frame));
        Sweep sweep;
        synchronized (this) {
            sweep = sweeps.get(viewpoint);
        }
        if (sweep == null) {
            sweep = new Sweep(graph, frame, classes);
            keep(viewpoint, sweep);
        }
        return sweep;
    }

    private synchronized void keep(Viewpoint viewpoint, Sweep sweep) {
        if (sweeps.putIfAbsent(viewpoint, sweep) == null) {
            cachedBytes += sweep.bytes();
        }
        for (Iterator<Sweep> oldest = sweeps.values().iterator(); cachedBytes > capacityBytes; ) {
            cachedBytes -= oldest.next().bytes();
            oldest.remove();
        }
    }
}
