package org.metanav.navigation.modular;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.metanav.navigation.world.ActionSet.DEFAULT;
import static org.metanav.navigation.world.ActionSet.ITHOR;
import static org.metanav.navigation.world.RoomGraph.FORWARD;
import static org.metanav.navigation.world.RoomGraph.LEFT;
import static org.metanav.navigation.world.RoomGraph.RIGHT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Scan;
import org.metanav.navigation.world.Scan.Sighting;
import org.metanav.navigation.world.Seeds;
import org.metanav.navigation.world.Task;
import org.metanav.navigation.world.TaskSet;

class MapWalkerTest {
    private static final ClassList CLASSES = new ClassList(List.of("Bed", "Book", "Sofa"));
    private static final int BED = CLASSES.classOf("Bed");
    private static final int SOFA = CLASSES.classOf("Sofa");

    /** Five cells wide along +z. */
    private static RoomGraph hall(ActionSet actions, int firstZ, int lastZ, Furnishing... objects) {
        List<Cell> cells = IntStream.range(0, 5 * (lastZ - firstZ + 1))
                .mapToObj(i -> new Cell(i % 5 - 2, firstZ + i / 5))
                .toList();
        Box floor = new Box(-0.8, -0.1, firstZ * Room.GRID - 1, 0.8, 0, lastZ * Room.GRID + 1);
        return new RoomGraph(new Room("Hall", RoomType.BEDROOM, 1, cells, floor, List.of(objects)), actions);
    }

    private static Furnishing at(String type, double z) {
        return new Furnishing(type, new Box(-0.3, 0, z, 0.3, 0.6, z + 0.5));
    }

    /** On cell (0, 0), facing +z. */
    private static int origin(RoomGraph graph) {
        return IntStream.range(0, graph.frames())
                .filter(frame -> graph.cell(frame).equals(new Cell(0, 0)))
                .findFirst()
                .orElseThrow();
    }

    private static Scan scan(int x, int z, float freeMetres, Sighting... sightings) {
        float[] free = new float[Scan.COLUMNS];
        Arrays.fill(free, freeMetres);
        return new Scan(x, z, 0, free, List.of(sightings));
    }

    private static MapWalker walkerAfter(Scan scan) {
        MapWalker walker = new MapWalker(DEFAULT, BED);
        walker.see(scan);
        return walker;
    }

    private static int index(Crop crop, int coarseX, int coarseZ) {
        return (coarseZ - crop.z()) * Crop.SIDE + coarseX - crop.x();
    }

    private static int classAt(Crop crop, int coarseX, int coarseZ) {
        return crop.classes()[(coarseZ - crop.z() + 1) * Crop.BORDERED_SIDE + coarseX - crop.x() + 1];
    }

    @ParameterizedTest
    @EnumSource
    void roomsThatDifferOnlyBehindTheAgentGiveTheSameCropsAndActions(ActionSet actions) {
        RoomGraph plain = hall(actions, -2, 20, at("Bed", 5.3));
        RoomGraph other = hall(actions, -9, 20, at("Bed", 5.3), at("Bed", -1.5), at("Sofa", -3));
        Episode first = new Episode(plain, CLASSES, "Bed", origin(plain));
        Episode second = new Episode(other, CLASSES, "Bed", origin(other));
        for (int step = 0; step < 15; step++) {
            assertThat(second.walker.crop()).usingRecursiveComparison().isEqualTo(first.walker.crop());
            assertThat(second.step()).isEqualTo(first.step());
        }
        assertThat(classAt(first.walker.crop(), 0, 7)).isEqualTo(BED);
        assertThat(classAt(first.walker.crop(), 0, -1)).isEqualTo(Crop.UNEXPLORED);
    }

    @Test
    void aCropIsCentredOnTheAgentAndShowsTheMostTellingClass() {
        Sighting sofa = new Sighting(15, SOFA, 3);
        Crop crop = walkerAfter(scan(
                        -5,
                        3,
                        1.2f,
                        new Sighting(15, SOFA, 2.25f),
                        new Sighting(15, ClassList.WALL, 2.25f),
                        sofa,
                        new Sighting(15, BED, 3),
                        sofa,
                        sofa,
                        new Sighting(15, ClassList.UNLISTED, 3.75f)))
                .crop();
        assertThat(List.of(crop.x(), crop.z())).containsExactly(-10, -7);
        assertThat(IntStream.rangeClosed(0, 7).map(z -> classAt(crop, -2, z)))
                .containsExactly(
                        Crop.UNEXPLORED,
                        ClassList.FLOOR,
                        ClassList.FLOOR,
                        ClassList.WALL,
                        SOFA,
                        BED,
                        ClassList.WALL,
                        Crop.UNEXPLORED);
        assertThat(crop.unexplored()[index(crop, -2, 0)]).isTrue();
        assertThat(crop.unexplored()[index(crop, -2, 1)]).isFalse();
    }

