package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;

/** Reads the top-down ObjectNav maps of Gibson, HM3D or MP3D, a room for each floor, and their episodes. */
final class MapFolder {
    private static final Pattern MAP = Pattern.compile("(.+)_(0|[1-9]\\d{0,3})_map\\.npy");
    private static final Pattern EPISODES = Pattern.compile("(.+)_episodes\\.json\\.gz");
    static final Pattern SIGN = Pattern.compile(".+_map\\.npy|.+_info\\.pbz2|" + EPISODES);

    /** How many cells from a start the nearest free one may lie. */
    private static final int START_REACH = 2;

    private record Floor(Room room, List<String> classes, Set<String> types) {}

    private MapFolder() {}

    static void read(Inventory files, Findings findings) throws IOException {
        if (files.names(MAP).isEmpty()) {
            throw new BadFileException(
                    files.root(),
                    "holds no SCENE_FLOOR_map.npy; metanav does not unpickle, so save the maps with the script in docs/scenes.md");
        }
        List<String> misnamed = files.names(SIGN).stream()
                .filter(name -> name.endsWith(".npy") && !MAP.matcher(name).matches())
                .toList();
        findings.leaveOut("all scenes", misnamed, "map", "not named SCENE_FLOOR_map.npy");
        Map<String, Floor> floors = new HashMap<>();
        for (String fileName : files.names(MAP)) {
            Path array = files.get(fileName);
            String name = MAP.matcher(fileName).replaceFirst("$1/$2");
            SemanticMap map = new SemanticMap(array, array.resolveSibling(fileName.replaceFirst("npy$", "json")));
            try {
                room(name, map, findings).ifPresent(room -> {
                    findings.scenes.add(room);
                    floors.put(name, new Floor(room, map.classes, Set.copyOf(room.objectTypes())));
                });
            } catch (IllegalArgumentException e) {
                throw new BadFileException(array, String.valueOf(e.getMessage()), e);
            }
        }
        for (String fileName : files.names(EPISODES)) {
            addEpisodes(files.get(fileName), EPISODES.matcher(fileName).replaceFirst("$1"), floors, findings);
        }
    }

    private static Optional<Room> room(String name, SemanticMap map, Findings findings) {
        FloorCells floor = new FloorCells(map);
        List<Cell> cells = floor.cells();
        MapObjects found = new MapObjects(map);
        if (cells.isEmpty() || found.objects.isEmpty()) {
            findings.leaveOut(name, "the floor, since it has no " + (cells.isEmpty() ? "space to walk in" : "objects"));
            return Optional.empty();
        }
        findings.leaveOut(name, floor.pocketCells(), "cell", "in pockets of fewer than " + FloorCells.LEAST_CELLS);
        findings.leaveOut(name, found.specks, "speck", "of fewer than " + MapObjects.LEAST_PIXELS + " pixels");
        double margin = Room.GRID;
        Box ground = new Box(
                map.x(0) - margin, 0, map.z(map.columns) - margin, map.x(map.rows) + margin, 0, map.z(0) + margin);
        return Optional.of(new Room(name, RoomType.BUILDING, Scene.UNNUMBERED, cells, ground, found.objects));
    }

    private static void addEpisodes(Path file, String scene, Map<String, Floor> floors, Findings findings)
            throws IOException {
        Map<String, Integer> dropped = new TreeMap<>();
        for (HabitatEpisodes.Episode episode : HabitatEpisodes.read(file, scene)) {
            FixedEpisode start = episode.start();
            Floor floor = floors.get(start.scene());
            int id = episode.objectId();
            if (floor == null) {
                dropped.merge("on a floor that was not read", 1, Integer::sum);
            } else if (id < 0
                    || id >= floor.classes.size()
                    || !floor.classes.get(id).equals(start.target())) {
                throw new BadFileException(
                        file,
                        "an episode gives " + quote(start.target()) + " the object_id " + id
                                + ", which is not its place among the classes of the map " + quote(start.scene()));
            } else if (!floor.types.contains(start.target())) {
                dropped.merge("whose target is not on the map", 1, Integer::sum);
            } else if (!isNearFloor(floor.room, start)) {
                dropped.merge("starting off the free floor", 1, Integer::sum);
            } else {
                findings.episodes.add(start);
            }
        }
        dropped.forEach((reason, count) -> findings.leaveOut(scene, count, "episode", reason));
    }

    private static boolean isNearFloor(Room room, FixedEpisode start) {
        if (room.floor().groundDistance(start.x(), start.z()) > 0) {
            return false;
        }
        int x = (int) Math.round(start.x() / Room.GRID);
        int z = (int) Math.round(start.z() / Room.GRID);
        return IntStream.rangeClosed(x - START_REACH, x + START_REACH)
                .anyMatch(i -> IntStream.rangeClosed(z - START_REACH, z + START_REACH)
                        .anyMatch(j -> Collections.binarySearch(room.cells(), new Cell(i, j)) >= 0));
    }
}
