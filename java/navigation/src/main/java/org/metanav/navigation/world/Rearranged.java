package org.metanav.navigation.world;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.Room;

/** Rooms whose small objects have changed places, so that an agent can't learn by heart where they are. */
public final class Rearranged {
    /** An object is small if its longest side is below this, in metres. */
    private static final double SMALL = 0.7;

    private Rearranged() {}

    /** Each small object that is in the open stands where another stood. The room's name and the copy's number decide which. */
    public static Room of(Room room, int copy) {
        List<Box> closed = room.objects().stream()
                .filter(object -> Panorama.CLOSED.contains(object.type()))
                .map(Furnishing::box)
                .toList();
        Predicate<Box> moves = box -> box.longestSide() < SMALL
                && closed.stream().noneMatch(around -> around.contains(box.centreX(), box.centreY(), box.centreZ()));
        List<Box> places = room.objects().stream()
                .map(Furnishing::box)
                .filter(moves)
                .collect(Collectors.toCollection(ArrayList::new));
        long seed = Seeds.child(Seeds.child(0, room.name()), copy);
        List<Furnishing> objects = new ArrayList<>();
        for (Furnishing object : room.objects()) {
            objects.add(
                    moves.test(object.box())
                            ? new Furnishing(
                                    object.type(),
                                    standingAt(
                                            object.box(),
                                            places.remove(
                                                    Seeds.below(Seeds.child(seed, objects.size()), places.size()))))
                            : object);
        }
        return new Room(
                room.name() + " rearranged " + copy, room.type(), room.number(), room.cells(), room.floor(), objects);
    }

    private static Box standingAt(Box box, Box place) {
        double x = place.centreX() - box.sizeX() / 2;
        double z = place.centreZ() - box.sizeZ() / 2;
        return new Box(x, place.minY(), z, x + box.sizeX(), place.minY() + box.sizeY(), z + box.sizeZ());
    }
}
