package org.metanav.navigation.room;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/**
 * Reads iTHOR rooms from {@code layouts/FloorPlanN-layout.npy} and {@code objects/FloorPlanN_physics.json.gz}. N is 1 to
 * 30 for kitchens, 201 to 230 for living rooms, 301 to 330 for bedrooms and 401 to 430 for bathrooms.
 */
public final class IthorFolder {
    private static final String PREFIX = "FloorPlan";

    /** One of the two files that describe a room. */
    private record Part(String folder, String suffix) {
        String relativePath(Object plan) {
            return folder + "/" + PREFIX + plan + suffix;
        }
    }

    private static final Part LAYOUT = new Part("layouts", "-layout.npy");
    private static final Part OBJECTS = new Part("objects", "_physics.json.gz");

    private IthorFolder() {}

    /** Returns the rooms that the folder holds, at least one, sorted by type and number. Other files are ignored. */
    public static List<Room> read(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new BadFileException(
                    folder, Files.exists(folder) ? "is a file, not a directory" : "no such directory");
        }
        SortedSet<Integer> plans = plans(folder, LAYOUT);
        plans.addAll(plans(folder, OBJECTS));
        if (plans.isEmpty()) {
            throw new BadFileException(
                    folder,
                    "holds no iTHOR rooms; expected " + LAYOUT.relativePath("N") + " and " + OBJECTS.relativePath("N"));
        }
        List<Room> rooms = new ArrayList<>();
        for (int plan : plans) {
            rooms.add(room(folder, plan));
        }
        return List.copyOf(rooms);
    }

    /** Whether the folder holds a file of any room. */
    public static boolean recognises(Path folder) throws IOException {
        return !plans(folder, LAYOUT).isEmpty() || !plans(folder, OBJECTS).isEmpty();
    }

    private static SortedSet<Integer> plans(Path folder, Part part) throws IOException {
        SortedSet<Integer> plans = new TreeSet<>();
        Path subfolder = folder.resolve(part.folder());
        if (!Files.isDirectory(subfolder)) {
            return plans;
        }
        if (!Files.isReadable(subfolder)) {
            throw new BadFileException(subfolder, "no permission to read it");
        }
        Pattern pattern = Pattern.compile(PREFIX + "(0|[1-9]\\d{0,8})" + Pattern.quote(part.suffix()));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(subfolder)) {
            for (Path file : files) {
                Matcher matcher = pattern.matcher(String.valueOf(file.getFileName()));
                if (matcher.matches()) {
                    plans.add(Integer.parseInt(matcher.group(1)));
                }
            }
        }
        return plans;
    }

    private static Room room(Path folder, int plan) throws IOException {
        RoomType type = type(folder, plan);
        List<Cell> cells = LayoutFile.read(existing(folder, plan, LAYOUT, OBJECTS));
        Path objectsFile = existing(folder, plan, OBJECTS, LAYOUT);
        List<Box> floors = new ArrayList<>();
        List<Furnishing> objects = new ArrayList<>();
        for (Furnishing object : ObjectsFile.read(objectsFile)) {
            if (object.type().equals(Room.FLOOR)) {
                floors.add(object.box());
            } else {
                objects.add(object);
            }
        }
        if (floors.size() != 1) {
            throw new BadFileException(objectsFile, "must have one object of type Floor, but has " + floors.size());
        }
        try {
            return new Room(PREFIX + plan, type, plan % 100, cells, floors.get(0), objects);
        } catch (IllegalArgumentException e) {
            throw new BadFileException(objectsFile, String.valueOf(e.getMessage()), e);
        }
    }

    private static Path existing(Path folder, int plan, Part part, Part partner) throws BadFileException {
        Path file = folder.resolve(part.relativePath(plan));
        if (!Files.exists(file)) {
            throw new BadFileException(file, "no such file; add it, or remove " + partner.relativePath(plan));
        }
        return file;
    }

    /** The type of the room FloorPlanN. Its number within the type is N modulo 100. */
    public static RoomType type(Path folder, int plan) throws BadFileException {
        RoomType type = switch (plan / 100) {
            case 0 -> RoomType.KITCHEN;
            case 2 -> RoomType.LIVING_ROOM;
            case 3 -> RoomType.BEDROOM;
            case 4 -> RoomType.BATHROOM;
            default -> null;
        };
        if (type == null || plan % 100 < 1 || plan % 100 > Room.ROOMS_PER_TYPE) {
            throw new BadFileException(
                    folder, PREFIX + plan + " has no room type; the numbers are 1-30, 201-230, 301-330 and 401-430");
        }
        return type;
    }
}
