package org.metanav.perception;

/** What a {@link Perception} makes of one image. The arrays are the caller's. */
public final class Percept {
    private final float[] features;
    private final byte[] classMap;

    Percept(float[] features, byte[] classMap) {
        this.features = features;
        this.classMap = classMap;
    }

    public float[] features() {
        return features;
    }

    /** 10 x 10 unsigned cells, row by row: 0 is nothing, and k the k-th of {@link Perception#classes}, from 1. */
    public byte[] classMap() {
        return classMap;
    }
}
