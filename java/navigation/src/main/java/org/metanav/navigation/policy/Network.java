package org.metanav.navigation.policy;

import java.util.Map;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Layout;

/** What a run needs to know of any method's network. */
public interface Network {
    NetworkSize size();

    Layout layout();

    /** The tensors that it needs beside its weights, and that never train. */
    default Map<String, HostTensor> priors() {
        return Map.of();
    }
}
