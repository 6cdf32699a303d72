package org.metanav.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.metanav.cli.report.Curve.Point;
import org.metanav.kernels.Device;
import org.metanav.kernels.Precision;
import org.metanav.learn.meta.Adaptation.Round;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.run.RunFolder;
import org.metanav.navigation.train.EpisodePlan;
import org.metanav.navigation.train.Evaluator.Result;
import org.metanav.navigation.train.Evaluator.Scored;
import org.metanav.navigation.train.Score;
import org.metanav.navigation.train.Walk;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Split;
import org.metanav.navigation.world.Task;

class FiguresTest {
    private static final RunFolder.History TRAINED = new RunFolder.History(2, 20, List.of());
    private static final String HEADER = "steps,sr_before,spl_before,sr_after,spl_after,entropy\n";

    @TempDir
    Path folder;

    private static Task task(String room, RoomType type) {
        return Task.of(new RoomGraph(Corridors.room(room, type, "Bed")), "Bed").orElseThrow();
    }

    private static Result result(String room, RoomType type, double spl, Round... rounds) {
        Task task = task(room, type);
        Walk walk = new Walk(task, 0, List.of(RoomGraph.FORWARD));
        Score zero = new Score(0, 0, 0);
        return new Result(
                task,
                new Scored(zero, zero, 2, walk),
                new Scored(new Score(1, spl, 1), zero, spl, walk),
                List.of(rounds));
    }

    private ScoredRun run(List<Result> results) throws IOException {
        return new ScoredRun("run", "maml", TRAINED, true, metrics(), "scored", results);
    }

    private Metrics metrics() throws IOException {
        return Metrics.read(new RunFolder(folder), TRAINED);
    }

    private Metrics metrics(String table) throws IOException {
        Files.writeString(new RunFolder(folder).metrics(), table);
        return metrics();
    }

    private Markup page(ScoredRun... runs) throws IOException {
        try (Device device = Device.open("cpu", 1, Precision.FP32)) {
            new Report(List.of(runs), Split.VALIDATION).write(folder.resolve("page.html"), device);
        }
        return Markup.read(folder.resolve("page.html"));
    }

    @Property(tries = 50, seed = "1")
    void thinningKeepsALineAndItsEnds(@ForAll @IntRange(min = 1, max = 20_000) int count) {
        Curve curve = new Curve();
        IntStream.range(0, count).forEach(x -> curve.add(x, 3 - 2 * x));
        List<Point> points = curve.points();
        assertThat(points).hasSizeBetween(Math.min(count, Curve.MAX_POINTS / 2), Curve.MAX_POINTS);
        assertThat(points).allSatisfy(point -> assertThat(point.y()).isCloseTo(3 - 2 * point.x(), within(1e-6)));
        assertThat(points.get(0).x()).isLessThanOrEqualTo(0.02 * count);
        assertThat(points.get(points.size() - 1).x()).isGreaterThanOrEqualTo(0.97 * (count - 1));
    }

    @Property(tries = 200, seed = "1")
    void anAxisHoldsItsValues(
            @ForAll @DoubleRange(min = -1e4, max = 1) double one, @ForAll @DoubleRange(max = 1e12) double other) {
        Axis axis = Axis.around("x", DoubleStream.of(one, other));
        assertThat(List.of(axis.place(one, 0, 1), axis.place(other, 0, 1)))
                .allSatisfy(place -> assertThat(place).isBetween(-1e-9, 1 + 1e-9));
        assertThat(DoubleStream.of(axis.ticks()).mapToObj(Axis::label))
                .hasSizeBetween(2, 8)
                .doesNotHaveDuplicates()
                .contains("0");
    }

    @Test
    void ticksAreShort() {
        assertThat(DoubleStream.of(3 * 0.2, -0.5, 1000, 1_500_000).mapToObj(Axis::label))
                .containsExactly("0.6", "-0.5", "1k", "1.5M");
    }

    @Test
    void aCostIsOneMinusTheMeanReturn() {
        Task task = task("Hall", RoomType.BEDROOM);
        Walk arrives = new Walk(task, 0, Collections.nCopies(14, RoomGraph.FORWARD));
        Walk fails = new Walk(task, 0, Collections.nCopies(50, RoomGraph.LEFT));
        EpisodePlan plan = EpisodePlan.fixed(List.of(task, task), EpisodePlan.SCORING, 2, 50);
        List<Scored> scored = Scored.byTask(plan, List.of(arrives, fails, fails, fails));
        assertThat(scored.get(0).cost()).isCloseTo((0.14 + 1.5) / 2, within(1e-12));
        assertThat(scored.get(1).cost()).isCloseTo(1.5, within(1e-12));
        assertThat(scored).extracting(Scored::first).containsExactly(arrives, fails);
    }

    @Test
    void theLorenzCurveAddsTheCheapestFirst() {
        assertThat(Costs.lorenz(new double[] {4, 1, 2, 1}))
                .containsExactly(
                        new Point(0, 0),
                        new Point(0.25, 0.125),
                        new Point(0.5, 0.25),
                        new Point(0.75, 0.5),
                        new Point(1, 1));
        assertThat(Costs.lorenz(IntStream.range(0, 9999).asDoubleStream().toArray()))
                .hasSize(Curve.MAX_POINTS + 1)
                .endsWith(new Point(1, 1));
    }

