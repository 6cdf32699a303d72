package org.metanav.navigation.train;

import java.util.Objects;
import org.metanav.kernels.UpdateKernels.AdvantageSettings;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.meta.InnerLoop;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.online.Schedule;
import org.metanav.learn.rl.ActorCritic;
import org.metanav.learn.rl.Estimator;
import org.metanav.navigation.policy.PolicyNetwork;

/**
 * How a policy is trained, and later adapted.
 *
 * @param method what is trained, and how it adapts
 * @param model whether a batch holds tasks of one room type, or of all
 * @param measure what UMAML penalises
 * @param lambda the penalty's strength
 * @param floor whether a task's weight is kept from going below zero
 * @param objective whether the penalty is added, or divides the loss
 * @param income what the penalty compares
 * @param estimator of the second derivative
 * @param tasks in a batch
 * @param episodes of each task, for each inner step and for the outer step
 * @param horizon the most steps of a training episode
 * @param innerSteps in meta-training, where adaptation takes as many as its episodes allow; or in each round of an episode
 * @param innerRate of an inner step
 * @param innerBound the greatest length of an inner step or, for the methods that adapt while they walk, of what is
 *     kept of them beyond one stretch
 * @param stuckStep in adaptation, the factor of a step that follows a round in which no episode arrived
 * @param outerRate Adam's rate at the start
 * @param outerDecay the iterations after which that rate has fallen by a factor of sqrt(2); it goes on as 1 / sqrt(iteration)
 * @param outerBound the norm to which the meta-gradient is clipped
 * @param weightDecay after each outer step, the weights shrink by this times Adam's rate
 * @param averaging the trained weights are a running mean over about this share of the iterations, the latest; 0 takes
 *     the last alone
 * @param discount of rewards
 * @param traceDecay GAE's lambda
 * @param spreadFloor a task's advantages are divided by their deviation, or by this if it is larger; 0 leaves them as they are
 * @param valueWeight of the critic's loss
 * @param entropyWeight of the policy's entropy
 * @param inEpisode how the methods that adapt while they walk do so
 * @param rearrangements of each rendered training room, to train in beside it
 * @param seed of the initial weights, the tasks and the episodes
 */
