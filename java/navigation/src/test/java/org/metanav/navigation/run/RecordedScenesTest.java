package org.metanav.navigation.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.kernels.Device;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.train.Evaluator;
import org.metanav.navigation.train.Score;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.train.Summary;
import org.metanav.navigation.train.Trainer;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.Arrival;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;
import org.metanav.navigation.world.World;

class RecordedScenesTest {
    private final Corridors corridors = new Corridors();
    private final Scenes scenes = corridors.scenes(12);

    private static List<String> buildingsOf(Run run, Split part) {
        return run.split().get(part).stream().map(Scene::buildingOf).distinct().toList();
    }

    @Test
    void anAgentLearnsFromRecordedFrames() throws IOException {
        TrainingPlan plan = TrainingPlan.on(scenes).scoringHorizon(20).build();
        List<Task> unseen =
                plan.run().tasks(scenes, Split.VALIDATION, List.of()).tasks();
        try (Device device = Device.cpu(2);
                Trainer trainer = plan.trainer(device);
                Evaluator evaluator =
                        plan.run().evaluator(device, plan.run().rules().protocol(), (episodes, steps) -> {})) {
            Score untrained = Summary.of(evaluator.evaluate(trainer.weights(), unseen), Evaluator.Result::before)
                    .mean();
            trainer.train(120, progress -> {});
            Score trained = Summary.of(evaluator.evaluate(trainer.weights(), unseen), Evaluator.Result::before)
                    .mean();
            assertThat(untrained.sr()).isLessThan(0.3);
            assertThat(trained.sr()).isGreaterThan(0.9);
        }
    }

    @Test
    void classMapsTakeTheRunsCodes() {
        Task task = Task.of(new RoomGraph(scenes.rooms().get(0)), "bed").orElseThrow();
        ClassList classes = new ClassList(List.of("bed"));
        try (Device device = Device.cpu(2);
                World world = new World(device, List.of(task), classes, Corridors.FEATURES)) {
            byte[] maps = world.frames().classMaps().toBytes();
            assertThat(List.of((int) maps[0], (int) maps[55], (int) maps[95]))
                    .containsExactly(ClassList.FLOOR, classes.classOf("bed"), ClassList.UNLISTED);
        }
    }

    @Test
    void thePapersArrivalIsAtTheNearestViewpoint() {
        RoomGraph graph = new RoomGraph(corridors.corridor("long", RoomType.BEDROOM, 7));
        Task inView = Task.of(graph, "bed", Arrival.IN_VIEW).orElseThrow();
        Task nearest = Task.of(graph, "bed", Arrival.NEAREST).orElseThrow();
        assertThat(List.of(inView.actionsToGo(0), nearest.actionsToGo(0), nearest.actionsToGo(3)))
                .containsExactly(5, 6, 9);
        assertThat(nearest.metresToGo(3)).isEqualTo(6);
        assertThat(nearest.shortestPath(1)).containsExactly(1, 0, 12, 24, 36, 48, 60, 72);
    }

    @Test
    void aBuildingLiesInOnePartOfTheUsualSplit() throws IOException {
        Run run = TrainingPlan.on(scenes).build().run();
        assertThat(buildingsOf(run, Split.TRAIN)).hasSize(8);
        assertThat(buildingsOf(run, Split.VALIDATION)).containsExactly("house08", "house09");
        assertThat(buildingsOf(run, Split.TEST)).containsExactly("house10", "house11");
    }

