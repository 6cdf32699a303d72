package org.metanav.cli.study;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A method to compare: options of {@code train}, its number of seeds, and the tables that it stands in. */
public record Row(String name, List<String> options, int seeds, Set<Setting> settings) {
    /** Acts uniformly at random, and is never trained. */
    public static final String RANDOM = "random";

    /** What {@code train} does without options. */
    public static final String DEFAULT = "umaml";

    private static final int MANY = 5;
    private static final int FEW = 3;
    private static final Set<Setting> ALL = EnumSet.allOf(Setting.class);
    private static final Set<Setting> PAPER = EnumSet.of(Setting.LOCAL, Setting.GLOBAL);
    private static final Set<Setting> BY_TYPE = EnumSet.of(Setting.GLOBAL, Setting.HARD);
    private static final Set<Setting> GLOBAL = EnumSet.of(Setting.GLOBAL);

    public Row {
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,63}")) {
            throw new IllegalArgumentException(
                    "a row's name has up to 64 small letters, digits, points, hyphens and underscores, so it can't be '"
                            + name + "'");
        }
    }

    /** A user's own, from {@code NAME=OPTIONS}. */
    public static Row parse(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2 || parts[1].isBlank()) {
            throw new IllegalArgumentException("'" + text + "' is no row: write 'NAME=--option value ...'");
        }
        return of(parts[0].strip(), parts[1].strip(), MANY, ALL);
    }

    private static Row of(String name, String options, int seeds, Set<Setting> settings) {
        return new Row(name, List.of(options.split("\\s+")), seeds, settings);
    }

    /** The papers' comparisons. Each penalty names its lambda, so that only the default row moves with the default. */
    public static List<Row> usual() {
        List<Row> rows = new ArrayList<>();
        rows.add(of(RANDOM, "--method=maml", MANY, ALL));
        rows.add(of(Comparison.BASELINE, "--method=maml", MANY, ALL));
        rows.add(of(DEFAULT, "--method=umaml", MANY, ALL));
        rows.add(penalty("theil", "--lambda=1", ALL));
        for (String measure : List.of("gini", "log-variance", "entropy:2", "atkinson:0.5")) {
            rows.add(penalty(measure.replace(':', '-'), "--lambda=1 --measure=" + measure, PAPER));
        }
        rows.add(penalty("theil-printed", "--lambda=1 --objective=ratio", ALL));
        for (String lambda : List.of("0.1", "0.3", "3")) {
            rows.add(penalty("theil-" + lambda, "--lambda=" + lambda, BY_TYPE));
        }
        rows.add(penalty("theil-excess", "--lambda=0.3 --income=excess", BY_TYPE));
        rows.add(penalty("theil-smoothed", "--lambda=1 --smoothing=0.9", BY_TYPE));
        rows.add(penalty("theil-no-floor", "--lambda=1 --no-floor", GLOBAL));
        for (String method : List.of("plain", "tdvg", "gcn", "meta-critic")) {
            rows.add(of(method, "--method=" + method, FEW, PAPER));
        }
        for (String method :
                List.of("recurrent", "savn", "log", "hoz", "log-hoz", "dat", "log-dat", "peanut", "log-modular")) {
            rows.add(of(method, "--method=" + method, FEW, GLOBAL));
        }
        return rows;
    }

    private static Row penalty(String name, String options, Set<Setting> settings) {
        return of(name, "--method=umaml " + options, MANY, settings);
    }
}
