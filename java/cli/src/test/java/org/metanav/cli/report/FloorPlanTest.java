package org.metanav.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Walk;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;

class FloorPlanTest {
    private final Room room = Corridors.room("Hall", RoomType.BEDROOM, "Bed");
    private final Task task = Task.of(new RoomGraph(room), "Bed").orElseThrow();

    private static double number(Markup plan, String path) {
        return Double.parseDouble(plan.text(path));
    }

    @Test
    void aRoomIsSeenFromAboveAndToScale() {
        Markup plan = Markup.of(FloorPlan.of(room).target("Bed").svg());
        assertThat(plan.all("//g[@class='target']/rect/title")).containsExactly("Bed");
        assertThat(plan.all("//text")).contains("Bed in Hall", "Lamp", "0.5 m");
        double metre = number(plan, "//rect[title='Bed']/@width");
        assertThat(number(plan, "//rect[title='Bed']/@height")).isEqualTo(metre);
        assertThat(number(plan, "//rect[title='Lamp']/@x") - number(plan, "//rect[title='Bed']/@x"))
                .isCloseTo(metre, within(0.2));
        assertThat(number(plan, "//rect[title='Lamp']/@y") - number(plan, "//rect[title='Bed']/@y"))
                .isCloseTo(4.5 * metre, within(0.5));
        assertThat(plan.text("//path[@class='free']/@d")).containsOnlyOnce("Z");
    }

    @Test
    void walksAreDrawnBesideTheShortestPath() {
        Walk lost = new Walk(task, 0, List.of(RoomGraph.FORWARD, RoomGraph.FORWARD, RoomGraph.LEFT));
        Walk straight = new Walk(task, 0, Collections.nCopies(14, RoomGraph.FORWARD));
        Markup plan = Markup.of(
                FloorPlan.of(room).walk("before", lost).walk("after", straight).svg());
        assertThat(plan.all("//text"))
                .contains(
                        "shortest path from ▲: 14 actions",
                        "before: failed after 3 actions",
                        "after: arrived in 14 actions");
        assertThat(plan.all("//path[@class='walk']/@d"))
                .extracting(data -> Markup.corners(data).size())
                .containsExactly(3, 15);
        double metre = number(plan, "//rect[title='Bed']/@height");
        double[] arrival =
                Markup.corners(plan.text("//path[@class='shortest']/@d")).get(14);
        assertThat(arrival[0]).isCloseTo(number(plan, "//rect[title='Bed']/@x") + metre / 2, within(0.2));
        assertThat(arrival[1]).isCloseTo(number(plan, "//rect[title='Bed']/@y") + 2 * metre, within(0.3));
    }

    @Test
    void aRecordedSceneShowsItsViewpointsMovesAndSightings() {
        Markup plan = Markup.of(
                FloorPlan.of(Corridors.recorded("Hall", "bed", 5)).target("bed").svg());
        List<double[]> viewpoints = Markup.corners(plan.text("//path[@class='free']/@d"));
        assertThat(viewpoints).hasSize(5);
        assertThat(Markup.corners(plan.text("//path[@class='moves']/@d"))).hasSize(2 * 4);
        assertThat(Markup.corners(plan.text("//path[@class='target']/@d"))).containsExactly(viewpoints.get(4));
    }

    @Test
    void aLargeSceneIsShownAroundItsWalk() {
        RecordedScene scene = Corridors.recorded("Hall", "bed", 500);
        Task far = Task.of(new RoomGraph(scene), "bed").orElseThrow();
        Walk walk = new Walk(far, scene.graph().frame(497, 0, 0), List.of(RoomGraph.FORWARD));
        Markup plan = Markup.of(FloorPlan.of(scene).walk("agent", walk).svg());
        assertThat(Markup.corners(plan.text("//path[@class='free']/@d"))).hasSize(13);
    }

    @Test
    void whatIsNotInTheSceneIsRefused() {
        Walk walk = new Walk(task, 0, List.of());
        assertThatThrownBy(() -> FloorPlan.of(room).target("Sofa")).hasMessage("Hall holds no Sofa");
        assertThatThrownBy(() -> FloorPlan.of(Corridors.room("Other", RoomType.BEDROOM, "Bed"))
                        .walk("agent", walk))
                .hasMessageContaining("must be in it");
        assertThatThrownBy(() -> FloorPlan.of(room).walk("one", walk).walk("two", new Walk(task, 1, List.of())))
                .hasMessageContaining("one start");
    }

    @Test
    void namesStayText() {
        String name = Corridors.MARKUP + "\0\u001b\ud800\uffff🛏";
        String shown = Corridors.MARKUP + "\ufffd".repeat(4) + "🛏";
        Stream.of(Corridors.room(name, RoomType.BUILDING, name), Corridors.recorded(name, name, 3))
                .map(scene -> Markup.of(FloorPlan.of(scene).target(name).svg()))
                .forEach(plan -> {
                    assertThat(plan.text("/svg/@aria-label")).isEqualTo("Floor plan: " + shown + " in " + shown);
                    assertThat(plan.all("//img | //script")).isEmpty();
                });
    }

    @Property(tries = 30, seed = "1")
    void anyNameGivesWellFormedSvg(
            @ForAll @StringLength(max = 60) @CharRange(from = 0, to = 0x7f) @CharRange(from = 0xd7f0, to = 0xffff)
                    String text) {
        String name = "a" + text;
        Markup plan = Markup.of(FloorPlan.of(Corridors.room(name, RoomType.KITCHEN, name))
                .target(name)
                .svg());
        assertThat(plan.text("//g[@class='target']/rect/title")).hasSameSizeAs(name);
    }
}
