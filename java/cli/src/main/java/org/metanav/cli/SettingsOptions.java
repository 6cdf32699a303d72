package org.metanav.cli;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.rl.Estimator;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.train.Income;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.SettingsBuilder;
import org.metanav.navigation.world.ActionSet;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that make a {@link Settings}. */
@SuppressWarnings("NullAway.Init") // picocli sets the specs.
final class SettingsOptions {
    private static final Settings DEFAULTS = Settings.builder().build();
    private static final String BY_METHOD = " (default: by method).";

    /** The options that only some methods read. */
    private static final Map<String, Predicate<Settings.Method>> READERS = Map.of(
            "--measure --lambda --objective --income --smoothing --no-floor --estimator",
                    method -> !method.isOnline() && method != Settings.Method.META_CRITIC,
            "--inner-steps --inner-rate --inner-bound", method -> !method.isOnline() || method.adaptsWhileWalking(),
            "--stuck-step", method -> !method.isOnline(),
            "--discount", method -> method != Settings.Method.PEANUT,
            "--value-weight --entropy-weight", method -> !method.isModular(),
            "--interval --look-back", Settings.Method::isOnline,
            "--kl-weight --step-cost --decoder-weight", Settings.Method::isLog,
            "--goal-weight", method -> method == Settings.Method.LOG_MODULAR);

    @Spec
    CommandSpec own;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--network", paramLabel = "compact|paper", description = "The network's size (default: compact).")
    NetworkPreset network = NetworkPreset.COMPACT;

    @Option(
            names = "--actions",
            paramLabel = "default|ithor",
            description =
                    "ithor turns by 45 degrees, looks up and down, and must say Done (default: that of recorded scenes, or default).")
    @Nullable
    ActionSet actions;

    @Option(
            names = "--method",
            paramLabel = "M",
            description =
                    "umaml, maml, plain or meta-critic, which adapt between episodes; log, savn, log-hoz, log-dat or log-modular, which adapt while they walk; recurrent, tdvg, gcn, hoz, dat or peanut, which never adapt (default: umaml).")
    Settings.Method method = DEFAULTS.method();

    @Option(
            names = "--model",
            paramLabel = "local|global",
            description = "Whether each batch holds one room type, or all (default: global).")
    Objective.Model model = DEFAULTS.model();

    @Option(
            names = "--measure",
            paramLabel = "M",
            description = "theil, gini, log-variance, entropy:A, atkinson:E or none (default: ${DEFAULT-VALUE}).")
    Inequality measure = DEFAULTS.measure();

    @Option(names = "--lambda", paramLabel = "X", description = "The penalty's strength (default: ${DEFAULT-VALUE}).")
    double lambda = DEFAULTS.lambda();

    @Option(
            names = "--objective",
            paramLabel = "sum|ratio",
            description = "Add the penalty, or divide by it as the paper prints (default: sum).")
    Objective.Form objective = DEFAULTS.objective();

    @Option(
            names = "--income",
            paramLabel = "cost|excess",
            description =
                    "What the penalty compares: each task's cost, or its excess over the shortest path's (default: cost).")
    Income.Kind income = DEFAULTS.income().kind();

    @Option(
            names = "--smoothing",
            paramLabel = "X",
            description = "The share of an income that is its room type's running mean (default: ${DEFAULT-VALUE}).")
    double smoothing = DEFAULTS.income().smoothing();

    @Option(
            names = "--rearrangements",
            paramLabel = "N",
            description =
                    "Copies of each rendered training room whose small objects have changed places (default: ${DEFAULT-VALUE}).")
    int rearrangements = DEFAULTS.rearrangements();

    @Option(
            names = "--estimator",
            paramLabel = "E",
            description = "lvc, surrogate, dice or first-order (default: lvc).")
    Estimator estimator = DEFAULTS.estimator();

    @Option(names = "--tasks", paramLabel = "N", description = "Tasks in a batch" + BY_METHOD)
    @Nullable
    Integer tasks;

    @Option(
            names = "--episodes",
            paramLabel = "N",
            description = "Episodes of each task, for each inner step and for the outer step" + BY_METHOD)
    @Nullable
    Integer episodes;

    @Option(
            names = "--horizon",
            paramLabel = "N",
            description = "The most steps of a training episode (default: ${DEFAULT-VALUE}).")
    int horizon = DEFAULTS.horizon();

    @Option(
            names = "--inner-steps",
            paramLabel = "N",
            description = "Inner steps in meta-training, or in each round of an episode" + BY_METHOD)
    @Nullable
    Integer innerSteps;

    @Option(names = "--inner-rate", paramLabel = "X", description = "The rate of an inner step" + BY_METHOD)
    @Nullable
    Double innerRate;

    @Option(
            names = "--inner-bound",
            paramLabel = "X",
            description =
                    "The greatest length of an inner step or, within episodes, of what is kept of them (default: ${DEFAULT-VALUE}).")
    double innerBound = DEFAULTS.innerBound();

