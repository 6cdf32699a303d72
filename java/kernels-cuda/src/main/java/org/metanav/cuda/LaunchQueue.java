package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.cudaGraphExecDestroy;
import static org.bytedeco.cuda.global.cudart.cudaGraphLaunch;
import static org.metanav.cuda.Cuda.check;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.Precision;
import org.metanav.kernels.binding.Native;

/**
 * Kernel launches that wait until something needs their results. A sequence that comes a second time, with the same
 * arguments, is captured as a graph and replayed from then on. Row counts are no arguments: they are in device memory.
 */
final class LaunchQueue {
    private static final int LEAST_GRAPH_LAUNCHES = 4;
    private static final int MAX_LAUNCHES = 2048;
    private static final int MAX_SEQUENCES = 1024;
    private static final long FIRST_SCRATCH_BYTES_PER_MULTIPROCESSOR = 384 << 10;

    private record Sequence(long low, long high, long memory) {}

    final Native.mn_device handle;
    final Dependencies calls = new Dependencies();
    private final Stream stream;
    private final Scratch scratch;
    private final Capture capture;
    private final boolean useGraphs;
    /** Least recently used first. A sequence that has come once has a null graph. */
    private final Map<Sequence, CUgraphExec_st> graphs = new LinkedHashMap<>(16, 0.75f, true);

    private long launches;
    private long replayed;

    LaunchQueue(Stream stream, Gpu gpu, Precision precision, boolean useGraphs) {
        this.stream = stream;
        this.useGraphs = useGraphs;
        handle = Native.mn_queue_open(
                KernelLibrary.opener(), stream.handle.address(), gpu.multiprocessors(), gpu.arithmeticAt(precision));
        if (handle == null) {
            throw new DeviceException("the CUDA kernels are of another version of metanav");
        }
        stream.onClose(() -> {
            forgetGraphs();
            Native.mn_close(handle);
        });
        capture = new Capture(stream, handle);
        scratch = new Scratch(stream, handle);
        scratch.grow(FIRST_SCRATCH_BYTES_PER_MULTIPROCESSOR * gpu.multiprocessors());
    }

    int add(IntSupplier kernel) {
        int status = attempt(kernel);
        if (status == Native.MN_NEEDS_SCRATCH) {
            long needed = Native.mn_queue_scratch_needed(handle);
            if (needed > scratch.bytes()) {
                flush();
                forgetGraphs();
                scratch.grow(needed);
            }
            scratch.rewind();
            status = attempt(kernel);
        }
        if (status == Native.MN_OK) {
            long taken = Native.mn_queue_scratch_needed(handle);
            calls.touch(scratch.take(taken), taken, true);
            long length = Native.mn_queue_length(handle);
            calls.finishCall(length);
            if (length >= MAX_LAUNCHES) {
                flush();
            }
        }
        return status;
    }

    private int attempt(IntSupplier kernel) {
        calls.beginCall();
        scratch.offer();
        return kernel.getAsInt();
    }

    /** Puts the waiting launches on the stream. */
    void flush() {
        long length = Native.mn_queue_length(handle);
        launches += length;
        try {
            if (useGraphs && length >= LEAST_GRAPH_LAUNCHES && replay()) {
                replayed += length;
            } else {
                check(Native.mn_queue_issue(handle, 0, length), "a launch");
            }
        } finally {
            Native.mn_queue_clear(handle);
            calls.clear();
            scratch.rewind();
        }
    }

    /** A graph may hold on to the allocations that it was captured on, so it must not outlive any. */
    void forgetGraphs() {
        graphs.values().forEach(LaunchQueue::destroy);
        graphs.clear();
    }

    long launches() {
        return launches;
    }

    long replayed() {
        return replayed;
    }

    private boolean replay() {
        Sequence sequence =
                new Sequence(Native.mn_queue_hash(handle, 0), Native.mn_queue_hash(handle, 1), calls.hash());
        CUgraphExec_st graph = graphs.get(sequence);
        if (graph == null) {
            remember(sequence);
            return false;
        }
        if (graph.isNull()) {
            graph = capture.of(calls);
            if (graph == null) {
                return false;
            }
            graphs.put(sequence, graph);
        }
        check(cudaGraphLaunch(graph, stream.handle), "a graph's launch");
        return true;
    }

    private void remember(Sequence sequence) {
        graphs.put(sequence, new CUgraphExec_st());
        if (graphs.size() > MAX_SEQUENCES) {
            Iterator<CUgraphExec_st> oldest = graphs.values().iterator();
            destroy(oldest.next());
            oldest.remove();
        }
    }

    /** CUDA frees a graph that is still running when it has finished. */
    private static void destroy(CUgraphExec_st graph) {
        if (!graph.isNull()) {
            cudaGraphExecDestroy(graph);
        }
    }
}
