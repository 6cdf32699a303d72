package org.metanav.learn.host;

import org.metanav.kernels.Span;

/** A forward pass, with its activations. It can be taken back once, before its kernels are next used. */
public interface Pass {
    /**
     * Overwrites the gradient of {@code sum(outputGradient * outputs)} by the weights: all tensors, back to back and in
     * PyTorch's layout.
     */
    void backward(Span outputGradient, Span weightGradient);

    /** The same, and that gradient by the inputs. */
    void backward(Span outputGradient, Span weightGradient, Span inputGradient);
}
