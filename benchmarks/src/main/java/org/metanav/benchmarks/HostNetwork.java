package org.metanav.benchmarks;

import java.util.Random;
import java.util.stream.IntStream;
import org.metanav.learn.api.Examples;
import org.metanav.learn.api.Flow;
import org.metanav.learn.api.NeuralNetwork;

/** A caller's network, with a usual meta-batch for it. */
record HostNetwork(NeuralNetwork network, int tasks, int rows) {
    static HostNetwork of(String name) {
        return switch (name) {
            case "sine" -> new HostNetwork(layers(1, 40, 1), 25, 10);
            case "wide" -> new HostNetwork(layers(2048, 512, 5), 16, 25);
            case "images" -> {
                Flow flow = Flow.image(1, 28);
                for (int block = 0; block < 4; block++) {
                    flow = flow.convolution("block" + block, 32, 1).relu().maxPool(2);
                }
                yield new HostNetwork(NeuralNetwork.of(flow.linear("head", 5)), 16, 5);
            }
            default -> throw new IllegalArgumentException("the networks are sine, wide and images, not " + name);
        };
    }

    private static NeuralNetwork layers(int inputs, int hidden, int outputs) {
        return NeuralNetwork.of(Flow.input(inputs)
                .linear("first", hidden)
                .relu()
                .linear("second", hidden)
                .relu()
                .linear("head", outputs));
    }

    Examples examples(Random random, int count) {
        return Examples.of(noise(random, count * network.inputs()), noise(random, count * network.outputs()));
    }

    private static float[] noise(Random random, int count) {
        float[] values = new float[count];
        IntStream.range(0, count).forEach(i -> values[i] = random.nextFloat(-1, 1));
        return values;
    }
}
