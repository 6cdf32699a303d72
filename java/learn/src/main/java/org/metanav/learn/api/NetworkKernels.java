package org.metanav.learn.api;

import java.util.Map;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Shape;
import org.metanav.kernels.Span;
import org.metanav.kernels.Type;
import org.metanav.kernels.ValueCheck;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.host.Pass;
import org.metanav.learn.host.Passes;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Require;

/**
 * A network's forward and backward passes, on floats in the caller's memory. Any thread may call it, and calls run one
 * at a time. A result that isn't finite is an {@link ArithmeticException}, and leaves junk in the span.
 */
public final class NetworkKernels implements AutoCloseable {
    private final NeuralNetwork network;
    private final Passes passes;

    public NetworkKernels(Device device, NeuralNetwork network) {
        this.network = network;
        passes = new Passes(device, network.layout());
    }

    /** Copies the network's tensors, and ignores any others. */
    public void setWeights(Map<String, HostTensor> weights) {
        passes.setWeights(weights);
    }

    /** Copies the tensors of {@link NeuralNetwork#shapes}, which lie back to back. */
    public void setWeights(Span flat) {
        passes.setWeights(flat);
    }

    /** Overwrites a row of the outputs for each row of the inputs. */
    public Pass forward(Span inputs, Span outputs) {
        Shape shape = new Shape(
                Rows.each(1, Require.rows("the inputs", inputs.length(), network.inputs())), network.inputs());
        return passes.forward(
                (exchange, weights) -> {
                    Var rows = weights.graph()
                            .leaf(exchange.read("the inputs", inputs, Type.FLOAT, shape, ValueCheck.FINITE_FLOATS));
                    return new Passes.Ends(rows, network.apply(weights, rows));
                },
                outputs);
    }

    @Override
    public void close() {
        passes.close();
    }
}
