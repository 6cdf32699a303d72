package org.metanav.navigation.train;

import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.metanav.kernels.Arena;
import org.metanav.learn.io.BadFileException;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.io.SafetensorsFile;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Parameters;
import org.metanav.learn.meta.Adam;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Task;

/** All that one iteration hands to the next. Whatever else an iteration does follows from the seed and its number. */
public final class Optimisation {
    private static final String SHARDS = "spread.shards";
    private static final String LATEST = "latest.";
    private static final String INCOME = "income.";

    /** One iteration's tasks, the seed of their episodes, and each room type's running mean {@link Income}. */
    public record Draw(Settings settings, List<Task> tasks, long seed, Map<RoomType, Double> runningIncomes) {
        /** The iteration is counted from 0. */
        public static Draw of(TaskSampler sampler, Settings settings, long iteration) {
            return new Draw(
                    settings,
                    sampler.batch(iteration, taskSeed(settings, iteration)),
                    episodeSeed(settings, iteration),
                    Map.of());
        }

        Draw after(Map<RoomType, Double> incomes) {
            return new Draw(settings, tasks, seed, incomes);
        }

        /** The episodes of a method that adapts while it walks. */
        public EpisodePlan episodes() {
            return plan(seed, 0, tasks.size());
        }

        /** Some adjacent tasks' episodes for one stage: an inner step, or after those the outer step. */
        EpisodePlan episodes(int stage, int first, int count) {
            return plan(Seeds.child(seed, stage), first, count);
        }

        private EpisodePlan plan(long parent, int first, int count) {
            List<Long> seeds = IntStream.range(first, first + count)
                    .mapToObj(task -> Seeds.child(parent, task))
                    .toList();
            return new EpisodePlan(tasks.subList(first, first + count), seeds, settings.episodes(), settings.horizon());
        }
    }

    private final Settings settings;
    private final Parameters weights;
    private final Parameters gradient;
    private final Adam optimiser;
    private final Steadying steadying;
    private final Map<RoomType, Double> runningIncomes = new EnumMap<>(RoomType.class);
    private long iterations;
    private long steps;
    private int shards = 1;

    public Optimisation(Arena arena, Layout layout, Settings settings) {
        this.settings = settings;
        weights = new Parameters(layout, arena).initialise(Seeds.child(settings.seed(), "weights"));
        gradient = new Parameters(layout, arena);
        optimiser = new Adam(arena, weights, settings.outerBound());
        steadying = new Steadying(arena, weights, settings);
    }

    /** Those that the next iteration starts from. */
    public Parameters weights() {
        return weights;
    }

    /** Those to keep and to score: the running mean of {@link #weights}, or without averaging the same object. */
    public Parameters trained() {
        return steadying.mean();
    }

    /** The last iteration's meta-gradient, before clipping. */
    public Parameters gradient() {
        return gradient;
    }

    public long iterations() {
        return iterations;
    }

    /** Taken in the rooms so far. */
    public long steps() {
        return steps;
    }

    /** The parts in which a batch is computed. Their number changes the rounding, and where they are computed doesn't. */
    public int shards() {
        return shards;
    }

    void splitInto(int count) {
        shards = count;
    }

    /** The next iteration's tasks. */
    public Draw draw(TaskSampler sampler) {
        return Draw.of(sampler, settings, iterations).after(runningIncomes());
    }

    Map<RoomType, Double> runningIncomes() {
        return Map.copyOf(runningIncomes);
    }

    /** Moves the running mean of each room type towards its tasks' mean. */
    void noteIncomes(List<Task> tasks, List<Double> incomes) {
        IntStream.range(0, tasks.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        task -> tasks.get(task).room().type(), Collectors.averagingDouble(incomes::get)))
                .forEach((type, mean) -> runningIncomes.put(
                        type, settings.income().smoothed(mean, runningIncomes.getOrDefault(type, 0.0))));
    }

    private static long taskSeed(Settings settings, long iteration) {
        return Seeds.child(iterationSeed(settings, iteration), 0);
    }

    private static long episodeSeed(Settings settings, long iteration) {
        return Seeds.child(iterationSeed(settings, iteration), 1);
    }

    private static long iterationSeed(Settings settings, long iteration) {
        return Seeds.child(Seeds.child(settings.seed(), "iterations"), iteration);
    }

    /** Ends an iteration that took this many steps: descends the gradient, and returns its norm. */
    public double advance(long stepsTaken) {
        double norm = optimiser.step(gradient, settings.outerRateAt(iterations));
        if (Double.isFinite(norm)) {
            steadying.follow(iterations);
        }
        iterations++;
        steps += stepsTaken;
        return norm;
    }

    /** The weights and the optimiser's state. */
    public Map<String, HostTensor> export() {
        Map<String, HostTensor> tensors = new LinkedHashMap<>(trained().export());
        if (settings.averaging() > 0) {
            weights.export().forEach((name, tensor) -> tensors.put(LATEST + name, tensor));
        }
        tensors.putAll(optimiser.export());
        if (shards > 1) {
            tensors.put(SHARDS, HostTensor.of(new long[] {shards}, 1));
        }
        if (settings.income().smoothing() > 0) {
            runningIncomes.forEach(
                    (type, mean) -> tensors.put(INCOME + type.label(), HostTensor.of(new double[] {mean}, 1)));
        }
        return tensors;
    }

    /** Takes what {@link #export} gave, after this many iterations and steps, with its shards unless this has more. */
    public void restore(SafetensorsFile file, long iterationsDone, long stepsDone) throws IOException {
        long[] stored = file.has(SHARDS) ? file.longs(SHARDS) : new long[] {1};
        if (stored.length != 1 || stored[0] < 1 || stored[0] > settings.tasks()) {
            throw new BadFileException(file.path(), SHARDS + " must be one number, from 1 to the number of tasks");
        }
        runningIncomes.clear();
        for (RoomType type : RoomType.values()) {
            String name = INCOME + type.label();
            if (file.has(name)) {
                double[] mean = file.doubles(name);
                if (mean.length != 1 || !(mean[0] > 0 && Double.isFinite(mean[0]))) {
                    throw new BadFileException(file.path(), name + " must be one number above 0");
                }
                runningIncomes.put(type, mean[0]);
            }
        }
        trained().load(file, "");
        if (settings.averaging() > 0) {
            weights.load(file, LATEST);
        }
        optimiser.restore(file);
        shards = Math.max(shards, (int) stored[0]);
        iterations = iterationsDone;
        steps = stepsDone;
    }
}
