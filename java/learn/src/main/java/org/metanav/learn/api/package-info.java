/**
 * metanav for your own network, loss or environment. Describe a {@link org.metanav.learn.api.NeuralNetwork}, and then run its
 * {@link org.metanav.learn.api.NetworkKernels}, or get a learner or a trainer from {@link
 * org.metanav.learn.api.MetaLearning}. Rows lie back to back, and weights have PyTorch's names and layout.
 */
package org.metanav.learn.api;
