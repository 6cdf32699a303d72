package org.metanav.navigation.run;

import org.metanav.navigation.room.Scene;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.metanav.navigation.room.IthorFolder;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomGenerator;

/** Rooms, and the folder that they were read from, or null for the generated ones. */
public record Scenes(@Nullable Path folder, List<Room> rooms) {
    public Scenes {
        rooms = List.copyOf(rooms);
        if (rooms.isEmpty() || rooms.stream().map(Room::name).distinct().count() < rooms.size()) {
            throw new IllegalArgumentException("scenes need at least one room, and a name of its own for each");
        }
    }

    public static Scenes generated() {
        return new Scenes(null, RoomGenerator.all());
    }

    public static Scenes read(Path folder) throws IOException {
        List<Room> rooms = IthorFolder.read(folder);
        return new Scenes(folder.toRealPath(), rooms);
    }

    /** The room with this name, in any letter case. */
    public Room room(String name) {
        String found = match(name, rooms.stream().map(Room::name).toList());
        return rooms.stream()
                .filter(room -> room.name().equals(found))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no room '" + name + "' in " + this
                        + ", whose names run from " + rooms.get(0).name() + " to "
                        + rooms.get(rooms.size() - 1).name()));
    }

    /** The type of object that a user means by a word: "alarm clock" is AlarmClock. */
    public String objectType(String word) {
        Collection<String> types = Scene.objectTypes(rooms);
        String found = match(word, types);
        if (found == null) {
            throw new IllegalArgumentException(
                    "no room in " + this + " holds a '" + word + "'. They hold: " + String.join(", ", types));
        }
        return found;
    }

    private static @Nullable String match(String typed, Collection<String> names) {
        String joined = typed.replaceAll("[\\s_-]", "");
        return names.contains(typed)
                ? typed
                : names.stream().filter(joined::equalsIgnoreCase).findFirst().orElse(null);
    }

    @Override
    public String toString() {
        return folder == null ? "the generated rooms" : folder.toString();
    }
}
