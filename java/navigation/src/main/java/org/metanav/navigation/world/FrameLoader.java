package org.metanav.navigation.world;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.metanav.kernels.Arena;
import org.metanav.kernels.LinearKernels;
import org.metanav.kernels.LinearKernels.ProductForm;
import org.metanav.kernels.Output;
import org.metanav.kernels.Rows;
import org.metanav.kernels.Tensor;
import org.metanav.navigation.policy.FrameTable;
import org.metanav.navigation.room.RecordedScene;

/** Renders or reads rooms' frames, and puts them and their moves into tables on a device. */
record FrameLoader(ClassList classes, FrameTable frames, Tensor next, Tensor projection) {
    private static final int MAX_THREADS = 16;

    /** Works on the device's number of threads, a few rooms at a time, so that the heap holds no more. */
    void load(Map<RoomGraph, Integer> firstFrames) {
        ExecutorService pool =
                Executors.newFixedThreadPool(Math.min(next.device().threads(), MAX_THREADS));
        try {
            Jobs.await(firstFrames.entrySet().stream()
                    .map(room -> CompletableFuture.runAsync(() -> load(room.getKey(), room.getValue()), pool))
                    .toList());
        } finally {
            pool.shutdown();
        }
    }

    private void load(RoomGraph graph, int firstFrame) {
        Rows rows = Rows.shared(graph.frames());
        Tensor features = rowsOf(frames.features(), firstFrame, rows);
        Tensor classMaps = rowsOf(frames.classMaps(), firstFrame, rows);
        if (graph.room() instanceof RecordedScene recorded) {
            try {
                features.set(featuresOf(recorded));
                classMaps.set(classMapsOf(recorded));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        } else {
            render(graph, features, classMaps);
        }
        int count = graph.actions().actions();
        int[] moves = new int[graph.frames() * count];
        Arrays.setAll(moves, i -> firstFrame + graph.next(i / count, i % count));
        rowsOf(next, firstFrame, rows).set(moves);
    }

    private void render(RoomGraph graph, Tensor features, Tensor classMaps) {
        Renderer rendered = new Renderer(graph, classes);
        classMaps.set(rendered.classMaps);
        try (Arena scratch = new Arena(next.device())) {
            Tensor descriptors = scratch.upload(features.rows(), Renderer.DESCRIPTOR_SIZE, rendered.descriptors);
            LinearKernels.product(ProductForm.PLAIN, descriptors, projection, Output.to(features));
        }
    }

    private float[] featuresOf(RecordedScene scene) throws IOException {
        int width = frames.features().cols();
        if (scene.frames().features() != width) {
            throw new IllegalArgumentException("the frames of " + scene.name() + " have "
                    + scene.frames().features() + " features, and the network takes " + width);
        }
        return scene.features();
    }

    private byte[] classMapsOf(RecordedScene scene) throws IOException {
        List<String> names = scene.frames().classes();
        byte[] codes = new byte[names.size() + 1];
        for (int code = 1; code < codes.length; code++) {
            codes[code] = (byte) classes.classOf(names.get(code - 1));
        }
        byte[] own = scene.classMaps();
        byte[] maps = new byte[own.length];
        for (int i = 0; i < maps.length; i++) {
            maps[i] = codes[Byte.toUnsignedInt(own[i])];
        }
        return maps;
    }

    static Tensor rowsOf(Tensor table, long first, Rows rows) {
        return table.view(first * table.cols(), rows, table.cols());
    }
}
