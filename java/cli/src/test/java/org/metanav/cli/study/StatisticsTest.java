package org.metanav.cli.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.metanav.cli.study.Bootstrap.Interval;

class StatisticsTest {
    private static final int EPISODES = 100;

    /** Four types of five rooms, each with one task. */
    private static List<TaskScore> agent(IntToDoubleFunction srOfRoom) {
        return IntStream.range(0, 20)
                .mapToObj(room -> {
                    double sr = srOfRoom.applyAsDouble(room);
                    return new TaskScore(
                            "room" + room, "type" + room / 5, "Bed", sr, sr / 2, sr * (1 - sr) / (EPISODES - 1), 0);
                })
                .toList();
    }

    private static Grouping byType() {
        return Grouping.of(agent(room -> 0), TaskScore::type, TaskScore::room);
    }

    @Test
    void figuresAreEachSeedsOwnAndThenAveraged() {
        List<List<TaskScore>> agents =
                List.of(agent(room -> room < 5 ? 0.2 : 0.6), agent(room -> room >= 15 ? 0.2 : 0.6));
        assertThat(byType().figures(agents)).containsExactly(new double[] {0.5, 0.25, 0.2, 0.1, 0.2}, within(1e-12));
    }

    @Test
    void pairingCancelsWhatRoomsAndSeedsShare() {
        IntFunction<List<List<TaskScore>>> gaining = points -> IntStream.range(0, 5)
                .mapToObj(seed -> agent(room -> 0.1 * (room % 5) + 0.05 * seed + 0.01 * points))
                .toList();
        Bootstrap bootstrap = new Bootstrap(byType(), 200);
        Interval alone = bootstrap.of(gaining.apply(1)).get(Figure.SR);
        Interval paired = bootstrap
                .difference(gaining.apply(1).subList(0, 3), gaining.apply(0))
                .get(Figure.SR);
        assertThat(alone.high() - alone.low()).isGreaterThan(0.1);
        assertThat(new double[] {paired.low(), paired.value(), paired.high()})
                .containsExactly(new double[] {0.01, 0.01, 0.01}, within(1e-12));
    }

    @Test
    void intervalsMostlyCoverTheTruth() {
        Random random = new Random(1);
        long covered = Stream.generate(() -> {
                    double[] rooms = random.doubles(20, -0.1, 0.1).toArray();
                    return random.doubles(5, -0.03, 0.03).boxed().toList().stream()
                            .map(seed -> agent(room -> 0.5 + rooms[room] + seed + 0.04 * random.nextGaussian()))
                            .toList();
                })
                .limit(200)
                .map(agents -> new Bootstrap(byType(), 200).of(agents).get(Figure.SR))
                .filter(interval -> interval.low() <= 0.5 && 0.5 <= interval.high())
                .count();
        assertThat(covered).isBetween(176L, 198L);
    }

    /** Two rows that are truly equal, and differ by the luck of their seeds or of their rooms. */
    @ParameterizedTest
    @CsvSource({"2, 0.05, 0", "3, 0.05, 0", "5, 0.05, 0", "8, 0.05, 0", "2, 0, 0.05"})
    void aboutOneDifferenceInTwentyIsFalselyBold(int seeds, double bySeed, double byRoom) {
        Random random = new Random(3);
        Supplier<List<List<TaskScore>>> row = () -> {
            double[] rooms =
                    DoubleStream.generate(random::nextGaussian).limit(20).toArray();
            return Stream.generate(random::nextGaussian)
                    .limit(seeds)
                    .map(luck -> agent(room -> 0.5 + bySeed * luck + byRoom * rooms[room]))
                    .toList();
        };
        long bold = Stream.generate(
                        () -> new Bootstrap(byType(), byRoom > 0 ? 200 : 2).difference(row.get(), row.get()))
                .limit(400)
                .map(figures -> figures.get(Figure.SR))
                .filter(interval -> interval.low() > 0 || interval.high() < 0)
                .count();
        assertThat(bold).isBetween(10L, 30L);
    }

    @Test
    void noiseIsTheSpreadOfTypesThatAreTrulyEqual() {
        Random random = new Random(2);
        List<List<TaskScore>> agents = Stream.generate(() -> agent(room ->
                        random.doubles(EPISODES).filter(draw -> draw < 0.8).count() / (double) EPISODES))
                .limit(500)
                .toList();
        double seen = Math.sqrt(agents.stream()
                .mapToDouble(tasks -> Math.pow(byType().figures(List.of(tasks))[2], 2))
                .average()
                .orElseThrow());
        assertThat(byType().noise(agents.get(0), TaskScore::srVariance)).isCloseTo(seen, within(0.1 * seen));
    }

    @Test
    void shufflingTellsAGapBetweenTypesFromOneBetweenRooms() {
        Bootstrap bootstrap = new Bootstrap(byType(), 500);
        List<List<TaskScore>> unequalTypes = List.of(agent(room -> room < 10 ? 0.2 : 0.8));
        assertThat(bootstrap.shuffled(unequalTypes).get(Figure.SR_SD)).isBetween(0.1, 0.15);
        assertThat(bootstrap.of(unequalTypes).get(Figure.SR_SD).value()).isCloseTo(0.346, within(1e-3));
    }

    @Test
    void aRoomsNameStaysText() {
        List<TaskScore> tasks = Stream.of("a|b", "<i>*c*")
                .map(room -> new TaskScore(room, "bedroom", "Bed", 1, 1, 0, 0))
                .toList();
        assertThat(new Comparison(Setting.LOCAL, Map.of("maml", List.of(tasks))).markdown())
                .contains("| a\\|b | \\<i\\>\\*c\\* |");
    }
}
