package org.metanav.navigation.policy;

import java.util.List;
import java.util.Map;
import org.metanav.kernels.Device;
import org.metanav.kernels.Exchange;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Span;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.ValueCheck;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.host.Pass;
import org.metanav.learn.host.Passes;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;

/**
 * The forward and backward passes of UMAML's navigation policy, on the caller's memory. Any thread may call it, and
 * calls run one at a time. A result that isn't finite is an {@link ArithmeticException}, and leaves junk in the span.
 */
public final class PolicyKernels implements AutoCloseable {
    /**
     * What is seen while looking for one target. Each frame goes through the network once, however many states hold it.
     *
     * @param features floats, a row for each frame. A pass's input gradient is theirs
     * @param classMaps bytes, 10 x 10 class numbers for each frame
     * @param word floats: the target's vector
     * @param states ints: each state's 4 frames, newest first
     */
    public record Inputs(Span features, Span classMaps, Span word, Span states) {}

    private final PolicyNetwork network;
    private final Passes passes;

    public PolicyKernels(Device device, NetworkSize size) {
        network = new PolicyNetwork(size);
        passes = new Passes(device, network.layout());
    }

    /** Each tensor's dimensions, as in a run's weights, in the order in which flat weights hold them. */
    public Map<String, List<Integer>> shapes() {
        return network.layout().shapes();
    }

    /** The length of flat weights. */
    public int weightCount() {
        return network.layout().weightCount();
    }

    /** Random weights and zero biases. A seed gives the same ones on every JVM. */
    public Map<String, HostTensor> initialWeights(long seed) {
        return network.layout().initialWeights(seed);
    }

    /** Copies the network's tensors, and ignores any others. */
    public void setWeights(Map<String, HostTensor> weights) {
        passes.setWeights(weights);
    }

    /** Copies the tensors of {@link #shapes}, which lie back to back. */
    public void setWeights(Span flat) {
        passes.setWeights(flat);
    }

    /** Overwrites each state's row of the outputs: a logit for each action, and then the value. */
    public Pass forward(Inputs inputs, Span outputs) {
        return passes.forward((exchange, weights) -> ends(inputs, exchange, weights), outputs);
    }

    private Passes.Ends ends(Inputs inputs, Exchange exchange, Weights weights) {
        NetworkSize size = network.size();
        Rows frames = Rows.each(1, Require.rows("the features", inputs.features.length(), size.features()));
        Rows states = Rows.each(1, Require.rows("the states", inputs.states.length(), NetworkSize.HISTORY));
        Var features = weights.graph()
                .leaf(exchange.read(
                        "the features",
                        inputs.features,
                        Type.FLOAT,
                        new Shape(frames, size.features()),
                        ValueCheck.FINITE_FLOATS));
        Tensor classMaps = exchange.read(
                "the class maps",
                inputs.classMaps,
                Type.BYTE,
                new Shape(frames, NetworkSize.MAP_CELLS),
                ValueCheck.below(Type.BYTE, size.classes()));
        Tensor word = exchange.read(
                "the word", inputs.word, Type.FLOAT, new Shape(Rows.each(1, 1), size.word()), ValueCheck.FINITE_FLOATS);
        Tensor histories = exchange.read(
                "the states",
                inputs.states,
                Type.INT,
                new Shape(states, NetworkSize.HISTORY),
                ValueCheck.below(Type.INT, frames.capacity()));
        return new Passes.Ends(
                features, network.forward(weights, features, weights.graph().leaf(classMaps), word, histories));
    }

    @Override
    public void close() {
        passes.close();
    }
}
