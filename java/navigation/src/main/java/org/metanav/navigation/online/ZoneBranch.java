package org.metanav.navigation.online;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Timeline;
import org.metanav.learn.layer.Weights;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.Room;

/** HOZ's sub-goal: the first zone on the way from the agent's to the one richest in its target, after a graph layer. */
final class ZoneBranch implements Branch {
    private final List<ZoneGraph> graphs;
    private final int width;
    private final Linear embedding;

    ZoneBranch(Layout layout, NetworkSize size, Priors priors) {
        graphs = ZoneGraph.in(priors, Detection.types(size));
        width = Branch.width(size);
        embedding = new Linear(layout, "zone", Detection.types(size), width);
    }

    @Override
    public Reader reader(int targetClass, float[] word) {
        return new Locator(Detection.typeOf(targetClass));
    }

    /** The room's type is the one whose zones fit the episode's views best, and the zone is that of this place's views. */
    private final class Locator implements Reader {
        private final int target;
        private final double[] misfits = new double[graphs.size()];
        private final double[][] distances = new double[graphs.size()][ZoneGraph.ZONES];
        private @Nullable Odometry last;

        Locator(int target) {
            this.target = target;
        }

        @Override
        public void read(Observation seen, List<Detection> detections, List<float[]> cues) {
            Odometry here = seen.odometry().orElseThrow();
            boolean stayed = last != null && Math.hypot(here.x() - last.x(), here.z() - last.z()) < Room.GRID / 2;
            last = here;
            int[] view = Detection.typesOf(detections);
            for (int type = 0; type < misfits.length; type++) {
                double[] own = graphs.get(type).distances(view);
                misfits[type] += own[Zoning.least(own)];
                for (int zone = 0; zone < own.length; zone++) {
                    distances[type][zone] = own[zone] + (stayed ? distances[type][zone] : 0);
                }
            }
            int type = Zoning.least(misfits);
            cues.add(graphs.get(type).subGoal(Zoning.least(distances[type]), target));
        }
    }

    @Override
    public Var apply(Weights weights, Timeline timeline, Var frame, Iterator<Var> cues) {
        return embedding.apply(weights, cues.next()).relu();
    }

    @Override
    public int outputs() {
        return width;
    }
}
