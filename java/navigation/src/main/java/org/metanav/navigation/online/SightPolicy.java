package org.metanav.navigation.online;

import java.util.List;
import org.metanav.learn.online.RecurrentPolicy;

/** An end-to-end policy: what it makes of an observation on the host, and the layers that follow. */
interface SightPolicy extends RecurrentPolicy {
    /** One step's inputs: the features of each of the frames, the current one first, and then each of the cues. */
    record Sight(List<Observation> frames, List<float[]> cues) {}

    /** Serves one episode, and may remember its earlier observations. */
    interface Reader {
        /** The last action is -1 at the start. */
        Sight read(Observation seen, int lastAction);
    }

    Reader reader(int targetClass, float[] word);
}
