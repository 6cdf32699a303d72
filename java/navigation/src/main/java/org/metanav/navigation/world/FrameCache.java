package org.metanav.navigation.world;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides where rooms' frames lie in a table of fixed size, and which rooms make way: those used longest ago. */
final class FrameCache {
    private final int capacity;

    /** Each room's first frame, in the order of last use. */
    private final Map<RoomGraph, Integer> firstFrames = new LinkedHashMap<>();

    /** Free runs: each one's first frame, and its length. */
    private final TreeMap<Integer, Integer> gaps = new TreeMap<>();

    FrameCache(int capacity) {
        this.capacity = capacity;
        clear();
    }

    int capacity() {
        return capacity;
    }

    @Nullable
    Integer firstFrameOf(RoomGraph room) {
        return firstFrames.get(room);
    }

    void clear() {
        firstFrames.clear();
        gaps.clear();
        gaps.put(0, capacity);
    }

    /** Makes room for some rooms, which together fit. Returns the places of those whose frames have to be loaded. */
    Map<RoomGraph, Integer> admit(Set<RoomGraph> rooms) {
        List<RoomGraph> missing = new ArrayList<>();
        for (RoomGraph room : rooms) {
            Integer first = firstFrames.remove(room);
            if (first == null) {
                missing.add(room);
            } else {
                firstFrames.put(room, first);
            }
        }
        Map<RoomGraph, Integer> placed = new LinkedHashMap<>();
        for (RoomGraph room : missing) {
            int first = take(room.frames());
            while (first < 0) {
                RoomGraph oldest = firstFrames.keySet().iterator().next();
                if (rooms.contains(oldest)) {
                    // The gaps between the wanted rooms are too short.
                    clear();
                    return admit(rooms);
                }
                release(Objects.requireNonNull(firstFrames.remove(oldest)), oldest.frames());
                first = take(room.frames());
            }
            firstFrames.put(room, first);
            placed.put(room, first);
        }
        return placed;
    }

    /** The start of the first gap that is long enough, or -1. */
    private int take(int frames) {
        int first = gaps.entrySet().stream()
                .filter(gap -> gap.getValue() >= frames)
                .mapToInt(Map.Entry::getKey)
                .findFirst()
                .orElse(-1);
        Integer length = gaps.remove(first);
        if (length != null && length > frames) {
            gaps.put(first + frames, length - frames);
        }
        return first;
    }

    private void release(int first, int frames) {
        int length = frames + Objects.requireNonNullElse(gaps.remove(first + frames), 0);
        Map.Entry<Integer, Integer> before = gaps.lowerEntry(first);
        if (before != null && before.getKey() + before.getValue() == first) {
            gaps.put(before.getKey(), before.getValue() + length);
        } else {
            gaps.put(first, length);
        }
    }
}
