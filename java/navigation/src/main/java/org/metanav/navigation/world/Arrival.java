package org.metanav.navigation.world;

/** When an agent has found its target in a recorded scene. In a room's geometry, it has to be near it and face it. */
public enum Arrival {
    /** On any frame that shows an instance. */
    IN_VIEW,
    /** On such a frame at the viewpoint nearest to that instance, as in UMAML's paper. */
    NEAREST
}
