package org.metanav.navigation.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.room.FixedEpisode;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.source.Found;
import org.metanav.navigation.source.SceneFolder;
import org.metanav.navigation.source.ScenePack;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.Split;

/** Rooms, what each is for, and any episodes that they are to be scored on. It is immutable. */
public final class Scenes {
    /** Scenes that are not iTHOR's have as many targets for each room type, by default. */
    private static final int USUAL_TARGETS = 4;

    private final @Nullable Path source;
    private final Found found;
    private final Map<String, Scene> byName = new LinkedHashMap<>();
    private final Map<String, Split> parts;
    private final Names roomNames;
    private final List<String> objectTypes;
    private final Names objectNames;

    /** Rooms with the usual split. The source is where they were read from, or null for the generated ones. */
    public Scenes(@Nullable Path source, List<? extends Scene> rooms) {
        this(source, new Found("geometry", List.copyOf(rooms), List.of(), List.of()), null);
    }

    private Scenes(@Nullable Path source, Found found, @Nullable Map<String, Split> given) {
        this.source = source;
        this.found = found;
        List<Scene> rooms = found.scenes();
        rooms.forEach(room -> byName.put(room.name(), room));
        if (rooms.isEmpty() || byName.size() < rooms.size()) {
            throw new IllegalArgumentException("scenes need at least one room, and a name of its own for each");
        }
        for (Scene room : rooms) {
            if (!framesOf(room).equals(framesOf(rooms.get(0)))) {
                throw new IllegalArgumentException("all scenes need frames of one kind, but "
                        + rooms.get(0).name() + " has " + framesOf(rooms.get(0)) + ", and " + room.name() + " has "
                        + framesOf(room));
            }
        }
        parts = given != null ? given : Split.usual(rooms, roomsWithEpisodes());
        roomNames = new Names(byName.keySet());
        objectTypes = Scene.objectTypes(rooms);
        objectNames = new Names(objectTypes);
    }

    private Set<String> roomsWithEpisodes() {
        return found.episodes().stream().map(FixedEpisode::scene).collect(Collectors.toSet());
    }

    private static String framesOf(Scene room) {
        return room instanceof RecordedScene recorded
                ? recorded.frames().features() + " features at "
                        + recorded.graph().headings() + " headings"
                : "rendered frames";
    }

    public static Scenes generated() {
        return new Scenes(null, RoomGenerator.all());
    }

    /** Reads a scene pack, or a folder in any format that {@link SceneFolder} knows. Recorded frames stay on disk. */
    public static Scenes read(Path source) throws IOException {
        try {
            if (Files.isRegularFile(source)) {
                ScenePack pack = ScenePack.read(source);
                return new Scenes(source.toRealPath(), pack.found(), pack.parts());
            }
            Found found = SceneFolder.read(source);
            return new Scenes(source.toRealPath(), found, null);
        } catch (IllegalArgumentException e) {
            throw new BadFileException(source, String.valueOf(e.getMessage()), e);
        }
    }

    /** Writes all of this as one file, atomically. */
    public void writePack(Path file) throws IOException {
        new ScenePack(found, parts).write(file);
    }

    /** With a user's split: the part of rooms, or of whole buildings, by name. Rooms that it doesn't name are unused. */
    public Scenes withSplit(Map<String, Split> given) {
        Names known = new Names(rooms().stream()
                .flatMap(room -> Stream.of(room.name(), room.building()))
                .toList());
        Map<String, Split> byExactName = new HashMap<>();
        given.forEach((typed, part) -> {
            String name = known.find(typed).orElseThrow(() -> noRoom(typed));
            Split earlier = byExactName.put(name, part);
            if (earlier != null && earlier != part) {
                throw new IllegalArgumentException(
                        "the split gives " + name + " to both " + earlier.label() + " and " + part.label());
            }
        });
        Map<String, Split> own = new HashMap<>();
        for (Scene room : rooms()) {
            own.put(
                    room.name(),
                    byExactName.getOrDefault(room.name(), byExactName.getOrDefault(room.building(), Split.UNUSED)));
        }
        return new Scenes(source, found, own);
    }

