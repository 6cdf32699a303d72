package org.metanav.learn.api;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Device;
import org.metanav.kernels.UpdateKernels.AdvantageSettings;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Require;
import org.metanav.learn.meta.BlockBudget;
import org.metanav.learn.meta.InnerLoop;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.meta.Plasticity;
import org.metanav.learn.rl.ActorCritic;
import org.metanav.learn.rl.Estimator;

/**
 * Chooses a method and its settings, and builds a {@link MetaLearner} or an {@link EnvironmentTrainer}. Each setter
 * changes this object and returns it. What has been built is not affected.
 */
public final class MetaLearning {
    /** The most tasks in a batch. */
    public static final int MAX_TASKS = 1 << 16;
    /** The most episodes in a batch, over all its tasks. */
    public static final int MAX_EPISODES = 1 << 20;
    /** The most steps in an episode. */
    public static final int MAX_HORIZON = 1 << 20;

    private static final double SUPERVISED_RATE = 0.01;
    private static final double POLICY_RATE = 0.1;
    private static final double POLICY_BOUND = 0.1;
    private static final double TRACE_DECAY = 0.95;
    private static final double SPREAD_FLOOR = 0.05;

    private final boolean reptile;
    private Inequality measure;
    private Objective.Model model = Objective.Model.LOCAL;
    private double lambda = 0.1;
    private int innerSteps;
    private @Nullable Double innerRate;
    private @Nullable Double innerBound;
    private boolean firstOrder;
    private @Nullable List<String> adapted;
    private boolean learnsRates;
    private @Nullable BlockBudget budget;
    private int tasks = 8;
    private int episodes = 10;
    private int horizon = 100;
    private double discount = 0.97;
    private double valueWeight = 1;
    private double entropyWeight = 0.05;
    private Estimator estimator = Estimator.LVC;
    private double outerRate = 0.002;
    private long seed;

    private MetaLearning(Inequality measure, boolean reptile, int innerSteps) {
        this.measure = measure;
        this.reptile = reptile;
        this.innerSteps = innerSteps;
    }

    /** MAML with one inner step, exact to second order. */
    public static MetaLearning maml() {
        return new MetaLearning(Inequality.none(), false, 1);
    }

    /** MAML with a Theil penalty on the tasks' costs, in the Local Model. */
    public static MetaLearning umaml() {
        return maml().measure(Inequality.theil());
    }

    /** Reptile, with 5 inner steps. The query only gives the costs and the reported figures. */
    public static MetaLearning reptile() {
        return new MetaLearning(Inequality.none(), true, 5);
    }

    /** The outer step minimises mean(loss) + lambda * constant(mean(cost)) * measure(cost). */
    public MetaLearning measure(Inequality value) {
        measure = Objects.requireNonNull(value);
        return this;
    }

    /** The strength of the {@link #measure}, if there is one: 0.1 by default. No task's weight goes below zero. */
    public MetaLearning lambda(double value) {
        lambda = Require.between("lambda", value, 0, Float.MAX_VALUE);
        return this;
    }

    /** The Global Model: batches mix the groups, and Theil is penalised within groups inside, and between them outside. */
    public MetaLearning global() {
        model = Objective.Model.GLOBAL;
        return this;
    }

    public MetaLearning innerSteps(int value) {
        innerSteps = Require.within("the inner steps", value, 0, InnerLoop.MAX_STEPS);
        return this;
    }

    /** By default 0.01 for a learner, and 0.1 for a trainer. */
    public MetaLearning innerRate(double value) {
        innerRate = Require.between("the inner rate", value, 0, Float.MAX_VALUE);
        return this;
    }

    /** A longer inner step is shortened to this length. By default infinite for a learner, and 0.1 for a trainer. */
    public MetaLearning innerBound(double value) {
        innerBound = Require.between("the inner bound", value, Float.MIN_NORMAL, Double.POSITIVE_INFINITY);
        return this;
    }

    /** The meta-gradient takes the inner gradients as constants. */
    public MetaLearning firstOrder() {
        firstOrder = true;
        return this;
    }

    /** ANIL: the inner steps change only these layers or tensors. The outer step trains all. */
    public MetaLearning adaptOnly(String... layers) {
        adapted = List.of(layers);
        return this;
    }

