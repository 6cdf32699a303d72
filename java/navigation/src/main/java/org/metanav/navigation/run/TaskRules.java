package org.metanav.navigation.run;

import java.util.Objects;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.Arrival;

/**
 * What a run's episodes are like, beyond its settings.
 *
 * @param horizon the most steps of a scored episode, unless the scoring names another
 * @param recorded whether the frames were recorded. Weights that know rendered frames make no sense of those
 */
public record TaskRules(Arrival arrival, int horizon, boolean recorded) {
    public static final TaskRules USUAL = new TaskRules(Arrival.IN_VIEW, Evaluator.Protocol.STANDARD.horizon(), false);

    public TaskRules {
        Objects.requireNonNull(arrival, "arrival");
        Settings.requireWithin("the scoring horizon", horizon, 1, Settings.MAX_HORIZON);
    }

    /** The standard protocol, with this horizon. */
    public Evaluator.Protocol protocol() {
        Evaluator.Protocol standard = Evaluator.Protocol.STANDARD;
        return new Evaluator.Protocol(standard.adaptEpisodes(), standard.episodes(), horizon);
    }
}
