package org.metanav.learn.api;

import java.util.Objects;

/**
 * One task of a meta-batch.
 *
 * @param support what every inner step learns from
 * @param query what the adapted weights are judged on
 * @param group any label. The Global Model compares the groups
 */
public record SupervisedTask(Examples support, Examples query, int group) {
    public SupervisedTask {
        Objects.requireNonNull(support);
        Objects.requireNonNull(query);
    }

    public SupervisedTask(Examples support, Examples query) {
        this(support, query, 0);
    }
}
