package org.metanav.learn.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Exchange;
import org.metanav.kernels.Span;
import org.metanav.kernels.Tensor;
import org.metanav.kernels.Type;
import org.metanav.kernels.ValueCheck;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.FlatWeights;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Weights;

/** One network's weights on a device, and its passes over the caller's spans. */
public final class Passes implements AutoCloseable {
    /** The input that a backward pass leads to, and the output. */
    public record Ends(Var input, Var output) {}

    private final Handle handle;
    private final Arena scratch;
    private final FlatWeights order;
    private final Parameters weights;
    private final Parameters gradient;
    private boolean hasWeights;
    private @Nullable Kept latest;

    public Passes(Device device, Layout layout) {
        handle = new Handle("network", device);
        scratch = handle.arena();
        Arena lasting = handle.arena();
        try {
            order = new FlatWeights(layout, lasting);
            weights = new Parameters(layout, lasting);
            gradient = new Parameters(layout, lasting);
        } catch (RuntimeException | Error e) {
            handle.close();
            throw e;
        }
    }

    public void setWeights(Map<String, HostTensor> tensors) {
        setWeights(exchange -> order.set(weights, tensors));
    }

    public void setWeights(Span flat) {
        setWeights(exchange -> order.set(
                weights, exchange.read("the weights", flat, Type.FLOAT, order.shape(), ValueCheck.FINITE_FLOATS)));
    }

    private void setWeights(Consumer<Exchange> setter) {
        handle.run(() -> {
            try (Exchange exchange = begin()) {
                setter.accept(exchange);
                hasWeights = true;
            }
        });
    }

    private Exchange begin() {
        latest = null;
        scratch.reset();
        return new Exchange(scratch);
    }

    /** The network reads its inputs through the exchange, and gets one task's weights. */
    public Pass forward(BiFunction<Exchange, Weights, Ends> network, Span outputs) {
        return handle.call(() -> {
            if (!hasWeights) {
                throw new IllegalStateException("the weights have not been set");
            }
            try (Exchange exchange = begin()) {
                List<Var> shared = Weights.shared(new Graph(scratch), weights).matrices();
                Ends ends = network.apply(exchange, Weights.repeating(shared, 1));
                exchange.write("the outputs", ends.output.value(), outputs, ValueCheck.FINITE_FLOATS);
                Kept pass = new Kept(shared, ends);
                latest = pass;
                return pass;
            }
        });
    }

    private final class Kept implements Pass {
        private final List<Var> shared;
        private final Ends ends;

        Kept(List<Var> shared, Ends ends) {
            this.shared = shared;
            this.ends = ends;
        }

        @Override
        public void backward(Span outputGradient, Span weightGradient) {
            handle.run(() -> differentiate(outputGradient, weightGradient, null));
        }

        @Override
        public void backward(Span outputGradient, Span weightGradient, Span inputGradient) {
            handle.run(() -> differentiate(outputGradient, weightGradient, Objects.requireNonNull(inputGradient)));
        }

        private void differentiate(Span byOutputs, Span byWeights, @Nullable Span byInputs) {
            if (latest != this) {
                throw new IllegalStateException(
                        "this pass has been taken back already, or a later call has replaced it");
            }
            latest = null;
            try (Exchange exchange = new Exchange(scratch)) {
                Tensor seed = exchange.read(
                        "the outputs' gradient", byOutputs, Type.FLOAT, ends.output.shape(), ValueCheck.FINITE_FLOATS);
                List<Var> targets = new ArrayList<>(shared);
                if (byInputs != null) {
                    targets.add(ends.input);
                }
                List<Var> slopes =
                        Backward.gradients(ends.output, ends.output.graph().leaf(seed), targets);
                for (int i = 0; i < shared.size(); i++) {
                    slopes.get(i).writeTo(gradient.matrices().get(i));
                }
                exchange.write("the weights' gradient", order.flat(gradient), byWeights, ValueCheck.FINITE_FLOATS);
                if (byInputs != null) {
                    exchange.write(
                            "the inputs' gradient",
                            slopes.get(shared.size()).value(),
                            byInputs,
                            ValueCheck.FINITE_FLOATS);
                }
            }
        }
    }

    @Override
    public void close() {
        handle.close();
    }
}