    @Test
    void theGoalTradesChanceAgainstDistanceAndIsNeverExplored() {
        MapWalker walker = walkerAfter(scan(0, 0, 1));
        Crop crop = walker.crop();
        int near = index(crop, -2, 0);
        int far = index(crop, 7, 0);
        float[] logits = new float[Crop.CELLS];
        Arrays.fill(logits, -20);
        logits[index(crop, 0, 1)] = 20;
        logits[near] = 0;
        // The far cell is 3.75 m further, which divides its worth by 2.12.
        logits[far] = 20;
        assertThat(walker.chooseGoal(crop, logits)).isEqualTo(near);
        assertThat(walker.act()).isEqualTo(LEFT);
        walker.see(scan(0, 0, 1));
        logits[near] = -0.2f;
        assertThat(walker.chooseGoal(crop, logits)).isEqualTo(far);
        assertThat(walker.act()).isEqualTo(RIGHT);
    }

    @Test
    void whenTheGoalIsExploredTheSameLogitsGiveTheNext() {
        for (int side : new int[] {-1, 1}) {
            MapWalker walker = walkerAfter(scan(0, 0, 0.3f));
            Crop crop = walker.crop();
            float[] logits = new float[Crop.CELLS];
            Arrays.fill(logits, -20);
            logits[index(crop, 0, 4)] = 20;
            logits[index(crop, 5 * side, 0)] = -5;
            assertThat(walker.chooseGoal(crop, logits)).isEqualTo(index(crop, 0, 4));
            walker.see(scan(0, 0, 0.3f, new Sighting(15, SOFA, 3)));
            assertThat(walker.act()).isEqualTo(side < 0 ? LEFT : RIGHT);
        }
    }

    @Test
    void aStepThatFailsIsNotTriedAgainThoughTheFloorLooksFree() {
        Scan glassDoor = scan(0, 0, Float.POSITIVE_INFINITY, new Sighting(15, BED, 4));
        MapWalker walker = walkerAfter(glassDoor);
        assertThat(walker.act()).isEqualTo(FORWARD);
        walker.see(glassDoor);
        assertThat(walker.act()).isIn(LEFT, RIGHT);
    }

    @ParameterizedTest
    @EnumSource
    void afterAFalseArrivalItTriesOtherPoses(ActionSet actions) {
        RoomGraph graph = hall(actions, 0, 12, at("Bed", 3.3));
        Task task = Task.of(graph, "Bed").orElseThrow();
        Episode episode = new Episode(graph, "Bed", origin(graph));
        List<Integer> claims = new ArrayList<>();
        for (int step = 0; step < 60; step++) {
            int action = episode.step();
            if (task.succeeds(episode.frame(), action)) {
                claims.add(episode.frame());
            }
        }
        assertThat(new HashSet<>(claims)).hasSizeGreaterThan(8);
    }

    @ParameterizedTest
    @EnumSource
    void aTargetBeyondTheMapsEdgeIsReached(ActionSet actions) {
        RoomGraph graph = hall(actions, 0, 160, at("Bed", 40.3));
        assertThat(new Episode(graph, "Bed", origin(graph))
                        .succeeds(Task.of(graph, "Bed").orElseThrow(), 600))
                .isTrue();
    }

    @Test
    void withoutATargetItKeepsGoingEverywhere() {
        RoomGraph graph = hall(ITHOR, 0, 12, at("Sofa", 3.3));
        Episode episode = new Episode(graph, CLASSES, "Book", origin(graph));
        Set<Integer> lateRows = new HashSet<>();
        for (int step = 0; step < 2000; step++) {
            assertThat(episode.step()).isIn(FORWARD, LEFT, RIGHT);
            if (step >= 1000) {
                lateRows.add(graph.cell(episode.frame()).z());
            }
        }
        assertThat(lateRows).contains(1, 11);
    }

