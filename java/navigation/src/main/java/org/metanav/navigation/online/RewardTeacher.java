package org.metanav.navigation.online;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Ending;
import org.metanav.kernels.LossKernels;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.learn.api.Loss;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.online.Teacher;
import org.metanav.learn.rl.ActorCritic;
import org.metanav.learn.rl.Estimator;
import org.metanav.navigation.train.Rewards;
import org.metanav.navigation.train.Settings;

/** The actor-critic loss on the simulator's reward, as a mean over the steps of all agents. */
final class RewardTeacher implements Teacher {
    private final List<Episode> episodes;
    private final Settings settings;
    /** Every agent's heads at each time since the stretch began. */
    private final List<float[][]> heads = new ArrayList<>();

    private int firstTime;
    private int firstSteps;
    private double entropy;

    RewardTeacher(List<Episode> episodes, Settings settings) {
        this.episodes = episodes;
        this.settings = settings;
    }

    void noteValues(float[][] latest) {
        heads.add(latest);
    }

    double entropy() {
        return entropy;
    }

    /** A stretch that ends before its episode does is bootstrapped, as a time-out is. Each step weighs the same. */
    @Override
    public Loss lossOf(Var walked) {
        Graph graph = walked.graph();
        int[] counts = walked.rows().counts();
        int total = walked.rows().capacity();
        Rows all = Rows.each(1, total);
        ActorCritic.Loss loss = new ActorCritic(Estimator.SURROGATE, settings.valueWeight(), settings.entropyWeight())
                .of(walked.reshape(new Shape(all, walked.cols())), steps(graph.arena(), all, counts));
        entropy = loss.entropy().toFloats()[0];
        firstSteps = firstSteps == 0 ? total : firstSteps;
        float weight = (float) total / firstSteps;
        firstTime += heads.size() - 1;
        heads.subList(0, heads.size() - 1).clear();
        int[] outcomes = new int[counts.length];
        Arrays.setAll(outcomes, agent -> episodes.get(agent).outcomeWithin(counts[agent]));
        return new Loss(loss.terms(), graph.leaf(Rows.each(1, 1), 2, new float[] {weight, weight}), outcomes);
    }

    private LossKernels.Steps steps(Arena arena, Rows all, int[] counts) {
        int[] actions = new int[all.capacity()];
        int[] endings = new int[actions.length];
        float[] rewards = new float[actions.length];
        float[] values = new float[2 * actions.length];
        for (int agent = 0, row = 0; agent < counts.length; agent++) {
            Episode episode = episodes.get(agent);
            for (int step = 0; step < counts[agent]; step++, row++) {
                boolean last = step == counts[agent] - 1;
                boolean arrived = last && episode.succeeded();
                actions[row] = episode.action(firstTime + step);
                endings[row] = arrived ? Ending.TERMINAL : last ? Ending.TIME_OUT : Ending.CONTINUES;
                rewards[row] = (float) (Rewards.STEP + (arrived ? 1 : 0));
                values[2 * row] = value(step, agent);
                values[2 * row + 1] = last && episode.gaveUp() ? (float) Rewards.GIVING_UP : value(step + 1, agent);
            }
        }
        LossKernels.Steps steps =
                ActorCritic.steps(arena, all, actions, endings, rewards, values, settings.advantages());
        return steps;
    }

    private float value(int step, int agent) {
        float[] own = heads.get(step)[agent];
        return own[own.length - 1];
    }
}