    @Test
    void aRunKeepsItsOwnSplitWhenItsScenesMove() throws IOException {
        Scenes own = scenes.withSplit(
                Map.of("HOUSE11", Split.TRAIN, "house00", Split.TEST, "house00/room-1", Split.VALIDATION));
        Run moved = TrainingPlan.on(own).build().run().in(new Scenes(Path.of("elsewhere"), scenes.rooms()));
        assertThat(moved.split().get(Split.TRAIN)).containsExactly("house11/room-0", "house11/room-1");
        assertThat(moved.split().get(Split.VALIDATION)).containsExactly("house00/room-1");
        assertThat(moved.split().get(Split.TEST)).containsExactly("house00/room-0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> scenes.withSplit(Map.of("house12", Split.TEST)))
                .withMessageContaining("no room 'house12'");
    }

    private Scenes others(String source, RoomType type, String... names) {
        return new Scenes(
                Path.of(source),
                Stream.of(names)
                        .map(name -> new Corridors().corridor(name, type, 5))
                        .toList());
    }

    private static Scenes withAnEpisodeInEach(Scenes rooms) {
        return rooms.withEpisodes(rooms.rooms().stream()
                .map(room -> new FixedEpisode(room.name(), "bed", 0, 0, 0, 0))
                .toList());
    }

    @Test
    void aRunRemembersItsTrainingRoomsAfterAVisitToOtherScenes() throws IOException {
        Scenes own = scenes.withSplit(Map.of("house11", Split.TRAIN));
        Scenes others = others("others", RoomType.BEDROOM, "a", "b");
        Run visited = TrainingPlan.on(own).build().run().in(others);
        assertThat(buildingsOf(visited.in(scenes), Split.TEST)).containsExactly("house10");
        assertThat(visited.tasks(others, Split.TRAIN, List.of()).tasks()).hasToString("[bed in a]");
    }

    @Test
    void noEpisodeIsScoredInATrainingBuildingThatIsCutIntoOtherRooms() throws IOException {
        Run run = TrainingPlan.on(scenes).build().run();
        Scenes whole = withAnEpisodeInEach(others("whole", RoomType.BUILDING, "house00"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> run.tasksOfEpisodes(whole))
                .withMessageContaining("house00, which is one of the run's training rooms");
    }

    @Test
    void episodesOfRoomsThatOnlyTheScenesHoldOutAreListedAsLeftOut() throws IOException {
        Run run = TrainingPlan.on(scenes).build().run();
        Scenes packed = withAnEpisodeInEach(others("pack", RoomType.BEDROOM, "house00/room-0", "house11/room-0"))
                .withSplit(Map.of("house00", Split.TEST, "house11", Split.TEST));
        TaskSet tasks = run.tasks(packed, Split.TEST, List.of());
        assertThat(tasks.tasks()).hasToString("[bed in house11/room-0]");
        assertThat(tasks.leftOut()).singleElement().asString().contains("house00/room-0", "the run's split");
    }

    @Test
    void aRunFromElsewhereIsScoredOnAllOfABenchmarksBuildings() throws IOException {
        Run run = TrainingPlan.on(scenes).build().run();
        Scenes benchmark = withAnEpisodeInEach(others("val", RoomType.BEDROOM, "a", "b", "c", "house00/attic"));
        assertThat(run.tasks(benchmark, Split.TEST, List.of()).tasks()).hasToString("[bed in a, bed in b, bed in c]");
        Scenes own = benchmark.withSplit(Map.of("a", Split.VALIDATION, "b", Split.TEST));
        assertThat(run.tasks(own, Split.TEST, List.of()).tasks()).hasToString("[bed in b]");
    }

    @Test
    void fixedEpisodesAreScoredOnceEachOrLeftOutWithAReason() throws IOException {
        String room = "house10/room-0";
        Scenes fixed = scenes.withEpisodes(List.of(
                new FixedEpisode(room, "Bed", 0, 2, 359, 0),
                new FixedEpisode(room, "bed", 0.1, 0, -180, 0),
                new FixedEpisode(room, "bed", 0, 1, 90, 0),
                new FixedEpisode("house10/room-1", "bed", 0, 0, 180, 0),
                new FixedEpisode(room, "bed", 9, 0, 0, 0)));
        TrainingPlan plan = TrainingPlan.on(fixed).build();
        TaskSet tasks = plan.run().tasks(fixed, Split.TEST, List.of());
        assertThat(tasks.leftOut()).singleElement().asString().contains("(9.00, 0.00)", "no viewpoint");
        Task task = tasks.tasks().get(0);
        assertThat(IntStream.range(0, task.fixedEpisodes()).map(task::fixedStart))
                .containsExactly(24, 6, 15);
        // In one step only the episode that starts at its goal succeeds, and it is walked twice as often as the others.
        try (Device device = Device.cpu(2);
                Trainer trainer = plan.trainer(device);
                Evaluator evaluator =
                        plan.run().evaluator(device, new Evaluator.Protocol(0, 4, 1), (episodes, steps) -> {})) {
            List<Evaluator.Result> results = evaluator.evaluate(trainer.weights(), tasks.tasks());
            assertThat(results.get(0).after()).isEqualTo(new Score(1.0 / 3, 1.0 / 3, 1.0 / 3));
            assertThat(results.get(1).after().sr()).isZero();
        }
    }

    @Test
    void whatWouldGiveMeaninglessScoresIsRefused() throws IOException {
        Run run = TrainingPlan.on(scenes).build().run();
        Scenes leaking = scenes.withEpisodes(List.of(new FixedEpisode("house00/room-0", "bed", 0, 0, 0, 0)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> run.tasksOfEpisodes(leaking))
                .withMessageContaining("training rooms");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> run.in(Scenes.generated()))
                .withMessageContaining("trained on recorded frames");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> TrainingPlan.on(scenes).actions(ActionSet.ITHOR).build())
                .withMessageContaining("recorded for the action set 'default'");
        Settings mapping = Settings.builder().method(Settings.Method.PEANUT).build();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TrainingPlan.on(scenes).settings(mapping).build())
                .withMessageContaining("needs depth");
    }

    @ParameterizedTest
    @ResourceLock(Resources.GLOBAL)
    @EnumSource(names = {"UMAML", "LOG"})
    void aSmallCacheChangesNoBit(Settings.Method method) throws IOException {
        TrainingPlan plan = TrainingPlan.on(scenes)
                .settings(Settings.builder().method(method).tasks(4).horizon(20).build())
                .build();
        float[] whole = trained(plan);
        assertThat(corridors.reads.getAndSet(0)).isEqualTo(16);
        System.setProperty(World.CACHE_PROPERTY, "0");
        try {
            assertThat(trained(plan)).isEqualTo(whole);
        } finally {
            System.clearProperty(World.CACHE_PROPERTY);
        }
        assertThat(corridors.reads.get()).isGreaterThan(32);
    }

    private static float[] trained(TrainingPlan plan) {
        try (Device device = Device.cpu(2);
                Trainer trainer = plan.trainer(device)) {
            trainer.train(20, progress -> {});
            return trainer.weights().buffer().toFloats();
        }
    }
}
