package org.metanav.examples;

import java.util.List;
import java.util.stream.IntStream;
import org.metanav.kernels.Device;
import org.metanav.learn.api.Environment;
import org.metanav.learn.api.EnvironmentTrainer;
import org.metanav.learn.api.Flow;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.NeuralNetwork;

/**
 * A custom environment: a walker on a grid sees where it is, but not the task's goal. It is paid for getting nearer, so
 * only adaptation can tell it which way to go.
 */
public final class HiddenGoals implements Environment<HiddenGoals.Goal> {
    /** From a walker's place to its logits and its value. */
    public static final NeuralNetwork POLICY =
            NeuralNetwork.of(Flow.input(2).linear("body", 32).relu().actorCritic(4));

    private static final int HORIZON = 8;
    private static final int[] EAST = {1, 0, -1, 0};
    private static final int[] NORTH = {0, 1, 0, -1};

    /** A task. */
    public record Goal(int x, int y) {
        int distance(int fromX, int fromY) {
            return Math.abs(x - fromX) + Math.abs(y - fromY);
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.best();
                EnvironmentTrainer<Goal> trainer = trainer(device)) {
            trainer.train(150, progress -> System.out.println(progress));
            Goal unseen = new Goal(-3, 3);
            System.out.println("before: " + trainer.meanReturn(trainer.weights(), unseen, 100));
            System.out.println("after:  " + trainer.meanReturn(trainer.adapt(unseen, 100), unseen, 100));
        }
    }

    /** UMAML's Global Model, on the goals that are 3 or 5 steps away. Rewards come at once, so the discount is low. */
    public static EnvironmentTrainer<Goal> trainer(Device device) {
        List<Goal> goals = IntStream.range(0, 11 * 11)
                .mapToObj(cell -> new Goal(cell % 11 - 5, cell / 11 - 5))
                .filter(goal -> goal.distance(0, 0) == 3 || goal.distance(0, 0) == 5)
                .toList();
        return MetaLearning.umaml()
                .global()
                .horizon(HORIZON)
                .discount(0.3)
                .innerRate(0.5)
                .innerBound(0.5)
                .outerRate(0.01)
                .seed(7)
                .trainer(device, POLICY, new HiddenGoals(), goals);
    }

    @Override
    public int observationSize() {
        return 2;
    }

    @Override
    public int actions() {
        return EAST.length;
    }

    /** Near goals and far ones. */
    @Override
    public int group(Goal goal) {
        return goal.distance(0, 0);
    }

    /** Every walker starts at (0, 0), which is what the observations hold already. */
    @Override
    public Episodes start(List<Goal> goals, long[] seeds, float[] observations) {
        int[] x = new int[goals.size()];
        int[] y = new int[goals.size()];
        return new Episodes() {
            /** The rewards add up to the share of the way that a walker has come. */
            @Override
            public void step(int[] actions, Outcome outcome) {
                for (int i = 0; i < actions.length; i++) {
                    if (actions[i] != OVER) {
                        Goal goal = goals.get(i);
                        int before = goal.distance(x[i], y[i]);
                        x[i] += EAST[actions[i]];
                        y[i] += NORTH[actions[i]];
                        outcome.observations()[2 * i] = x[i] / 4f;
                        outcome.observations()[2 * i + 1] = y[i] / 4f;
                        outcome.rewards()[i] = (float) (before - goal.distance(x[i], y[i])) / goal.distance(0, 0);
                        outcome.terminated()[i] = goal.distance(x[i], y[i]) == 0;
                    }
                }
            }

            /** The share of the way that is left, and a little more, since incomes must be positive. */
            @Override
            public double cost(int episode, double totalReward) {
                return 1.1 - totalReward;
            }
        };
    }
}
