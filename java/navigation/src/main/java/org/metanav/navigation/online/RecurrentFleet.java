package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Rows;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.online.OnlineWalk;
import org.metanav.learn.online.Senses;
import org.metanav.learn.online.Teacher;
import org.metanav.navigation.online.SightPolicy.Sight;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Seeds;

/** End-to-end agents: each samples its actions from its recurrent policy. */
final class RecurrentFleet extends Fleet {
    static final class Sights implements Senses<Sight> {
        @Override
        public List<Var> inputs(Graph graph, Rows rows, List<Sight> seen) {
            List<Var> inputs = new ArrayList<>();
            for (int frame = 0; frame < seen.get(0).frames().size(); frame++) {
                inputs.add(Observation.features(graph, rows, column(seen, Sight::frames, frame)));
            }
            for (int cue = 0; cue < seen.get(0).cues().size(); cue++) {
                inputs.add(Observation.stack(graph, rows, column(seen, Sight::cues, cue)));
            }
            return inputs;
        }

        @Override
        public Var frames(Graph graph, Rows rows, List<Sight> seen) {
            return Observation.features(graph, rows, column(seen, Sight::frames, 0));
        }

        private static <T> List<T> column(List<Sight> seen, Function<Sight, List<T>> parts, int number) {
            List<T> column = new ArrayList<>(seen.size());
            seen.forEach(sight -> column.add(parts.apply(sight).get(number)));
            return column;
        }
    }

    private final Settings settings;
    private final SightPolicy policy;
    private final OnlineWalk<Sight> walk;
    private List<SightPolicy.Reader> readers = List.of();
    private long[] seeds = new long[0];
    private int[] lastActions = new int[0];
    private long time;
    private @Nullable RewardTeacher teacher;

    RecurrentFleet(Agent agent, Settings settings, SightPolicy policy, Parameters initial) {
        super(agent);
        this.settings = settings;
        this.policy = policy;
        walk = OnlineNetwork.of(agent).walk(new Sights(), settings, initial);
    }

    @Override
    OnlineWalk<?> walk() {
        return walk;
    }

    @Override
    void begin(int[] classes, List<float[]> words, long[] streams) {
        readers = IntStream.range(0, classes.length)
                .mapToObj(i -> policy.reader(classes[i], words.get(i)))
                .toList();
        seeds = streams;
        lastActions = new int[classes.length];
        Arrays.fill(lastActions, STOP);
        time = 0;
        teacher = null;
    }

    @Override
    Teacher teach(List<Episode> episodes) {
        teacher = new RewardTeacher(episodes, settings);
        return teacher;
    }

    @Override
    void check(Observation seen) {
        super.check(seen);
        if (settings.method() == Settings.Method.TDVG) {
            super.check(seen.goal()
                    .orElseThrow(
                            () -> new IllegalArgumentException("TDVG needs its goal's image with each observation")));
        }
        if (settings.method().needsOdometry() && seen.odometry().isEmpty()) {
            throw new IllegalArgumentException("HOZ and DAT need Odometry with each observation");
        }
    }

    @Override
    int[] choose(List<@Nullable Observation> seen, boolean[] over) {
        List<@Nullable Sight> sights = new ArrayList<>();
        for (int i = 0; i < seen.size(); i++) {
            Observation own = seen.get(i);
            sights.add(own == null ? null : readers.get(i).read(own, lastActions[i]));
        }
        float[][] heads = finite(walk.look(sights));
        for (int i = 0; i < heads.length; i++) {
            lastActions[i] = heads[i] == null || over[i] ? STOP : sample(heads[i], Seeds.uniform(seeds[i], time));
        }
        time++;
        if (teacher != null) {
            teacher.noteValues(heads);
        }
        walk.take(lastActions);
        return lastActions.clone();
    }

    /** The last of the heads is the value. */
    private static int sample(float[] heads, double draw) {
        int actions = heads.length - 1;
        float top = heads[0];
        for (int action = 1; action < actions; action++) {
            top = Math.max(top, heads[action]);
        }
        double[] cumulative = new double[actions];
        double total = 0;
        for (int action = 0; action < actions; action++) {
            total += StrictMath.exp(heads[action] - top);
            cumulative[action] = total;
        }
        int action = 0;
        while (action + 1 < actions && cumulative[action] <= draw * total) {
            action++;
        }
        return action;
    }

    @Override
    double entropy() {
        return teacher == null ? 0 : teacher.entropy();
    }
}