    @Test
    void aTaskThatHasStoppedCountsWithItsLastKeptRound() {
        Result stops = result("A", RoomType.KITCHEN, 1, new Round(10, 0.5, true), new Round(15, -1, false));
        Result goesOn = result(
                "B", RoomType.KITCHEN, 1, new Round(10, 0, true), new Round(15, 0.5, true), new Round(20, 1, true));
        assertThat(Curves.meanReturns(List.of(stops, goesOn)))
                .containsExactly(new Point(10, 0.25), new Point(15, -0.25), new Point(20, 0.75));
    }

    @Test
    void walksAreThoseOfTheMedianAndTheWorstTasks() throws IOException {
        ScoredRun first = run(List.of(
                result("A", RoomType.KITCHEN, 0.9),
                result("B", RoomType.KITCHEN, 0.1),
                result("C", RoomType.KITCHEN, 0.5),
                result("D", RoomType.BEDROOM, 0.8)));
        ScoredRun second = run(List.of(
                result("A", RoomType.KITCHEN, 0.1),
                result("C", RoomType.KITCHEN, 0.9),
                result("E", RoomType.BATHROOM, 0.5)));
        assertThat(Walks.choose(List.of(first, second)))
                .containsExactly(
                        entry("Bed in C", "Kitchen, median"),
                        entry("Bed in D", "Bedroom, median"),
                        entry("Bed in B", "Worst of all"),
                        entry("Bed in E", "Bathroom, median"));
        assertThat(page(first, second).text("//*[@id='runs']")).contains("not scored on the same tasks");
    }

    @Test
    void thePageShowsTheScoresWhereTheyBelong() throws IOException {
        Markup page = page(run(List.of(result("A", RoomType.KITCHEN, 0.75), result("B", RoomType.BEDROOM, 0.25))));
        assertThat(page.all("//*[@id='runs']//td")).startsWith("0.000 → 1.000", "0.000 → 0.500");
        assertThat(page.all("//*[@id='costs']//td")).containsExactly("0.000 → 0.250", "0.000 → 0.131");
        String plot = "//svg[@aria-label='SPL by room']";
        assertThat(page.all(plot + "/text/title")).containsExactly("B", "A");
        double zero = Double.parseDouble(page.text(plot + "/text[.='0']/@x"));
        double one = Double.parseDouble(page.text(plot + "/text[.='1']/@x"));
        assertThat(page.all(plot + "//circle/@cx"))
                .extracting(x -> (Double.parseDouble(x) - zero) / (one - zero))
                .containsExactly(0.0, 0.25, 0.0, 0.75);
    }

    @Test
    void aMillionRowsAndAThousandRoomsMakeASmallPage() throws IOException {
        try (Writer table = Files.newBufferedWriter(new RunFolder(folder).metrics())) {
            table.write(HEADER);
            for (int row = 0; row < 1_000_000; row++) {
                table.write(row + ",0,0," + row % 2 + ",1,0\n");
            }
        }
        List<Result> results = new ArrayList<>();
        for (int room = 0; room < 1000; room++) {
            results.add(result("Room" + room, RoomType.BUILDING, 0.5, new Round(10, 0, true)));
        }
        ScoredRun run = run(results);
        assertThat(run.metrics().curve("sr_after")).extracting(Point::y).containsOnly(0.5);
        assertThat(page(run).text("//*[@id='scores']")).contains("Of 1000, the first 50 are shown");
        assertThat(Files.size(folder.resolve("page.html"))).isLessThan(100_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEADER + "10,0,0,0.25,0,NaN\n20,0,0,0.5,0,1\n",
                "\ufeffMy run\r\nSteps;SR before;SPL before;SR after;SPL after\r\n10;0;0;0,25;0\r\n;;;;\r\n20;0;0;0,5;0",
                HEADER + "10,0,0,0.25,0,1\n20,0,0,0.5,0,1\n30,0,0,0.",
            })
    void metricsAreReadAsSavedOrWhileTheyAreWritten(String table) throws IOException {
        assertThat(metrics(table).curve("sr_after")).containsExactly(new Point(10, 0.25), new Point(20, 0.5));
    }

    @Test
    void damagedMetricsAreRefusedByTheirLine() throws IOException {
        assertThatThrownBy(() -> metrics(HEADER + "10,0,0,high,0,1\n20,0,0,0.5,0,1\n"))
                .hasMessageEndingWith("metrics.csv: line 2: its sr_after can't be 'high'");
        assertThatThrownBy(() -> metrics("steps,loss\n1,2\n")).hasMessageContaining("has no column 'sr_before'");
        Files.createFile(folder.resolve("settings.json"));
        assertThatThrownBy(() -> metrics(HEADER + "10,0,0")).hasMessageContaining("line 2: it has 3 cells");
    }
}
