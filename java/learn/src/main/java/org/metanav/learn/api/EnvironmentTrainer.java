package org.metanav.learn.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.host.Handle;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.FlatWeights;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.layer.Require;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.Adaptation;
import org.metanav.learn.meta.MetaGradient;
import org.metanav.learn.meta.Objective;

/**
 * Meta-trains a policy in your {@link Environment}, by an actor-critic loss and Adam. A seed repeats a run to the bit, on
 * any number of threads. Any thread may call it, and calls run one at a time. A call that throws changes nothing.
 *
 * @param <T> the environment's tasks
 */
public final class EnvironmentTrainer<T> implements AutoCloseable {
    /**
     * What one iteration did.
     *
     * @param iteration counted from 1
     * @param steps taken in training so far
     * @param returnBefore the episodes' mean total reward with the initial weights
     * @param returnAfter the same after the inner steps
     * @param entropy of the adapted policy, on average
     * @param inequality the outer index of the tasks' costs
     * @param gradientNorm before it is clipped to 1. A gradient that isn't finite is skipped
     */
    public record Progress(
            long iteration,
            long steps,
            double returnBefore,
            double returnAfter,
            double entropy,
            double inequality,
            double gradientNorm) {}

    private final Device device;
    private final Method method;
    private final Practice practice;
    private final List<List<T>> groups;
    private final Handle handle;
    private final Walker<T> walker;
    private final MetaGradient metaGradient;
    private final Adaptation adaptation;
    private final Arena scratch;
    private final FlatWeights order;
    private final Parameters gradient;
    private final Parameters other;
    private TrainerState state;

    EnvironmentTrainer(Device device, Method method, Practice practice, Environment<T> environment, List<T> tasks) {
        this.device = device;
        this.method = method;
        this.practice = practice;
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("there are no tasks to train on");
        }
        groups = List.copyOf(tasks.stream()
                .collect(Collectors.groupingBy(environment::group, TreeMap::new, Collectors.toList()))
                .values());
        method.requireGroups(groupsAt(0));
        handle = new Handle("trainer", device);
        walker = new Walker<>(method.network(), environment, practice.horizon(), handle.arena());
        metaGradient = method.metaGradient(device, handle);
        adaptation = new Adaptation(device, method.innerLoop(), practice.episodes());
        handle.onClose(adaptation::close);
        scratch = handle.arena();
        Arena lasting = handle.arena();
        try {
            order = new FlatWeights(method.layout(), lasting);
            gradient = new Parameters(method.layout(), lasting);
            other = new Parameters(method.layout(), lasting);
            state = new TrainerState(handle.arena(), method.layout());
            state.weights.initialise(practice.seed());
        } catch (RuntimeException | Error e) {
            handle.close();
            throw e;
        }
        handle.onClose(() -> state.close());
    }

    /** Groups take turns: from task to task in the Global Model, and from batch to batch in the Local. */
    private int[] groupsAt(long iteration) {
        boolean global = method.objective().model() == Objective.Model.GLOBAL;
        return IntStream.range(0, practice.tasks())
                .map(task -> Math.floorMod(global ? iteration * practice.tasks() + task : iteration, groups.size()))
                .toArray();
    }

    /** Takes some iterations. The listener may use the trainer, to save it for instance. */
    public void train(int iterations, Consumer<Progress> listener) {
        Require.within("the iterations", iterations, 0, Integer.MAX_VALUE);
        for (int i = 0; i < iterations; i++) {
            listener.accept(iterate());
        }
    }

    /** Collects one batch, and takes one outer step. */
    public Progress iterate() {
        return handle.call(() -> {
            long seed = Practice.child(practice.seed(), state.iterations());
            int[] labels = groupsAt(state.iterations());
            SplittableRandom random = new SplittableRandom(seed);
            List<T> tasks = Arrays.stream(labels)
                    .mapToObj(groups::get)
                    .map(group -> group.get(random.nextInt(group.size())))
                    .toList();
            EpisodeBatch<T> batch = new EpisodeBatch<>(method, practice, walker, tasks, seed);
            long activations = (long) practice.episodes()
                    * practice.horizon()
                    * method.network().activationsPerRow();
            double inequality = metaGradient
                    .compute(state.weights, method.batch(state.weights, labels, activations, batch), gradient)
                    .inequality();
            double norm = state.advance(gradient, practice.outerRate(), batch.steps());
            return new Progress(
                    state.iterations(),
                    state.steps(),
                    batch.meanReturn(0),
                    batch.meanReturn(method.innerLoop().steps()),
                    batch.meanEntropy(),
                    inequality,
                    norm);
        });
    }

    /** A copy of the initial weights as trained so far, with any learned rates. */
    public Map<String, HostTensor> weights() {
        return handle.call(() -> order.named(state.weights, "the weight"));
    }

    /** Trains on from these weights. The optimiser's state stays. */
    public void setWeights(Map<String, HostTensor> weights) {
        handle.run(() -> order.set(state.weights, weights));
    }

    /**
     * The weights for an {@link Actor} in a new task. It repeats the inner step until the return stops improving or the
     * episodes run out, and undoes steps that made the return worse.
     */
    public Map<String, HostTensor> adapt(T task, int episodes) {
        Require.within("the episodes", episodes, 0, Integer.MAX_VALUE - 1);
        return handle.call(() -> {
            other.set(adaptation
                    .adapt(state.weights, 1, episodes, (weights, round, count) -> {
                        List<Trail> trails = walker.walk(
                                weights,
                                List.of(task),
                                only -> Practice.child(practice.seed(), -2L - round),
                                count,
                                false);
                        return new Adaptation.Trial(
                                trails.stream().mapToDouble(Trail::totalReward).toArray(),
                                () -> new StepRows(trails, 1, method.network().inputs())
                                        .loss(method.network(), weights, practice)
                                        .terms());
                    })
                    .weights());
            return order.named(other, "the adapted");
        });
    }

    /** The mean total reward of some weights in a task. Its episodes start alike in every call, and unlike all others. */
    public double meanReturn(Map<String, HostTensor> weights, T task, int episodes) {
        Require.within("the episodes", episodes, 1, MetaLearning.MAX_EPISODES);
        return handle.call(() -> {
            order.set(other, weights);
            scratch.reset();
            Weights own = Weights.repeating(new Graph(scratch), other, 1);
            return walker
                    .walk(own, List.of(task), only -> Practice.child(practice.seed(), -1), episodes, false)
                    .stream()
                    .mapToDouble(Trail::totalReward)
                    .average()
                    .orElseThrow();
        });
    }

    /** Writes the weights and the optimiser's state atomically, as safetensors with PyTorch's names. */
    public void save(Path file) throws IOException {
        withFile(() -> state.write(file, method.objective() + " " + method.innerLoop() + " " + practice));
    }

    /** Goes on from what {@link #save} wrote: with the same settings and tasks, to the same bits as an unbroken run. */
    public void restore(Path file) throws IOException {
        withFile(() -> {
            Arena arena = new Arena(device);
            try {
                TrainerState restored = new TrainerState(arena, method.layout());
                restored.read(file);
                state.close();
                state = restored;
            } catch (IOException | RuntimeException | Error e) {
                arena.close();
                throw e;
            }
        });
    }

    private interface FileWork {
        void run() throws IOException;
    }

    private void withFile(FileWork work) throws IOException {
        try {
            handle.run(() -> {
                try {
                    work.run();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close() {
        handle.close();
    }
}
