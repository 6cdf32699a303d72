package org.metanav.navigation.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;

class FrameCacheTest {
    private static final Box FLOOR = new Box(-1, 0, -1, 1, 0, 9);
    private static final List<RoomGraph> ROOMS = IntStream.rangeClosed(1, 12)
            .mapToObj(length -> new RoomGraph(new Room(
                    "Corridor" + length,
                    RoomType.BEDROOM,
                    1,
                    IntStream.range(0, length).mapToObj(z -> new Cell(0, z)).toList(),
                    FLOOR,
                    List.of(new Furnishing("Bed", FLOOR)))))
            .toList();

    @Property(tries = 50, seed = "1")
    void everyAdmittedRoomFindsItsOwnFramesWhereItLies(@ForAll long seed) {
        Random random = new Random(seed);
        RoomGraph[] table = new RoomGraph[RoomGraph.HEADINGS * (33 + random.nextInt(20))];
        FrameCache cache = new FrameCache(table.length);
        for (int batch = 0; batch < 100; batch++) {
            Set<RoomGraph> wanted =
                    random.ints(3, 0, ROOMS.size()).mapToObj(ROOMS::get).collect(Collectors.toSet());
            cache.admit(wanted).forEach((room, first) -> Arrays.fill(table, first, first + room.frames(), room));
            for (RoomGraph room : wanted) {
                int first = cache.firstFrameOf(room);
                assertThat(Arrays.copyOfRange(table, first, first + room.frames()))
                        .containsOnly(room);
            }
            assertThat(cache.admit(wanted)).isEmpty();
        }
    }

    @Test
    void theRoomThatWasUsedLongestAgoMakesWay() {
        FrameCache cache = new FrameCache(RoomGraph.HEADINGS * 9);
        Stream.of(3, 4, 3, 2).forEach(room -> cache.admit(Set.of(ROOMS.get(room))));
        assertThat(cache.firstFrameOf(ROOMS.get(3))).isZero();
        assertThat(cache.firstFrameOf(ROOMS.get(4))).isNull();
    }
}
