package org.metanav.navigation.world;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work that runs side by side. */
public final class Jobs {
    private Jobs() {}

    /** Returns their results. All have ended before a failure is thrown, as its job threw it. */
    public static <T> List<T> await(List<CompletableFuture<T>> jobs) {
        try {
            CompletableFuture.allOf(jobs.toArray(CompletableFuture<?>[]::new)).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        return jobs.stream().map(CompletableFuture::join).toList();
    }
}
