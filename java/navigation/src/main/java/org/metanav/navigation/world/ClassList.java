package org.metanav.navigation.world;

import java.util.List;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.Scene;

/** The classes of a class map: floor (in a recorded frame, whatever has no class), wall, any object of an unlisted type, and then these object types. */
public record ClassList(List<String> types) {
    public static final int FLOOR = 0;
    public static final int WALL = 1;
    public static final int UNLISTED = 2;
    private static final int FIRST_TYPE = 3;

    public ClassList {
        types = List.copyOf(types);
        if (FIRST_TYPE + types.size() > NetworkSize.MAX_CLASSES) {
            throw new IllegalArgumentException(
                    "the rooms hold " + types.size() + " types of object, and a class map tells at most "
                            + (NetworkSize.MAX_CLASSES - FIRST_TYPE) + " apart");
        }
    }

    public static ClassList of(List<? extends Scene> rooms) {
        return new ClassList(rooms.stream()
                .flatMap(room -> room.classes().stream())
                .distinct()
                .sorted()
                .toList());
    }

    public int size() {
        return FIRST_TYPE + types.size();
    }

    /** {@link #UNLISTED} for a type that is not in the list. */
    public int classOf(String type) {
        int position = types.indexOf(type);
        return position < 0 ? UNLISTED : FIRST_TYPE + position;
    }
}
