package org.metanav.learn.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.Safetensors;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;

/** A network of metanav's layers, without its weights. It is immutable, and belongs to no device. */
public final class NeuralNetwork {
    private final Layout layout = new Layout();
    private final Program program;
    private final Flow input;
    private final int outputs;

    private NeuralNetwork(Flow output) {
        program = new Program(output.flatten(), layout);
        if (program.sources().size() != 1 || layout.matrices().isEmpty()) {
            throw new IllegalArgumentException(
                    "a network needs a layer, and exactly one input: slice it to get several");
        }
        input = program.sources().get(0);
        outputs = output.width();
    }

    /** The network that leads from one input to this. */
    public static NeuralNetwork of(Flow output) {
        return new NeuralNetwork(output);
    }

    /** The numbers in a row of the input. */
    public int inputs() {
        return input.width();
    }

    /** The numbers in a row of the output. */
    public int outputs() {
        return outputs;
    }

    /** Each tensor's dimensions, as in PyTorch, in the order in which flat weights hold them. */
    public Map<String, List<Integer>> shapes() {
        return layout.shapes();
    }

    /** The length of flat weights. */
    public int weightCount() {
        return layout.weightCount();
    }

    /** Random weights and zero biases. A seed gives the same ones on every JVM. */
    public Map<String, HostTensor> initialWeights(long seed) {
        return layout.initialWeights(seed);
    }

    /** Reads the network's tensors from a safetensors file, such as a trainer's, and ignores its others. */
    public Map<String, HostTensor> readWeights(Path file) throws IOException {
        try (SafetensorsFile stored = Safetensors.open(file)) {
            return Parameters.tensorsIn(stored, layout);
        }
    }

    Layout layout() {
        return layout;
    }

    long activationsPerRow() {
        return program.activationsPerRow();
    }

    Var apply(Weights weights, Var rows) {
        return program.apply(weights, Map.of(input, rows));
    }
}
