package org.metanav.navigation.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.within;
import static org.metanav.navigation.world.RoomGraph.FORWARD;
import static org.metanav.navigation.world.RoomGraph.HEADINGS;
import static org.metanav.navigation.world.RoomGraph.LEFT;
import static org.metanav.navigation.world.RoomGraph.RIGHT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Score;

class NavigationRulesTest {
    /** Cells 0 to 16 along +z, with a bed 5 m along; an island at x = 2 m with a lamp beside it; and no book. */
    private static final Room CORRIDOR = corridor();

    private static final RoomGraph GRAPH = new RoomGraph(CORRIDOR);
    private static final Task BED = Task.of(GRAPH, "Bed").orElseThrow();
    private static final int ISLAND = 17 * HEADINGS;

    private static Room corridor() {
        List<Cell> cells = new ArrayList<>(
                IntStream.rangeClosed(0, 16).mapToObj(z -> new Cell(0, z)).toList());
        cells.add(new Cell(8, 0));
        return new Room(
                "Corridor",
                RoomType.BEDROOM,
                1,
                cells,
                new Box(-1, -0.1, -1, 4, 0, 6),
                List.of(
                        new Furnishing("Bed", new Box(-0.5, 0, 5, 0.5, 0.6, 5.5)),
                        new Furnishing("DeskLamp", new Box(2.5, 0, 0, 2.6, 1, 0.1))));
    }

    private static int[] shortestWalk(Task task, int start) {
        int[] actions = new int[task.actionsToGo(start)];
        for (int step = 0, frame = start;
                step < actions.length;
                frame = task.graph().next(frame, actions[step]), step++) {
            while (task.actionsToGo(task.graph().next(frame, actions[step])) >= task.actionsToGo(frame)) {
                actions[step]++;
            }
        }
        return actions;
    }

    @Test
    void forwardGoesToTheNeighbourNearestToTheHeading() {
        List<Cell> square = IntStream.range(0, 9)
                .mapToObj(i -> new Cell(i / 3 - 1, i % 3 - 1))
                .toList();
        RoomGraph graph =
                new RoomGraph(new Room("Square", RoomType.BEDROOM, 1, square, CORRIDOR.floor(), CORRIDOR.objects()));
        for (int heading = 0; heading < HEADINGS; heading++) {
            int frame = 4 * HEADINGS + heading;
            Cell ahead = graph.cell(graph.next(frame, FORWARD));
            assertThat(Math.IEEEremainder(Math.toDegrees(Math.atan2(ahead.x(), ahead.z())) - 30 * heading, 360))
                    .isCloseTo(0, within(15.001));
            assertThat(graph.next(graph.next(frame, RIGHT), LEFT)).isEqualTo(frame);
            assertThat(graph.next(frame, RIGHT) % HEADINGS).isEqualTo((heading + 1) % HEADINGS);
        }
        assertThat(GRAPH.next(3, FORWARD)).as("into a wall").isEqualTo(3);
    }

    @Test
    void arrivalIsWithinAMetreAndFortyFiveDegrees() {
        assertThat(IntStream.range(0, GRAPH.frames()).filter(frame -> BED.actionsToGo(frame) == 0))
                .containsExactly(16 * HEADINGS, 16 * HEADINGS + 1, 16 * HEADINGS + 11);
    }

    @Test
    void aFrameOrAnActionThatDoesNotExistIsRefused() {
        assertThatIndexOutOfBoundsException().isThrownBy(() -> GRAPH.next(0, RoomGraph.ACTIONS));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> GRAPH.cell(-1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> BED.metresToGo(-1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> Score.ofWalk(BED, 0, new int[] {7}));
    }

    @Test
    void aStartAtTheGoalScoresOne() {
        assertThat(Score.ofWalk(BED, 16 * HEADINGS, new int[0])).isEqualTo(new Score(1, 1, 1));
    }

    @Test
    void turningOnTheSpotLowersOnlyTheSplInActions() {
        int[] actions = new int[20];
        System.arraycopy(new int[] {LEFT, LEFT, RIGHT, RIGHT}, 0, actions, 0, 4);
        assertThat(Score.ofWalk(BED, 0, actions)).isEqualTo(new Score(1, 0.8, 1));
        assertThat(Score.ofWalk(BED, 0, Arrays.copyOf(actions, 19))).isEqualTo(new Score(0, 0, 0));
    }

    @Test
    void aDetourLowersBoth() {
        int[] back = IntStream.range(0, 1 + 6 + 16)
                .map(step -> step >= 1 && step <= 6 ? LEFT : FORWARD)
                .toArray();
        assertThat(Score.ofWalk(BED, HEADINGS + 6, back)).isEqualTo(new Score(1, 21.0 / 23, 15.0 / 17));
    }

    @Test
    void anUnreachableGoalIsLeftOutAndCountedOrRefusedByName() {
        TaskSet tasks = TaskSet.of(List.of(CORRIDOR), Map.of(RoomType.BEDROOM, List.of("Bed", "DeskLamp", "Book")));
        assertThat(tasks.tasks()).extracting(Task::target).containsExactly("Bed");
        assertThat(tasks.leftOut()).containsExactly("DeskLamp in Corridor: " + Task.NO_START);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Score.ofWalk(BED, ISLAND, new int[0]))
                .withMessageContaining("Bed in Corridor");
    }

    @Property(tries = 20, seed = "1")
    void startsAreFarEnoughAndTheShortestWalkScoresOne(
            @ForAll("roomTypes") RoomType type, @ForAll @IntRange(min = 1, max = 30) int number, @ForAll long seed) {
        Room room = RoomGenerator.generate(type, number);
        for (Task task : TaskSet.of(List.of(room, Mirror.of(room)), Map.of(type, type.defaultTargets()))
                .tasks()) {
            int start = task.start(Seeds.child(seed, 0));
            int[] actions = shortestWalk(task, start);
            assertThat(actions.length).isGreaterThanOrEqualTo(10);
            Score score = Score.ofWalk(task, start, actions);
            assertThat(score.spl()).isEqualTo(1);
            assertThat(score.splMetres()).isBetween(0.5, 1.0);
            for (int frame = 0; frame < task.graph().frames(); frame++) {
                for (int action = 0; action < RoomGraph.ACTIONS; action++) {
                    assertThat(task.actionsToGo(frame) - 1)
                            .isLessThanOrEqualTo(task.actionsToGo(task.graph().next(frame, action)));
                }
            }
        }
    }

    @Test
    void twentyRoomsTrainAndTheRestAlternate() {
        assertThat(IntStream.of(1, 20, 21, 22, 29, 30)
                        .mapToObj(number -> Split.of(RoomGenerator.generate(RoomType.KITCHEN, number))))
                .containsExactly(Split.TRAIN, Split.TRAIN, Split.VALIDATION, Split.TEST, Split.VALIDATION, Split.TEST);
    }

    @Provide
    Arbitrary<RoomType> roomTypes() {
        return Arbitraries.of(RoomType.ofRooms());
    }
}
