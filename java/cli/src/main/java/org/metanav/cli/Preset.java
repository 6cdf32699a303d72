package org.metanav.cli;

import java.util.List;

/** The papers' experiments, as options of {@code train}. */
enum Preset {
    UMAML_PAPER(
            "--network=paper --tasks=4 --episodes=20 --iterations=500 --horizon=10000 --score-horizon=10000 --arrival=nearest"),
    /** Three million episodes, 16 at a time. The rates are the paper network's defaults. */
    LOG_PAPER("--method=log --network=paper --actions=ithor --iterations=187500");

    static final String OPTION = "--preset";

    private final String options;

    Preset(String options) {
        this.options = options;
    }

    List<String> arguments() {
        return List.of(options.split(" "));
    }
}