public record Settings(
        Method method,
        Objective.Model model,
        Inequality measure,
        double lambda,
        boolean floor,
        Objective.Form objective,
        Income income,
        Estimator estimator,
        int tasks,
        int episodes,
        int horizon,
        int innerSteps,
        double innerRate,
        double innerBound,
        double stuckStep,
        double outerRate,
        double outerDecay,
        double outerBound,
        double weightDecay,
        double averaging,
        double discount,
        double traceDecay,
        double spreadFloor,
        double valueWeight,
        double entropyWeight,
        InEpisode inEpisode,
        int rearrangements,
        long seed) {
    public static final int MAX_TASKS = 100_000;
    public static final int MAX_EPISODES = 100_000;
    public static final int MAX_HORIZON = 1_000_000;

    /** The first three and the meta-critic adapt between episodes, on the simulator's reward. The others are online. */
    public enum Method {
        UMAML,
        /** Without the penalty. */
        MAML,
        /** Multi-task actor-critic, without inner steps in training. */
        PLAIN,
        /** The control of LOG and SAVN, which never adapts. */
        RECURRENT,
        SAVN,
        LOG,
        /** The control of modular LOG, which never adapts. */
        PEANUT,
        LOG_MODULAR,
        /** Its goal is an image. */
        TDVG,
        /** Scene priors, by a graph network. */
        GCN,
        /** One critic for all tasks, of which each adapts only its actor. */
        META_CRITIC,
        /** Sub-goals from a graph of zones. */
        HOZ,
        /** A search branch and a navigation branch. */
        DAT,
        LOG_HOZ,
        LOG_DAT;

        /** Whether its agents walk step by step in a {@code Fleet}, and never adapt on a reward. */
        public boolean isOnline() {
            return this != UMAML && this != MAML && this != PLAIN && this != META_CRITIC;
        }

        /** The method whose agent LOG adapts, or this one. */
        public Method withoutLog() {
            return switch (this) {
                case LOG -> RECURRENT;
                case LOG_MODULAR -> PEANUT;
                case LOG_HOZ -> HOZ;
                case LOG_DAT -> DAT;
                default -> this;
            };
        }

        public boolean isLog() {
            return withoutLog() != this;
        }

        public boolean needsOdometry() {
            return withoutLog() == HOZ || withoutLog() == DAT;
        }

        public boolean isModular() {
            return this == PEANUT || this == LOG_MODULAR;
        }

        public boolean adaptsWhileWalking() {
            return this == SAVN || isLog();
        }
    }

    public Settings {
        Objects.requireNonNull(method, "method");
        Objects.requireNonNull(model, "model");
        Objects.requireNonNull(measure, "measure");
        Objects.requireNonNull(objective, "objective");
        Objects.requireNonNull(income, "income");
        Objects.requireNonNull(estimator, "estimator");
        Objects.requireNonNull(inEpisode, "inEpisode");
        requireWithin("tasks", tasks, 1, MAX_TASKS);
        requireWithin("rearrangements", rearrangements, 0, 1000);
        requireWithin("episodes", episodes, 1, MAX_EPISODES);
        requireWithin("horizon", horizon, 1, MAX_HORIZON);
        requireWithin("inner steps", innerSteps, 0, InnerLoop.MAX_STEPS);
        requireWithin("lambda", lambda, 0, 1e6);
        requireWithin("the inner rate", innerRate, 0, 1e6);
        requireWithin("the inner bound", innerBound, 1e-9, 1e9);
        requireWithin("the stuck step", stuckStep, 0, 1000);
        requireWithin("the outer rate", outerRate, 0, 1);
        requireWithin("the outer decay", outerDecay, 1, 1e12);
        requireWithin("the outer bound", outerBound, 1e-9, 1e9);
        requireWithin("the weight decay", weightDecay, 0, 1);
        requireWithin("the averaging", averaging, 0, 1);
        requireWithin("the discount", discount, 0, 1);
        requireWithin("the trace decay", traceDecay, 0, 1);
        requireWithin("the spread floor", spreadFloor, 0, 1e6);
        requireWithin("the value weight", valueWeight, 0, 1e6);
        requireWithin("the entropy weight", entropyWeight, 0, 1e6);
        if (method.adaptsWhileWalking()) {
            requireWithin("the look-back", inEpisode.lookBack(), 1, Schedule.MAX_UPDATES / Math.max(1, innerSteps) - 1);
        }
    }

    public static void requireWithin(String what, Number value, Number least, Number most) {
        if (!(value.doubleValue() >= least.doubleValue() && value.doubleValue() <= most.doubleValue())) {
            throw new IllegalArgumentException(what + " must be from " + least + " to " + most + ", not " + value);
        }
    }

    /** Starts from the defaults, which were chosen on iTHOR's validation rooms. */
    public static SettingsBuilder builder() {
        return new SettingsBuilder();
    }

    Objective metaObjective() {
        return method == Method.UMAML
                ? new Objective(model, measure, lambda, floor, objective)
                : Objective.unpenalised();
    }

    InnerLoop innerLoop() {
        if (method == Method.META_CRITIC) {
            return new InnerLoop(innerSteps, innerRate, innerBound, true, PolicyNetwork.actorAlone());
        }
        return new InnerLoop(
                method == Method.PLAIN ? 0 : innerSteps, innerRate, innerBound, estimator == Estimator.FIRST_ORDER);
    }

    /** Only SAVN stops adapting before an episode's end. */
    public Schedule schedule() {
        int rounds = method == Method.SAVN ? inEpisode.rounds() : Integer.MAX_VALUE;
        return new Schedule(
                inEpisode.interval(),
                method.adaptsWhileWalking() ? innerSteps : 0,
                innerRate,
                rounds,
                inEpisode.lookBack(),
                innerBound);
    }

    ActorCritic loss() {
        return new ActorCritic(estimator, valueWeight, entropyWeight);
    }

    public AdvantageSettings advantages() {
        return new AdvantageSettings(discount, traceDecay, spreadFloor);
    }

    /** It depends on the iteration alone, so a run that is stopped by the clock equals one of as many iterations. */
    public double outerRateAt(long iteration) {
        return outerRate / Math.sqrt(1 + iteration / outerDecay);
    }
}
