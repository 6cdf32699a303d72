package org.metanav.navigation.run;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.room.Viewpoints;
import org.metanav.navigation.world.Seeds;

/** Recorded corridors along +z, a metre a step, with a bed that shows from the last two viewpoints. */
final class Corridors {
    static final int FEATURES = 8;

    /** How often any corridor's features have been read. */
    final AtomicInteger reads = new AtomicInteger();

    /** Two rooms in each building, of different lengths and types. */
    Scenes scenes(int buildings) {
        return new Scenes(
                null,
                IntStream.range(0, 2 * buildings)
                        .mapToObj(i -> corridor(
                                String.format(Locale.ROOT, "house%02d/room-%d", i / 2, i % 2),
                                i % 2 == 0 ? RoomType.BEDROOM : RoomType.KITCHEN,
                                4 + i % 5))
                        .toList());
    }

    RecordedScene corridor(String name, RoomType type, int length) {
        double[] places = new double[2 * length];
        int[] ahead = new int[12 * length];
        Arrays.fill(ahead, Viewpoints.BLOCKED);
        for (int at = 1; at < length; at++) {
            places[2 * at + 1] = at;
            ahead[12 * (at - 1)] = at;
            ahead[12 * at + 6] = at - 1;
        }
        Viewpoints graph = new Viewpoints(12, 1, places, ahead);
        RecordedScene.Sightings bed = new RecordedScene.Sightings(new BitSet(), new BitSet());
        bed.inView().set(graph.frame(length - 2, 0, 0));
        bed.inView().set(graph.frame(length - 1, 0, 0));
        bed.nearest().set(graph.frame(length - 1, 0, 0));
        return new RecordedScene(
                name,
                type,
                Scene.UNNUMBERED,
                graph,
                new TreeMap<>(Map.of("bed", bed)),
                new Compass(graph.frames(), name.hashCode()));
    }

    /** The first two features tell the heading, and the rest are noise. The bed shows straight ahead. */
    private final class Compass implements RecordedScene.Frames {
        private final int frames;
        private final long seed;

        Compass(int frames, long seed) {
            this.frames = frames;
            this.seed = seed;
        }

        @Override
        public int features() {
            return FEATURES;
        }

        @Override
        public List<String> classes() {
            return List.of("rug", "bed");
        }

        @Override
        public float[] readFeatures() {
            reads.incrementAndGet();
            float[] values = new float[frames * FEATURES];
            for (int i = 0; i < values.length; i++) {
                double heading = Math.toRadians(30.0 * (i / FEATURES % 12));
                values[i] = switch (i % FEATURES) {
                    case 0 -> (float) StrictMath.sin(heading);
                    case 1 -> (float) StrictMath.cos(heading);
                    default -> 0.01f * Seeds.below(Seeds.child(seed, i), 20);
                };
            }
            return values;
        }

        @Override
        public byte[] readClassMaps() {
            byte[] maps = new byte[frames * 100];
            for (int frame = 0; frame < frames; frame++) {
                maps[100 * frame + 95] = 1;
                maps[100 * frame + 55] = (byte) (frame % 12 == 0 ? 2 : 0);
            }
            return maps;
        }
    }
}
