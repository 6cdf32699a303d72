package org.metanav.examples;

import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Blocks;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.pooling.Pool;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.GradientCollector;
import ai.djl.training.Trainer;
import ai.djl.training.loss.SoftmaxCrossEntropyLoss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.metanav.kernels.Device;
import org.metanav.learn.api.Examples;
import org.metanav.learn.api.Flow;
import org.metanav.learn.api.Loss;
import org.metanav.learn.api.MetaLearner;
import org.metanav.learn.api.MetaLearning;
import org.metanav.learn.api.NeuralNetwork;
import org.metanav.learn.api.SupervisedTask;
import org.metanav.learn.io.HostTensor;

/**
 * A DJL trainer that learns to tell stripes apart from two examples each. DJL owns the convolutional block and its
 * optimiser, and metanav gives the second-order gradients.
 */
public final class DjlFewShot implements AutoCloseable {
    private static final int SIDE = 8;
    private static final int CLASSES = 3;
    private static final int ANGLES = 6;

    /** The same layers as the block's. */
    public static final NeuralNetwork NETWORK = NeuralNetwork.of(Flow.image(2, SIDE)
            .convolution("first", 8, 1)
            .relu()
            .maxPool(2)
            .convolution("second", 16, 0)
            .relu()
            .linear("head", CLASSES));

    static {
        // DJL must neither download nor report anything.
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
    }

    private final Model model = Model.newInstance("stripes", ai.djl.Device.cpu());
    final Trainer trainer;
    /** The block's parameters, by the network's names. Both have PyTorch's order and layout. */
    final Map<String, NDArray> parameters = new LinkedHashMap<>();

    public DjlFewShot() {
        Engine.getInstance().setRandomSeed(1);
        Shape kernel = new Shape(3, 3);
        model.setBlock(new SequentialBlock()
                .add(Conv2d.builder()
                        .setFilters(8)
                        .setKernelShape(kernel)
                        .optPadding(new Shape(1, 1))
                        .build())
                .add(Activation.reluBlock())
                .add(Pool.maxPool2dBlock(new Shape(2, 2), new Shape(2, 2)))
                .add(Conv2d.builder().setFilters(16).setKernelShape(kernel).build())
                .add(Activation.reluBlock())
                .add(Blocks.batchFlattenBlock())
                .add(Linear.builder().setUnits(CLASSES).build()));
        trainer = model.newTrainer(new DefaultTrainingConfig(new SoftmaxCrossEntropyLoss())
                .optDevices(new ai.djl.Device[] {ai.djl.Device.cpu()})
                .optOptimizer(Optimizer.adam()
                        .optLearningRateTracker(Tracker.fixed(0.005f))
                        .build()));
        trainer.initialize(new Shape(1, 2, SIDE, SIDE));
        for (String name : NETWORK.shapes().keySet()) {
            parameters.put(
                    name,
                    model.getBlock().getParameters().valueAt(parameters.size()).getArray());
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.best();
                MetaLearner learner = learner(device);
                DjlFewShot example = new DjlFewShot()) {
            System.out.println("accuracy before: " + example.accuracy(learner));
            example.train(learner, 100);
            System.out.println("accuracy after:  " + example.accuracy(learner));
        }
    }

    /** UMAML with two inner steps. */
    public static MetaLearner learner(Device device) {
        return MetaLearning.umaml().innerSteps(2).innerRate(0.1).learner(device, NETWORK, Loss.crossEntropy());
    }

    /** From DJL to metanav. */
    public Map<String, HostTensor> weights() {
        Map<String, HostTensor> weights = new LinkedHashMap<>();
        parameters.forEach((name, array) -> weights.put(
                name, HostTensor.of(array.toFloatArray(), array.getShape().getShape())));
        return weights;
    }

    /** From metanav to DJL. PyTorch lets a parameter be overwritten only while it asks for no gradient. */
    public void setWeights(Map<String, HostTensor> weights) {
        parameters.forEach((name, array) -> {
            array.setRequiresGradient(false);
            array.set(FloatBuffer.wrap(Objects.requireNonNull(weights.get(name)).floats()));
            array.setRequiresGradient(true);
        });
    }

    /** Each step of DJL's trainer descends one meta-gradient. */
    public void train(MetaLearner learner, int iterations) {
        Random random = new Random(1);
        for (int iteration = 0; iteration < iterations; iteration++) {
            Map<String, HostTensor> gradient =
                    learner.gradient(weights(), tasks(random, 8)).gradient();
            try (NDManager scope = trainer.getManager().newSubManager();
                    GradientCollector collector = trainer.newGradientCollector()) {
                // The gradient of sum(g * w) by w is g.
                parameters.forEach((name, array) -> collector.backward(
                        scope.create(Objects.requireNonNull(gradient.get(name)).floats(), array.getShape())
                                .mul(array)
                                .sum()));
            }
            trainer.step();
        }
    }

    /** In unseen tasks, metanav adapts the weights and DJL classifies with them. */
    public double accuracy(MetaLearner learner) {
        Map<String, HostTensor> initial = weights();
        List<SupervisedTask> unseen = tasks(new Random(2), 50);
        double accuracy = 0;
        for (SupervisedTask task : unseen) {
            setWeights(learner.adapt(initial, task.support()));
            try (NDManager scope = trainer.getManager().newSubManager()) {
                long[] answers = trainer.evaluate(images(scope, task.query()))
                        .head()
                        .argMax(1)
                        .toLongArray();
                long right = IntStream.range(0, answers.length)
                        .filter(i -> answers[i] == task.query().classes()[i])
                        .count();
                accuracy += (double) right / answers.length / unseen.size();
            }
        }
        setWeights(initial);
        return accuracy;
    }

    static NDList images(NDManager scope, Examples examples) {
        return new NDList(scope.create(examples.inputs(), new Shape(examples.classes().length, 2, SIDE, SIDE)));
    }

    /** Each task gives its classes other angles, so that no fixed weights do better than chance. */
    static List<SupervisedTask> tasks(Random random, int count) {
        List<SupervisedTask> tasks = new ArrayList<>();
        for (int task = 0; task < count; task++) {
            int[] angles = random.ints(0, ANGLES).distinct().limit(CLASSES).toArray();
            tasks.add(new SupervisedTask(stripes(random, angles, 2), stripes(random, angles, 4)));
        }
        return tasks;
    }

    /** Noisy stripes at any phase in one channel, and noise alone in the other. */
    private static Examples stripes(Random random, int[] angles, int each) {
        int[] classes = IntStream.range(0, each * CLASSES).map(i -> i % CLASSES).toArray();
        float[] pixels = new float[classes.length * NETWORK.inputs()];
        for (int image = 0; image < classes.length; image++) {
            double angle = Math.PI * angles[classes[image]] / ANGLES;
            double phase = random.nextDouble(2 * Math.PI);
            for (int i = 0; i < NETWORK.inputs(); i++) {
                int row = i / SIDE;
                double wave =
                        row < SIDE ? Math.sin(phase + 1.5 * (i % SIDE * Math.cos(angle) + row * Math.sin(angle))) : 0;
                pixels[image * NETWORK.inputs() + i] = (float) (wave + 0.3 * random.nextGaussian());
            }
        }
        return Examples.labelled(pixels, classes);
    }

    @Override
    public void close() {
        trainer.close();
        model.close();
    }
}
