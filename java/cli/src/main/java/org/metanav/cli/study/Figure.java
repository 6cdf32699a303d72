package org.metanav.cli.study;

import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/** What a table says of one agent, from its groups' mean scores. */
enum Figure {
    SR("SR"),
    SPL("SPL"),
    SR_SD("SD of SR"),
    SPL_SD("SD of SPL"),
    WORST_SR("worst SR");

    final String title;

    Figure(String title) {
        this.title = title;
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    double of(double[] sr, double[] spl) {
        return switch (this) {
            case SR -> Arrays.stream(sr).average().orElseThrow();
            case SPL -> Arrays.stream(spl).average().orElseThrow();
            case SR_SD -> StandardDeviation.of(sr).getAsDouble();
            case SPL_SD -> StandardDeviation.of(spl).getAsDouble();
            case WORST_SR -> Arrays.stream(sr).min().orElseThrow();
        };
    }
}
