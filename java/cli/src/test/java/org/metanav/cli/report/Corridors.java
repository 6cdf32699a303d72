package org.metanav.cli.report;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.room.Viewpoints;

/** Corridors along +z, with a target at the far end. */
public final class Corridors {
    /** Markup that would run, and would end whatever it stood in. It has no slash, which marks a building's part. */
    public static final String MARKUP = "\"'><img src=x onerror=alert(1)>&amp;]]>--><script>";

    private Corridors() {}

    /** 16 cells, of which the last two are near enough to the target. A lamp stands at the start. */
    static Room room(String name, RoomType type, String target) {
        return new Room(
                name,
                type,
                Scene.UNNUMBERED,
                IntStream.range(0, 16).mapToObj(z -> new Cell(0, z)).toList(),
                new Box(-1, 0, -1, 1, 0, 6),
                List.of(
                        new Furnishing(target, new Box(-0.5, 0, 4.5, 0.5, 1, 5.5)),
                        new Furnishing("Lamp", new Box(0.5, 0, 0, 1, 1, 1))));
    }

    /** A metre a step. The target shows from the last viewpoint. */
    public static RecordedScene recorded(String name, String target, int length) {
        double[] places = new double[2 * length];
        int[] ahead = new int[12 * length];
        Arrays.fill(ahead, Viewpoints.BLOCKED);
        for (int at = 1; at < length; at++) {
            places[2 * at + 1] = at;
            ahead[12 * (at - 1)] = at;
            ahead[12 * at + 6] = at - 1;
        }
        Viewpoints graph = new Viewpoints(12, 1, places, ahead);
        BitSet seen = new BitSet();
        seen.set(graph.frame(length - 1, 0, 0));
        return new RecordedScene(
                name,
                RoomType.BEDROOM,
                Scene.UNNUMBERED,
                graph,
                new TreeMap<>(Map.of(target, new RecordedScene.Sightings(seen, seen))),
                new Blank(graph.frames(), 8, List.of(target)));
    }

    private record Blank(int count, int features, List<String> classes) implements RecordedScene.Frames {
        @Override
        public float[] readFeatures() {
            return new float[count * features];
        }

        @Override
        public byte[] readClassMaps() {
            return new byte[count * 100];
        }
    }
}
