package org.metanav.navigation.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;

class RearrangedTest {
    private static final Room ROOM = RoomGenerator.generate(RoomType.KITCHEN, 1);

    private static List<String> described(Room room, Function<Furnishing, List<Double>> numbers) {
        return room.objects().stream()
                .map(object -> numbers.apply(object).stream()
                        .map(value -> String.valueOf(Math.round(1e6 * value)))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Property(tries = 20, seed = "1")
    void smallObjectsChangePlacesAndKeepTheirSizes(@ForAll @IntRange(max = 999) int copy) {
        Room other = Rearranged.of(ROOM, copy);
        Function<Furnishing, List<Double>> place = object -> List.of(
                object.box().centreX(), object.box().minY(), object.box().centreZ());
        Function<Furnishing, List<Double>> size = object -> List.of(
                (double) object.type().hashCode(),
                object.box().sizeX(),
                object.box().sizeY(),
                object.box().sizeZ());
        assertThat(described(other, place))
                .containsExactlyInAnyOrderElementsOf(described(ROOM, place))
                .isNotEqualTo(described(ROOM, place));
        assertThat(described(other, size)).containsExactlyInAnyOrderElementsOf(described(ROOM, size));
        assertThat(other.objects())
                .containsAll(ROOM.objects().stream()
                        .filter(object -> object.box().longestSide() > 1)
                        .toList());
        assertThat(other).isEqualTo(Rearranged.of(ROOM, copy));
    }
}
