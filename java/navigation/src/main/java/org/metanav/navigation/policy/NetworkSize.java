package org.metanav.navigation.policy;

import java.util.List;
import org.metanav.kernels.LossKernels;

/**
 * The sizes of a {@link Network}. Each method uses those that it has.
 *
 * @param features of one frame
 * @param classes that the class map tells apart
 * @param channels out of each of the four convolutions
 * @param word the length of a target's vector
 */
public record NetworkSize(
        int features,
        int classes,
        List<Integer> channels,
        int word,
        int visual,
        int fusion,
        int hidden,
        int actions,
        Decoder decoder) {
    /** LOG's trajectory decoder, which is as wide as the hidden layer. Each layer attends to {@code window} frames. */
    public record Decoder(int layers, int heads, int window) {
        static final Decoder SMALL = new Decoder(1, 2, 32);
    }

    public static final int HISTORY = 4;
    public static final int MAP_SIDE = 10;
    public static final int MAP_CELLS = MAP_SIDE * MAP_SIDE;
    public static final int CONVOLUTIONS = 4;
    public static final int MAX_CLASSES = 256;
    public static final int MAX_WIDTH = 65_536;

    public NetworkSize {
        channels = List.copyOf(channels);
        if (channels.size() != CONVOLUTIONS) {
            throw new IllegalArgumentException(
                    "the network has " + CONVOLUTIONS + " convolutions, not " + channels.size());
        }
        requireWithin("classes", classes, MAX_CLASSES);
        requireWithin("actions", actions, LossKernels.MAX_ACTIONS);
        channels.forEach(count -> requireWithin("channels", count, MAX_WIDTH));
        List.of(features, word, visual, fusion, hidden)
                .forEach(width -> requireWithin("a layer's width", width, MAX_WIDTH));
    }

    public NetworkSize(
            int features,
            int classes,
            List<Integer> channels,
            int word,
            int visual,
            int fusion,
            int hidden,
            int actions) {
        this(features, classes, channels, word, visual, fusion, hidden, actions, Decoder.SMALL);
    }

    public NetworkSize withFeatures(int count) {
        return new NetworkSize(count, classes, channels, word, visual, fusion, hidden, actions, decoder);
    }

    private static void requireWithin(String what, int value, int limit) {
        if (value < 1 || value > limit) {
            throw new IllegalArgumentException(what + " must be from 1 to " + limit + ", not " + value);
        }
    }
}
