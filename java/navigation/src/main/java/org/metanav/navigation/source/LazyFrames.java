package org.metanav.navigation.source;

import java.io.IOException;
import java.util.List;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.room.RecordedScene;

/** A scene's frames, whose features and class maps may come from different files. */
record LazyFrames(Features source, Maps maps) implements RecordedScene.Frames {
    /** The longest features of one frame. */
    static final int MAX_FEATURES = 1 << 14;

    interface Read<T> {
        T read() throws IOException;
    }

    record Features(int count, Read<float[]> values) {}

    record Maps(List<String> classes, Read<byte[]> cells) {
        static Maps empty(int frames) {
            return new Maps(List.of(), () -> new byte[frames * NetworkSize.MAP_CELLS]);
        }
    }

    @Override
    public int features() {
        return source.count;
    }

    @Override
    public List<String> classes() {
        return maps.classes;
    }

    @Override
    public float[] readFeatures() throws IOException {
        return source.values.read();
    }

    @Override
    public byte[] readClassMaps() throws IOException {
        return maps.cells.read();
    }

    static boolean allFinite(float[] values, int from, int count) {
        for (int i = from; i < from + count; i++) {
            if (!Float.isFinite(values[i])) {
                return false;
            }
        }
        return true;
    }
}
