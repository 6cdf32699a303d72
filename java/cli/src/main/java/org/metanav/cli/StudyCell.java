package org.metanav.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.cli.study.Row;
import org.metanav.cli.study.Setting;
import org.metanav.cli.study.TaskScore;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.io.AtomicFile;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.run.Budget;
import org.metanav.navigation.run.Checkpoint;
import org.metanav.navigation.run.Run;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.run.RunLock;
import org.metanav.navigation.run.Scenes;
import org.metanav.navigation.run.TrainingPlan;
import org.metanav.navigation.train.EpisodePlan;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.train.Walk;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

/** One row's agent for one seed, in one table: an ordinary run, with its scores beside it. */
final class StudyCell {
    private static final double CHECKPOINT_SECONDS = 60;
    private static final long MAX_BYTES = 64 << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .build();

    /** What all cells of a study share. */
    record Frame(Path folder, Scenes scenes, Budget budget, Split part, int episodes, List<String> options) {}

    /** A cell's file of scores, after some steps of training, in the held-out rooms with this fingerprint. */
    private record Scores(long steps, long rooms, List<TaskScore> tasks) {}

    final Setting setting;
    final Row row;
    private final int seed;
    private final Frame frame;
    private final RunFolder run;
    private final TrainCommand train;

    StudyCell(Frame frame, Setting setting, Row row, int seed) {
        this.frame = frame;
        this.setting = setting;
        this.row = row;
        this.seed = seed;
        run = new RunFolder(
                frame.folder.resolve(setting.label()).resolve(row.name()).resolve(String.valueOf(seed)));
        if (Stream.concat(frame.options.stream(), row.options().stream())
                .anyMatch(option -> option.startsWith("--seed"))) {
            throw new IllegalArgumentException("the study gives each run its seed: leave --seed out");
        }
        train = TrainCommand.describedBy(
                Stream.of(frame.options, setting.options(frame.scenes), row.options(), List.of("--seed=" + seed))
                        .flatMap(List::stream)
                        .toList(),
                "the row " + row.name());
    }

    /** The cell's scores, after whatever training and scoring it still needs, or nothing if that was interrupted. */
    Optional<List<TaskScore>> scores(Device device) throws IOException {
        TrainingPlan plan = train.planIn(frame.scenes);
        TaskSet heldOut = plan.run().tasks(frame.scenes, frame.part, List.of());
        List<Task> tasks = setting.scored(heldOut.tasks());
        List<String> groups = tasks.stream()
                .map(task -> setting == Setting.LOCAL
                        ? task.room().name()
                        : task.room().type().label())
                .distinct()
                .toList();
        if (groups.size() < 2) {
            throw new IllegalArgumentException(
                    "the " + setting.label() + " table needs two groups to compare, and the " + frame.part.label()
                            + " tasks in " + frame.scenes + " give the row " + row.name() + " only " + groups);
        }
        Evaluator.Protocol usual = plan.run().rules().protocol();
        Evaluator.Protocol protocol = new Evaluator.Protocol(usual.adaptEpisodes(), frame.episodes, usual.horizon());
        if (row.name().equals(Row.RANDOM)) {
            return Optional.of(
                    atRandom(EpisodePlan.fixed(tasks, EpisodePlan.SCORING, protocol.episodes(), protocol.horizon())));
        }
        boolean begun = Files.exists(run.checkpoint());
        RunLock lock = begun ? run.claimToResume() : run.claim(false);
        try (lock;
                Arena arena = new Arena(device)) {
            Checkpoint checkpoint = begun ? requireSame(Checkpoint.read(run.checkpoint()), plan, device) : null;
            if (!run.isFinished() && !train(plan, checkpoint, device)) {
                return Optional.empty();
            }
            RunFolder.Stored trained = run.read(arena);
            long steps = trained.history().steps();
            if (steps < frame.budget.steps()) {
                throw new BadFileException(
                        run.path(),
                        "stopped after " + steps + " steps, since its gradients aren't finite: leave its row out");
            }
            long rooms = new TrainingPlan(plan.run(), heldOut).fingerprint();
            Path file = run.path().resolve("scores-" + frame.part.label() + "-" + frame.episodes + ".json");
            Scores kept = Files.exists(file) ? read(file) : null;
            if (kept != null && kept.steps == steps && kept.rooms == rooms) {
                return Optional.of(kept.tasks);
            }
            try (Evaluator evaluator = plan.run().evaluator(device, protocol, (episodes, taken) -> {})) {
                List<TaskScore> scores = evaluator.evaluate(trained.weights(), tasks).stream()
                        .map(result -> TaskScore.of(result.task(), result.adapted()))
                        .toList();
                AtomicFile.write(file, out -> JSON.writeValue(out, new Scores(steps, rooms, scores)));
                return Optional.of(scores);
            }
        }
    }

    private Checkpoint requireSame(Checkpoint stored, TrainingPlan plan, Device device) throws BadFileException {
        Run own = plan.run();
        Run other = stored.run();
        Checkpoint.Course course = stored.course();
        boolean same = other.settings().equals(own.settings())
                && other.agent().network().size().equals(own.agent().network().size())
                && other.rules().equals(own.rules())
                && other.split().equals(own.split())
                && Objects.equals(other.wordFile(), own.wordFile())
                && course.budget().equals(frame.budget)
                && course.precision() == device.precision()
                && course.rooms() == plan.fingerprint()
                && plan.tasks().tasks().stream()
                        .map(Task::target)
                        .allMatch(word -> Arrays.equals(
                                other.agent().words().vector(word),
                                own.agent().words().vector(word)));
        if (!same) {
            throw new BadFileException(
                    run.path(),
                    "was trained with other options, steps or scenes; give the study another --out, or remove this folder");
        }
        return stored;
    }

    private boolean train(TrainingPlan plan, @Nullable Checkpoint checkpoint, Device device) throws IOException {
        try (Trainer trainer = plan.trainer(device)) {
            if (checkpoint != null) {
                checkpoint.restore(run.checkpoint(), trainer);
            }
            return new TrainingLoop(train.common, run, plan, trainer, frame.budget, CHECKPOINT_SECONDS)
                    .run(checkpoint == null ? 0 : checkpoint.course().seconds())
                    .isPresent();
        }
    }

    private List<TaskScore> atRandom(EpisodePlan plan) {
        List<Walk> walks = new ArrayList<>();
        for (int agent = 0; agent < plan.agents(); agent++) {
            Task task = plan.taskOf(agent);
            int[] actions = new Random(Seeds.child(plan.actionSeedOf(agent), seed))
                    .ints(plan.horizon(), 0, task.graph().actions().actions())
                    .toArray();
            walks.add(Walk.of(task, plan.startOf(agent), actions));
        }
        List<Evaluator.Scored> scored = Evaluator.Scored.byTask(plan, walks);
        return IntStream.range(0, scored.size())
                .mapToObj(i -> TaskScore.of(plan.tasks().get(i), scored.get(i)))
                .toList();
    }

    private static Scores read(Path file) throws IOException {
        try {
            Scores scores = Files.size(file) > MAX_BYTES ? null : JSON.readValue(file.toFile(), Scores.class);
            if (scores == null || scores.tasks.isEmpty() || scores.tasks.contains(null)) {
                throw new BadFileException(file, "holds no scores; remove it, and the run is scored again");
            }
            return scores;
        } catch (JsonProcessingException | CharConversionException e) {
            throw new BadFileException(file, "is damaged; remove it, and the run is scored again", e);
        }
    }

    @Override
    public String toString() {
        return setting.label() + " " + row.name() + ", seed " + seed;
    }
}
