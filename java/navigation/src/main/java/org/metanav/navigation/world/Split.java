package org.metanav.navigation.world;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.metanav.navigation.room.Scene;

/** What a room is for. */
public enum Split {
    TRAIN,
    VALIDATION,
    TEST,
    /** A user's split doesn't name it. */
    UNUSED;

    private static final int TRAINING_ROOMS = 20;

    /** Of buildings without a split of their own, one in this many validates, and another tests. */
    private static final int BUILDINGS_PER_HELD_OUT = 6;

    /** iTHOR's protocol: of each type, rooms 1 to 20 train; of the rest, the odd ones validate and the even ones test. */
    public static Split of(Scene room) {
        if (room.number() <= TRAINING_ROOMS) {
            return TRAIN;
        }
        return room.number() % 2 == 1 ? VALIDATION : TEST;
    }

    /** The part of each room, by name. Rooms without a number go by building, and those with test episodes test. */
    public static Map<String, Split> usual(List<Scene> rooms, Set<String> withEpisodes) {
        Set<String> tested = rooms.stream()
                .filter(room -> withEpisodes.contains(room.name()))
                .map(Scene::building)
                .collect(Collectors.toSet());
        List<String> all =
                rooms.stream().map(Scene::building).distinct().sorted().toList();
        Map<String, Split> buildings = new HashMap<>();
        if (tested.size() < all.size()) {
            tested.forEach(building -> buildings.put(building, TEST));
        }
        List<String> free = all.stream()
                .filter(building -> !buildings.containsKey(building))
                .toList();
        int heldOut = Math.max(1, free.size() / BUILDINGS_PER_HELD_OUT);
        int testing = buildings.isEmpty() && free.size() > 1 ? heldOut : 0;
        int validating = free.size() - testing > 1 ? heldOut : 0;
        for (int i = 0; i < free.size(); i++) {
            int fromEnd = free.size() - i;
            buildings.put(
                    free.get(i), fromEnd <= testing ? TEST : fromEnd <= testing + validating ? VALIDATION : TRAIN);
        }
        Map<String, Split> parts = new HashMap<>();
        for (Scene room : rooms) {
            parts.put(
                    room.name(),
                    room.number() == Scene.UNNUMBERED ? buildings.getOrDefault(room.building(), TRAIN) : of(room));
        }
        return parts;
    }

    /** The names of the rooms in each part. */
    public static Map<Split, List<String>> namesOf(List<Scene> rooms, Function<Scene, Split> partOf) {
        Map<Split, List<String>> names = new EnumMap<>(Split.class);
        List.of(TRAIN, VALIDATION, TEST).forEach(part -> names.put(part, new ArrayList<>()));
        rooms.forEach(room -> names.computeIfAbsent(partOf.apply(room), part -> new ArrayList<>())
                .add(room.name()));
        names.replaceAll((part, list) -> List.copyOf(list));
        return names;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
