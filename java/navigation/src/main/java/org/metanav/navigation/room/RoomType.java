package org.metanav.navigation.room;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The four kinds of room, in iTHOR's order, and a floor or building that is not divided into rooms. */
public enum RoomType {
    KITCHEN,
    LIVING_ROOM,
    BEDROOM,
    BATHROOM,
    BUILDING;

    /** All but {@link #BUILDING}. */
    public static List<RoomType> ofRooms() {
        return List.of(KITCHEN, LIVING_ROOM, BEDROOM, BATHROOM);
    }

    /** The name in files and on the command line, such as "living_room". */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The object types that an agent looks for in this kind of room, unless others are named. */
    public List<String> defaultTargets() {
        return switch (this) {
            case KITCHEN -> List.of("Fridge", "Microwave", "Toaster", "Sink");
            case LIVING_ROOM -> List.of("Sofa", "Television", "Laptop", "FloorLamp");
            case BEDROOM -> List.of("Bed", "AlarmClock", "Book", "DeskLamp");
            case BATHROOM -> List.of("Toilet", "Sink", "Towel", "GarbageCan");
            case BUILDING -> List.of();
        };
    }

    /** Reads a label, ignoring letter case, hyphens, underscores and spaces. */
    public static RoomType parse(String text) {
        for (RoomType type : values()) {
            if (letters(type.name()).equals(letters(text))) {
                return type;
            }
        }
        String choices = Arrays.stream(values()).map(RoomType::label).collect(Collectors.joining(", "));
        throw new IllegalArgumentException("unknown room type '" + text + "'; the choices are " + choices);
    }

    private static String letters(String text) {
        return text.replaceAll("[-_\\s]", "").toLowerCase(Locale.ROOT);
    }
}