    /** With these episodes in place of any others, and the same split. Their names are matched as all names are. */
    public Scenes withEpisodes(List<FixedEpisode> episodes) {
        List<FixedEpisode> named = episodes.stream()
                .map(given -> new FixedEpisode(
                        room(given.scene()).name(),
                        objectType(given.target()),
                        given.x(),
                        given.z(),
                        given.degrees(),
                        given.tilt()))
                .toList();
        return new Scenes(source, new Found(found.kind(), rooms(), named, found.leftOut()), parts);
    }

    /** The folder or pack that they were read from, or null for the generated rooms. */
    public @Nullable Path source() {
        return source;
    }

    /** What the reader found, and what it left out. */
    public Found found() {
        return found;
    }

    public List<Scene> rooms() {
        return found.scenes();
    }

    public Split partOf(Scene room) {
        return parts.getOrDefault(room.name(), Split.UNUSED);
    }

    /** Whether every building has fixed episodes, and the split is the usual one, which trains on some for want of others. */
    boolean isBenchmark() {
        Set<String> rooms = roomsWithEpisodes();
        Set<String> buildings = rooms.stream().map(Scene::buildingOf).collect(Collectors.toSet());
        return rooms().stream()
                        .allMatch(room -> room.number() == Scene.UNNUMBERED && buildings.contains(room.building()))
                && parts.equals(Split.usual(rooms(), rooms));
    }

    boolean has(String exactName) {
        return byName.containsKey(exactName);
    }

    /** One of the rooms, if their frames were recorded. All then have as many features, and the same actions. */
    public Optional<RecordedScene> recorded() {
        return rooms().get(0) instanceof RecordedScene first ? Optional.of(first) : Optional.empty();
    }

    /** Those of the recorded frames, or else the default. */
    public ActionSet usualActions() {
        return recorded().map(ActionSet::of).orElse(ActionSet.DEFAULT);
    }

    /** The targets of the fixed episodes; or else iTHOR's for its rooms; or else what the most training rooms hold. */
    public List<String> usualTargets(RoomType type) {
        List<String> ofEpisodes = found.episodes().stream()
                .filter(episode -> room(episode.scene()).type() == type)
                .map(FixedEpisode::target)
                .distinct()
                .sorted()
                .toList();
        if (!ofEpisodes.isEmpty()) {
            return ofEpisodes;
        }
        if (rooms().get(0).number() != Scene.UNNUMBERED) {
            return type.defaultTargets();
        }
        return commonest(room -> room.type() == type, USUAL_TARGETS);
    }

    /** The types of object that the most training rooms hold, among some. */
    public List<String> commonest(Predicate<Scene> among, int count) {
        Map<String, Long> holders = rooms().stream()
                .filter(room -> among.test(room) && partOf(room) == Split.TRAIN)
                .flatMap(room -> room.objectTypes().stream())
                .collect(Collectors.groupingBy(object -> object, TreeMap::new, Collectors.counting()));
        return holders.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(count)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The room with this name, in any letter case. */
    public Scene room(String name) {
        return roomNames.find(name).map(byName::get).orElseThrow(() -> noRoom(name));
    }

    private IllegalArgumentException noRoom(String name) {
        return new IllegalArgumentException("there is no room '" + name + "' in " + this + ", whose names run from "
                + rooms().get(0).name() + " to "
                + rooms().get(rooms().size() - 1).name());
    }

    /** The type of object that a user means by a word: "alarm clock" is AlarmClock. */
    public String objectType(String word) {
        return objectNames
                .find(word)
                .orElseThrow(() -> new IllegalArgumentException("no room in " + this + " holds a '" + word
                        + "'. They hold: " + String.join(", ", objectTypes)));
    }

    @Override
    public String toString() {
        return source == null ? "the generated rooms" : source.toString();
    }

    /** Finds a name as it is typed, or else without regard to letter case, spaces, hyphens and underscores. */
    private static final class Names {
        private final Set<String> exact;
        private final Map<String, String> byLetters = new HashMap<>();

        Names(Collection<String> names) {
            exact = new HashSet<>(names);
            names.forEach(name -> byLetters.putIfAbsent(letters(name), name));
        }

        Optional<String> find(String typed) {
            return exact.contains(typed) ? Optional.of(typed) : Optional.ofNullable(byLetters.get(letters(typed)));
        }

        private static String letters(String name) {
            return name.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT);
        }
    }
}