    @Property(tries = 12, seed = "1")
    void cellsMarkedFreeAreFreeAndTheAgentNeverBumps(
            @ForAll ActionSet actions,
            @ForAll("roomTypes") RoomType type,
            @ForAll @IntRange(min = 1, max = 20) int number) {
        RoomGraph graph = new RoomGraph(RoomGenerator.generate(type, number), actions);
        int start = graph.frames() / 2 - graph.tilt(graph.frames() / 2) * actions.headings();
        Episode episode = new Episode(graph, "Unicorn", start);
        for (int step = 0; step < 30; step++) {
            int before = episode.frame();
            boolean diagonal = actions.stepX(graph.heading(before)) * actions.stepZ(graph.heading(before)) != 0;
            episode.step();
            // A cell across a corner can't be seen when both cells beside it are taken.
            assertThat(episode.frame() != before || diagonal).isTrue();
        }
        List<Cell> marked = new ArrayList<>();
        for (int i = 0; i < 128 * 128; i++) {
            int x = i % 128 - 64;
            int z = i / 128 - 64;
            if (episode.walker.map().isFree(x, z)) {
                marked.add(new Cell(graph.cell(start).x() + x, graph.cell(start).z() + z));
            }
        }
        assertThat(marked).hasSizeGreaterThan(10).isSubsetOf(graph.geometry().cells());
    }

    @Property(tries = 16, seed = "2")
    void itReachesTheTargetsOfGeneratedRooms(
            @ForAll ActionSet actions,
            @ForAll("roomTypes") RoomType type,
            @ForAll @IntRange(min = 1, max = 20) int number,
            @ForAll long seed) {
        List<Room> rooms = List.of(RoomGenerator.generate(type, number));
        for (Task task :
                TaskSet.of(rooms, Map.of(type, type.defaultTargets()), actions).tasks()) {
            int start = task.start(Seeds.child(seed, task.target()));
            Episode episode = new Episode(task.graph(), task.target(), start);
            assertThat(episode.succeeds(task, 200)).as(task.toString()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTargetInPlainSightIsReachedByAShortestWalk(ActionSet actions) {
        RoomGraph graph = hall(actions, 0, 20, new Furnishing("Bed", new Box(0.9, 0, 5.3, 1.3, 0.6, 5.7)));
        Task task = Task.of(graph, "Bed").orElseThrow();
        Episode episode = new Episode(graph, "Bed", origin(graph));
        assertThat(episode.succeeds(task, task.shortest(origin(graph)))).isTrue();
    }

    @Test
    void onlyAWaryWalkKeepsOffUnknownCellsWithSightings() {
        Sighting[] sightings = IntStream.rangeClosed(0, 4 * Scan.COLUMNS)
                .mapToObj(i -> i == 0 ? new Sighting(15, BED, 3) : new Sighting(i % Scan.COLUMNS, SOFA, 1 + i / 200f))
                .toArray(Sighting[]::new);
        MapWalker walker = walkerAfter(scan(0, 0, 0.5f, sightings));
        assertThat(walker.map().isPassable(0, 5, true)).isFalse();
        assertThat(walker.map().isPassable(0, 5, false)).isTrue();
    }

    @Test
    void theTargetMapMarksTheCellsThatABoxOverlaps() {
        RoomGraph graph = hall(
                DEFAULT, -4, 20, new Furnishing("Bed", new Box(0.3, 0, 5, 0.5, 0.6, 9)), at("Sofa", 2), at("Bed", -40));
        int start = graph.next(origin(graph), FORWARD);
        Crop crop = walkerAfter(scan(3, 0, 1)).crop();
        float[] labels = TargetMap.of(Task.of(graph, "Bed").orElseThrow(), start, crop);
        assertThat(IntStream.range(0, Crop.CELLS).filter(i -> labels[i] == 1))
                .containsExactly(index(crop, 0, 6), index(crop, 1, 6), index(crop, 0, 7), index(crop, 1, 7));
    }

    @Test
    void misuseIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new MapWalker(DEFAULT, ClassList.WALL));
        assertThatIllegalStateException().isThrownBy(new MapWalker(DEFAULT, BED)::act);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new MapWalker(ITHOR, BED).see(new Scan(0, 0, 8, new float[Scan.COLUMNS], List.of())))
                .withMessageContaining("0 to 7");
        MapWalker walker = walkerAfter(scan(0, 0, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> walker.chooseGoal(walker.crop(), new float[3]));
        float[] logits = new float[Crop.CELLS];
        logits[9] = Float.NaN;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> walker.chooseGoal(walker.crop(), logits))
                .withMessageContaining("logit 9");
    }

    @Provide
    Arbitrary<RoomType> roomTypes() {
        return Arbitraries.of(RoomType.ofRooms());
    }
}