    @Option(
            names = "--stuck-step",
            paramLabel = "X",
            description = "In adaptation, the factor of a step after a round without an arrival" + BY_METHOD)
    @Nullable
    Double stuckStep;

    @Option(names = "--outer-rate", paramLabel = "X", description = "Adam's rate at the start" + BY_METHOD)
    @Nullable
    Double outerRate;

    @Option(
            names = "--weight-decay",
            paramLabel = "X",
            description = "The weights' shrinking at each outer step, over Adam's rate" + BY_METHOD)
    @Nullable
    Double weightDecay;

    @Option(
            names = "--averaging",
            paramLabel = "X",
            description = "The share of the iterations, the latest, whose weights are averaged" + BY_METHOD)
    @Nullable
    Double averaging;

    @Option(
            names = "--discount",
            paramLabel = "X",
            description = "The discount of rewards (default: ${DEFAULT-VALUE}).")
    double discount = DEFAULTS.discount();

    @Option(names = "--value-weight", paramLabel = "X", description = "The weight of the critic's loss" + BY_METHOD)
    @Nullable
    Double valueWeight;

    @Option(
            names = "--entropy-weight",
            paramLabel = "X",
            description = "The weight of the policy's entropy" + BY_METHOD)
    @Nullable
    Double entropyWeight;

    @Option(
            names = "--interval",
            paramLabel = "K",
            description =
                    "The steps between rounds of inner steps (default: 6); for a modular method, the goals (default: 2).")
    @Nullable
    Integer interval;

    @Option(
            names = "--look-back",
            paramLabel = "N",
            description = "The rounds that the meta-gradient passes through (default: ${DEFAULT-VALUE}).")
    int lookBack = DEFAULTS.inEpisode().lookBack();

    @Option(
            names = "--kl-weight",
            paramLabel = "X",
            description = "The weight of LOG's divergence from the initial policy (default: ${DEFAULT-VALUE}).")
    double klWeight = DEFAULTS.inEpisode().klWeight();

    @Option(
            names = "--step-cost",
            paramLabel = "X",
            description = "Taken from each of LOG's inner rewards (default: ${DEFAULT-VALUE}).")
    double stepCost = DEFAULTS.inEpisode().stepCost();

    @Option(
            names = "--decoder-weight",
            paramLabel = "X",
            description = "The weight of the last error of LOG's decoder (default: ${DEFAULT-VALUE}).")
    double decoderWeight = DEFAULTS.inEpisode().decoderWeight();

    @Option(
            names = "--goal-weight",
            paramLabel = "X",
            description = "The weight of the distances between modular LOG's goals (default: ${DEFAULT-VALUE}).")
    double goalWeight = DEFAULTS.inEpisode().goalWeight();

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Fixes the weights, tasks and episodes (default: ${DEFAULT-VALUE}).")
    long seed = DEFAULTS.seed();

    @Option(names = "--no-floor", description = "Let the penalty make a task's weight negative.")
    boolean noFloor;

    Settings toSettings() {
        READERS.forEach((names, reads) -> {
            if (!reads.test(method)) {
                refuse(List.of(names.split(" ")), "--method " + Main.spelling(method) + " doesn't use it");
            }
        });
        SettingsBuilder builder = Settings.builder()
                .method(method)
                .network(network)
                .model(model)
                .measure(measure)
                .lambda(lambda)
                .objective(objective)
                .income(income)
                .smoothing(smoothing)
                .rearrangements(rearrangements)
                .estimator(estimator)
                .horizon(horizon)
                .innerBound(innerBound)
                .discount(discount)
                .lookBack(lookBack)
                .klWeight(klWeight)
                .stepCost(stepCost)
                .decoderWeight(decoderWeight)
                .goalWeight(goalWeight)
                .seed(seed)
                .floor(!noFloor);
        Optional.ofNullable(tasks).ifPresent(builder::tasks);
        Optional.ofNullable(episodes).ifPresent(builder::episodes);
        Optional.ofNullable(innerSteps).ifPresent(builder::innerSteps);
        Optional.ofNullable(innerRate).ifPresent(builder::innerRate);
        Optional.ofNullable(outerRate).ifPresent(builder::outerRate);
        Optional.ofNullable(stuckStep).ifPresent(builder::stuckStep);
        Optional.ofNullable(weightDecay).ifPresent(builder::weightDecay);
        Optional.ofNullable(averaging).ifPresent(builder::averaging);
        Optional.ofNullable(valueWeight).ifPresent(builder::valueWeight);
        Optional.ofNullable(entropyWeight).ifPresent(builder::entropyWeight);
        Optional.ofNullable(interval).ifPresent(builder::interval);
        return builder.build();
    }

    void refuseAll(String reason) {
        refuse(own.options().stream().map(OptionSpec::longestName).toList(), reason);
    }

    /** Refuses any of these options of the command that was given. */
    void refuse(List<String> names, String reason) {
        for (String name : names) {
            if (command.commandLine().getParseResult().hasMatchedOption(name)) {
                throw new IllegalArgumentException(name + " would do nothing: " + reason);
            }
        }
    }
}
