package org.metanav.navigation.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

class BuildingViewTest {
    /** A corridor along +z with a bed at its end, and a sofa beyond a gap to its right. */
    private static Set<Integer> classesSeen(RoomType type) {
        List<Cell> cells = IntStream.range(0, 8).mapToObj(z -> new Cell(0, z)).toList();
        List<Furnishing> objects = List.of(
                new Furnishing("Bed", new Box(-0.3, 0, 2, 0.3, 0.6, 3)),
                new Furnishing("Sofa", new Box(1, 0, 0, 2, 0.8, 2)));
        Room room = new Room("floor", type, Scene.UNNUMBERED, cells, new Box(-3, 0, -3, 3, 0, 4), objects);
        byte[] maps = new Renderer(new RoomGraph(room), ClassList.of(List.of(room))).classMaps;
        return IntStream.range(0, maps.length).mapToObj(i -> (int) maps[i]).collect(Collectors.toSet());
    }

    @Test
    void aBuildingsWallsHideWhatIsBehindThem() {
        ClassList classes = new ClassList(List.of("Bed", "Sofa"));
        assertThat(classesSeen(RoomType.BUILDING))
                .contains(ClassList.WALL, classes.classOf("Bed"))
                .doesNotContain(classes.classOf("Sofa"));
        assertThat(classesSeen(RoomType.BEDROOM)).contains(classes.classOf("Bed"), classes.classOf("Sofa"));
    }
}
