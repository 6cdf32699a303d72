package org.metanav.navigation.room;

import java.util.List;

/**
 * A place to walk in: geometry that frames are rendered from, or frames that were recorded. A part of a building is
 * named {@code BUILDING/PART}.
 */
public sealed interface Scene permits Room, RecordedScene {
    /** The number of a scene that is not one of iTHOR's 30 of a type. */
    int UNNUMBERED = 0;

    String name();

    RoomType type();

    /** From 1 to {@link Room#ROOMS_PER_TYPE} within the type, or {@link #UNNUMBERED}. */
    int number();

    /** The places where an agent can stand. */
    int viewpoints();

    /** Where a viewpoint lies on the ground plane, in metres. Heading 0 faces +z, and a quarter turn right faces +x. */
    double x(int viewpoint);

    double z(int viewpoint);

    /** What an agent can be sent to find here, in alphabetical order. */
    List<String> objectTypes();

    /** Those, and whatever else its class maps show. */
    default List<String> classes() {
        return objectTypes();
    }

    default boolean holds(String objectType) {
        return objectTypes().contains(objectType);
    }

    /** The rooms of one building never lie in different parts of the usual split. */
    default String building() {
        return buildingOf(name());
    }

    static String buildingOf(String name) {
        return name.split("/", 2)[0];
    }

    /** Every type of object in some scenes, in alphabetical order. */
    static List<String> objectTypes(List<? extends Scene> scenes) {
        return scenes.stream()
                .flatMap(scene -> scene.objectTypes().stream())
                .distinct()
                .sorted()
                .toList();
    }
}
