package org.metanav.navigation.train;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.Output;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.learn.autograd.Activations;
import org.metanav.learn.layer.Weights;
import org.metanav.learn.meta.DivisibleBatch;
import org.metanav.learn.meta.TaskBatch;
import org.metanav.learn.meta.TaskLosses;
import org.metanav.learn.rl.ActorCritic;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.World;

/** Adjacent tasks of one iteration. Every inner step, and the outer step, gets fresh episodes. They are walked only once. */
final class TrainingBatch implements DivisibleBatch {
    /**
     * @param lasting holds the iteration's steps
     * @param scratch holds the rollout that is under way
     * @param keptBytes of activations may last too, so that a block that is asked for again repeats no forward pass
     */
    record Memory(Arena lasting, Arena scratch, long keptBytes) implements AutoCloseable {
        @Override
        public void close() {
            scratch.close();
            lasting.close();
        }
    }

    /**
     * One block's episodes for one step.
     *
     * @param number counts the inner steps, and then the outer, from 0
     * @param measured each task's income
     * @param incomes the same on the device, after any smoothing
     */
    record Stage(
            int number,
            Experience experience,
            Tensor entropy,
            Tally.Outcome outcome,
            List<Double> measured,
            Tensor incomes) {}

    /** At most this many histories end in one frame, on average. */
    private static final long STATES_PER_FRAME = Math.round(Math.pow(RoomGraph.ACTIONS, NetworkSize.HISTORY - 1));

    private final Map<Key, Stage> stages = new LinkedHashMap<>();
    private final Map<Key, Activations> kept = new HashMap<>();
    private final Agent agent;
    private final World world;
    private final Settings settings;
    private final List<Task> tasks;
    private final Optimisation.Draw draw;
    private final int offset;
    private final Memory memory;
    private long keptBytes;

    /** It holds {@code count} of the draw's tasks, from {@code offset} on. */
    TrainingBatch(Agent agent, World world, Optimisation.Draw draw, int offset, int count, Memory memory) {
        this.agent = agent;
        this.world = world;
        this.draw = draw;
        this.offset = offset;
        settings = draw.settings();
        tasks = draw.tasks().subList(offset, offset + count);
        this.memory = memory;
        memory.lasting.reset();
    }

    /** The stages so far, in the order of their collection. */
    List<Stage> stages() {
        return List.copyOf(stages.values());
    }

    List<Task> tasks() {
        return tasks;
    }

    @Override
    public int[] groups() {
        return groupsOf(tasks);
    }

    static int[] groupsOf(List<Task> tasks) {
        return tasks.stream()
                .mapToInt(task -> task.room().type().label().hashCode())
                .toArray();
    }

    /** What its episodes came to. It waits for the device. */
    Tally tally() {
        long steps = stages.values().stream()
                .mapToLong(stage -> stage.experience.steps().action().rows().capacity())
                .sum();
        int last = settings.innerLoop().steps();
        double entropy = 0;
        for (Stage stage : numbered(last)) {
            for (float ofTask : stage.entropy.toFloats()) {
                entropy += ofTask / (double) settings.tasks();
            }
        }
        return new Tally(
                steps,
                outcome(0),
                outcome(last),
                entropy,
                numbered(last).stream()
                        .flatMap(stage -> stage.measured.stream())
                        .toList());
    }

    private Tally.Outcome outcome(int number) {
        return numbered(number).stream()
                .map(Stage::outcome)
                .reduce(Tally.Outcome::plus)
                .orElseThrow();
    }

    private List<Stage> numbered(int number) {
        return stages.values().stream().filter(stage -> stage.number == number).toList();
    }

    /** A bound, from the largest room. */
    @Override
    public long activationsPerTask() {
        long steps = (long) settings.episodes() * settings.horizon();
        long frames = Math.min(
                steps,
                tasks.stream().mapToInt(task -> task.graph().frames()).max().orElseThrow());
        return agent.policy().activations(frames, Math.min(steps, frames * STATES_PER_FRAME));
    }

    @Override
    public TaskBatch block(int first, int count) {
        return new Block(first, tasks.subList(first, first + count));
    }

    @Override
    public TaskLosses support(Weights weights, int step) {
        return block(0, tasks.size()).support(weights, step);
    }

    @Override
    public TaskLosses query(Weights weights) {
        return block(0, tasks.size()).query(weights);
    }

    private record Key(int firstTask, int stage) {}

    private final class Block implements TaskBatch {
        private final int first;
        private final List<Task> own;

        Block(int first, List<Task> own) {
            this.first = first;
            this.own = own;
        }

        @Override
        public int[] groups() {
            return groupsOf(own);
        }

        @Override
        public TaskLosses query(Weights weights) {
            return support(weights, settings.innerLoop().steps());
        }

        @Override
        public TaskLosses support(Weights weights, int stage) {
            Stage known = stages.get(new Key(first, stage));
            if (known == null) {
                return collect(weights, stage);
            }
            Experience experience = known.experience;
            PolicyNetwork.Pass pass = experience.pass(weights);
            Activations activations = kept.get(new Key(first, stage));
            if (activations != null) {
                activations.restoreIn(pass.heads());
            }
            return new TaskLosses(experience.loss(pass, settings).terms(), known.incomes);
        }

        private TaskLosses collect(Weights weights, int stage) {
            EpisodePlan plan = draw.episodes(stage, offset + first, own.size());
            Rollout rollout = new Rollout(agent, world, weights, plan, memory.scratch);
            int arrivals = 0;
            double efficiency = 0;
            for (int walker = 0; walker < plan.agents(); walker++) {
                if (rollout.arrived(walker)) {
                    arrivals++;
                    efficiency += Score.efficiency(
                            plan.taskOf(walker).shortest(plan.startOf(walker)), rollout.length(walker));
                }
            }
            Experience experience = rollout.experience(memory.lasting, settings);
            PolicyNetwork.Pass pass = experience.pass(weights);
            if (keptBytes < memory.keptBytes) {
                Activations activations = rollout.reuseIn(pass.heads(), experience.seen(), memory.lasting);
                kept.put(new Key(first, stage), activations);
                keptBytes += activations.bytes();
            } else {
                rollout.reuseIn(pass.heads(), experience.seen(), weights.graph().arena());
            }
            ActorCritic.Loss loss = experience.loss(pass, settings);
            Tensor entropy = memory.lasting.floats(loss.entropy().rows(), 1);
            LinearKernels.repeat(loss.entropy(), null, Output.to(entropy));
            double[] measured = settings.income().measured(plan, rollout.returns());
            Tensor incomes =
                    settings.income().equals(Income.PAPER) ? experience.trails().costs() : smoothed(measured);
            stages.put(
                    new Key(first, stage),
                    new Stage(
                            stage,
                            experience,
                            entropy,
                            new Tally.Outcome(arrivals, efficiency),
                            Arrays.stream(measured).boxed().toList(),
                            incomes));
            return new TaskLosses(loss.terms(), incomes);
        }

        private Tensor smoothed(double[] measured) {
            double[] incomes = new double[measured.length];
            Arrays.setAll(
                    incomes,
                    task -> settings.income()
                            .smoothed(
                                    measured[task],
                                    draw.runningIncomes()
                                            .getOrDefault(own.get(task).room().type(), 0.0)));
            return memory.lasting.upload(Rows.each(incomes.length, 1), 1, incomes);
        }
    }
}
