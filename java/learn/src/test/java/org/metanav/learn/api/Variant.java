package org.metanav.learn.api;

import org.metanav.learn.inequality.Inequality;

/** The methods that both levels are checked with. Each network has the layers {@code body} and {@code head...}. */
enum Variant {
    MAML(1),
    NO_STEPS(0),
    THREE_STEPS(3),
    FIRST_ORDER(2),
    ANIL(2),
    LEARNED_RATES(2),
    LEARNED_RATES_FIRST_ORDER(2),
    LEARNED_RATES_BOUNDED_ANIL(2),
    REPTILE(3),
    REPTILE_THEIL(2),
    THEIL(1),
    GLOBAL_FIRST_ORDER(1);

    static final double RATE = 0.125;
    static final double LAMBDA = 0.7;

    final int steps;

    Variant(int steps) {
        this.steps = steps;
    }

    boolean has(String trait) {
        return name().contains(trait);
    }

    boolean isPenalised() {
        return has("THEIL") || has("GLOBAL");
    }

    double bound() {
        return has("BOUNDED") ? 0.02 : Double.POSITIVE_INFINITY;
    }

    MetaLearning settings(String... heads) {
        MetaLearning settings = has("REPTILE") ? MetaLearning.reptile() : MetaLearning.maml();
        settings.innerSteps(steps).innerRate(RATE).innerBound(bound()).lambda(LAMBDA);
        settings.measure(isPenalised() ? Inequality.theil() : Inequality.none());
        if (has("FIRST_ORDER")) {
            settings.firstOrder();
        }
        if (has("ANIL")) {
            settings.adaptOnly(heads);
        }
        if (has("LEARNED")) {
            settings.learnRates();
        }
        return has("GLOBAL") ? settings.global() : settings;
    }
}
