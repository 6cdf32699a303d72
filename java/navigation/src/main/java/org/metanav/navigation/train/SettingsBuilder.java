package org.metanav.navigation.train;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.rl.Estimator;
import org.metanav.navigation.policy.NetworkPreset;

/** Has a setter for each setting. What isn't set gets the default for the method and the network's size. */
public final class SettingsBuilder {
    /** The defaults that differ between methods. */
    private record Defaults(
            int tasks, int episodes, int innerSteps, double innerRate, double outerRate, double entropy) {}

    private Settings.Method method = Settings.Method.UMAML;
    private NetworkPreset network = NetworkPreset.COMPACT;
    private Objective.Model model = Objective.Model.GLOBAL;
    private Inequality measure = Inequality.theil();
    private double lambda = 0.1;
    private boolean floor = true;
    private Objective.Form objective = Objective.Form.SUM;
    private Income.Kind income = Income.Kind.COST;
    private double smoothing = 0;
    private int rearrangements = 0;
    private Estimator estimator = Estimator.LVC;
    private @Nullable Integer tasks;
    private @Nullable Integer episodes;
    private int horizon = 100;
    private @Nullable Integer innerSteps;
    private @Nullable Double innerRate;
    private double innerBound = 0.1;
    private @Nullable Double stuckStep;
    private @Nullable Double outerRate;
    private double outerDecay = 1000;
    private double outerBound = 1;
    private @Nullable Double weightDecay;
    private @Nullable Double averaging;
    private double discount = 0.97;
    private double traceDecay = 0.95;
    private double spreadFloor = 0.05;
    private @Nullable Double valueWeight;
    private @Nullable Double entropyWeight;
    private @Nullable Integer interval;
    private int rounds = 4;
    private int lookBack = 16;
    private double klWeight = 0.1;
    private double stepCost = 0.01;
    private double decoderWeight = 0.1;
    private double goalWeight = 0.001;
    private long seed = 0;

    SettingsBuilder() {}

    private Defaults defaults() {
        if (!method.isOnline()) {
            return new Defaults(8, 5, 1, 0.1, 2e-3, 0.05);
        }
        int steps = method == Settings.Method.SAVN ? 1 : 2;
        if (network == NetworkPreset.PAPER) {
            return new Defaults(16, 1, steps, 5e-5, 1e-4, 0.02);
        }
        return new Defaults(32, 1, steps, method.isLog() && !method.isModular() ? 0.002 : 0.01, 2e-3, 0.02);
    }

    /** Only chooses defaults. */
    public SettingsBuilder network(NetworkPreset value) {
        network = value;
        return this;
    }

    public SettingsBuilder method(Settings.Method value) {
        method = value;
        return this;
    }

    public SettingsBuilder model(Objective.Model value) {
        model = value;
        return this;
    }

    public SettingsBuilder measure(Inequality value) {
        measure = value;
        return this;
    }

    public SettingsBuilder lambda(double value) {
        lambda = value;
        return this;
    }

    public SettingsBuilder floor(boolean value) {
        floor = value;
        return this;
    }

    public SettingsBuilder objective(Objective.Form value) {
        objective = value;
        return this;
    }

    public SettingsBuilder income(Income.Kind value) {
        income = value;
        return this;
    }

    public SettingsBuilder smoothing(double value) {
        smoothing = value;
        return this;
    }

    public SettingsBuilder rearrangements(int value) {
        rearrangements = value;
        return this;
    }

    public SettingsBuilder estimator(Estimator value) {
        estimator = value;
        return this;
    }

    public SettingsBuilder tasks(int value) {
        tasks = value;
        return this;
    }

    public SettingsBuilder episodes(int value) {
        episodes = value;
        return this;
    }

    public SettingsBuilder horizon(int value) {
        horizon = value;
        return this;
    }

    public SettingsBuilder innerSteps(int value) {
        innerSteps = value;
        return this;
    }

    public SettingsBuilder innerRate(double value) {
        innerRate = value;
        return this;
    }

    public SettingsBuilder innerBound(double value) {
        innerBound = value;
        return this;
    }

    public SettingsBuilder stuckStep(double value) {
        stuckStep = value;
        return this;
    }

    public SettingsBuilder outerRate(double value) {
        outerRate = value;
        return this;
    }

    public SettingsBuilder outerDecay(double value) {
        outerDecay = value;
        return this;
    }

    public SettingsBuilder outerBound(double value) {
        outerBound = value;
        return this;
    }

    public SettingsBuilder weightDecay(double value) {
        weightDecay = value;
        return this;
    }

    public SettingsBuilder averaging(double value) {
        averaging = value;
        return this;
    }

    public SettingsBuilder discount(double value) {
        discount = value;
        return this;
    }

    public SettingsBuilder traceDecay(double value) {
        traceDecay = value;
        return this;
    }

    public SettingsBuilder spreadFloor(double value) {
        spreadFloor = value;
        return this;
    }

    public SettingsBuilder valueWeight(double value) {
        valueWeight = value;
        return this;
    }

    public SettingsBuilder entropyWeight(double value) {
        entropyWeight = value;
        return this;
    }

    public SettingsBuilder interval(int value) {
        interval = value;
        return this;
    }

    public SettingsBuilder rounds(int value) {
        rounds = value;
        return this;
    }

    public SettingsBuilder lookBack(int value) {
        lookBack = value;
        return this;
    }

    public SettingsBuilder klWeight(double value) {
        klWeight = value;
        return this;
    }

    public SettingsBuilder stepCost(double value) {
        stepCost = value;
        return this;
    }

    public SettingsBuilder decoderWeight(double value) {
        decoderWeight = value;
        return this;
    }

    public SettingsBuilder goalWeight(double value) {
        goalWeight = value;
        return this;
    }

    public SettingsBuilder seed(long value) {
        seed = value;
        return this;
    }

    public Settings build() {
        Objects.requireNonNull(method, "method");
        Defaults usual = defaults();
        boolean online = method.isOnline();
        return new Settings(
                method,
                model,
                measure,
                lambda,
                floor,
                objective,
                new Income(income, smoothing),
                estimator,
                Objects.requireNonNullElse(tasks, usual.tasks),
                Objects.requireNonNullElse(episodes, usual.episodes),
                horizon,
                Objects.requireNonNullElse(innerSteps, usual.innerSteps),
                Objects.requireNonNullElse(innerRate, usual.innerRate),
                innerBound,
                Objects.requireNonNullElse(stuckStep, online ? 1.0 : 4.0),
                Objects.requireNonNullElse(outerRate, usual.outerRate),
                outerDecay,
                outerBound,
                Objects.requireNonNullElse(weightDecay, online ? 0 : 0.3),
                Objects.requireNonNullElse(averaging, online ? 0 : 0.1),
                discount,
                traceDecay,
                spreadFloor,
                Objects.requireNonNullElse(valueWeight, online ? 1 : 0.3),
                Objects.requireNonNullElse(entropyWeight, usual.entropy),
                new InEpisode(
                        Objects.requireNonNullElse(interval, method.isModular() ? 2 : 6),
                        rounds,
                        lookBack,
                        klWeight,
                        stepCost,
                        decoderWeight,
                        goalWeight),
                rearrangements,
                seed);
    }
}