    /** Each tensor that adapts gets its own inner rate, a weight named {@code rate.TENSOR} that starts at the inner rate. */
    public MetaLearning learnRates() {
        learnsRates = true;
        return this;
    }

    /** For a trainer: a batch's tasks, and each one's episodes in every stage. By default 8 and 10. */
    public MetaLearning batch(int taskCount, int episodeCount) {
        Require.within("the tasks of a batch", taskCount, 1, MAX_TASKS);
        episodes = Require.within("the episodes of each task", episodeCount, 1, MAX_EPISODES / taskCount);
        tasks = taskCount;
        return this;
    }

    /** For a trainer: the steps after which an episode is cut. 100 by default. */
    public MetaLearning horizon(int value) {
        horizon = Require.within("the horizon", value, 1, MAX_HORIZON);
        return this;
    }

    /** For a trainer. 0.97 by default. */
    public MetaLearning discount(double value) {
        discount = Require.between("the discount", value, 0, 1);
        return this;
    }

    /** For a trainer. 1 by default, which suits returns of about 1. */
    public MetaLearning valueWeight(double value) {
        valueWeight = Require.between("the value weight", value, 0, Float.MAX_VALUE);
        return this;
    }

    /** For a trainer. 0.05 by default. */
    public MetaLearning entropyWeight(double value) {
        entropyWeight = Require.between("the entropy weight", value, 0, Float.MAX_VALUE);
        return this;
    }

    /** For a trainer. LVC by default. */
    public MetaLearning estimator(Estimator value) {
        estimator = Objects.requireNonNull(value);
        return this;
    }

    /** For a trainer: Adam's rate, up to 1. 0.002 by default. */
    public MetaLearning outerRate(double value) {
        outerRate = Require.between("the outer rate", value, 0, 1);
        return this;
    }

    /** For a trainer: the source of its weights, batches and episodes. */
    public MetaLearning seed(long value) {
        seed = value;
        return this;
    }

    MetaLearning budget(BlockBudget value) {
        budget = value;
        return this;
    }

    public MetaLearner learner(Device device, NeuralNetwork network, Loss loss) {
        return new MetaLearner(
                device, method(device, network, SUPERVISED_RATE, Double.POSITIVE_INFINITY, firstOrder), loss);
    }

    /** The policy ends in {@link Flow#actorCritic}. Batches are drawn from the tasks, and their groups take turns. */
    public <T> EnvironmentTrainer<T> trainer(
            Device device, NeuralNetwork policy, Environment<T> environment, List<T> trainingTasks) {
        Practice practice = new Practice(
                tasks,
                episodes,
                horizon,
                new ActorCritic(estimator, valueWeight, entropyWeight),
                new AdvantageSettings(discount, TRACE_DECAY, SPREAD_FLOOR),
                outerRate,
                seed);
        Method method =
                method(device, policy, POLICY_RATE, POLICY_BOUND, firstOrder || estimator == Estimator.FIRST_ORDER);
        return new EnvironmentTrainer<>(device, method, practice, environment, List.copyOf(trainingTasks));
    }

    private Method method(
            Device device, NeuralNetwork network, double usualRate, double usualBound, boolean constantSteps) {
        if (reptile && (innerSteps == 0 || adapted != null || learnsRates)) {
            throw new IllegalArgumentException(
                    "Reptile trains only what its inner steps move: it needs some, and has no frozen layers or learned rates");
        }
        Layout layout = network.layout().copy();
        double rate = Objects.requireNonNullElse(innerRate, usualRate);
        Plasticity plasticity = adapted == null ? Plasticity.ALL : Plasticity.only(layout, adapted);
        InnerLoop innerLoop = new InnerLoop(
                innerSteps,
                learnsRates ? 1 : rate,
                Objects.requireNonNullElse(innerBound, usualBound),
                constantSteps || reptile,
                learnsRates ? plasticity.withRatesIn(layout, rate) : plasticity);
        Objective objective = new Objective(model, measure, lambda, true, Objective.Form.SUM);
        return new Method(
                network,
                layout,
                objective,
                innerLoop,
                reptile,
                Objects.requireNonNullElse(budget, BlockBudget.of(device)));
    }
}
