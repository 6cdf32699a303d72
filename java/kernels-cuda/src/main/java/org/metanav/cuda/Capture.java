package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.cudaGetLastError;
import static org.bytedeco.cuda.global.cudart.cudaGraphDestroy;
import static org.bytedeco.cuda.global.cudart.cudaGraphInstantiateWithFlags;
import static org.bytedeco.cuda.global.cudart.cudaStreamAddCaptureDependencies;
import static org.bytedeco.cuda.global.cudart.cudaStreamBeginCapture;
import static org.bytedeco.cuda.global.cudart.cudaStreamCaptureModeThreadLocal;
import static org.bytedeco.cuda.global.cudart.cudaStreamEndCapture;
import static org.bytedeco.cuda.global.cudart.cudaStreamGetCaptureInfo;
import static org.bytedeco.cuda.global.cudart.cudaStreamSetCaptureDependencies;
import static org.bytedeco.cuda.global.cudart.cudaStreamUpdateCaptureDependencies;
import static org.bytedeco.cuda.global.cudart.cudaSuccess;
import static org.metanav.cuda.Cuda.check;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraphNode_st;
import org.bytedeco.cuda.cudart.CUgraph_st;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.binding.Native;

/** Turns the queue into a graph in which independent calls may run side by side. */
final class Capture {
    private final Stream stream;
    private final Native.mn_device queue;
    private final IntPointer status = new IntPointer(new Pointer(Cuda.buffer(Integer.BYTES)));
    private final PointerPointer<Pointer> tail = new PointerPointer<>((Pointer) null);
    private final SizeTPointer tailLength = Cuda.size();

    Capture(Stream stream, Native.mn_device queue) {
        this.stream = stream;
        this.queue = queue;
    }

    /**
     * Only launches and fills are captured, and none of them runs. It can fail for want of memory, or because another
     * thread waits for the whole GPU. It then returns null, and the launches can still be issued.
     */
    @Nullable
    CUgraphExec_st of(Dependencies calls) {
        List<int[]> awaited = calls.awaited();
        CUgraph_st graph = new CUgraph_st();
        CUgraphExec_st executable = new CUgraphExec_st();
        check(cudaStreamBeginCapture(stream.handle, cudaStreamCaptureModeThreadLocal), "starting a capture");
        boolean issued = issue(calls, awaited);
        boolean ended = cudaStreamEndCapture(stream.handle, graph) == cudaSuccess;
        boolean made = issued && ended && cudaGraphInstantiateWithFlags(executable, graph, 0) == cudaSuccess;
        if (ended) {
            cudaGraphDestroy(graph);
        }
        if (!made) {
            cudaGetLastError();
        }
        return made ? executable : null;
    }

    /** A call's own launches form a chain, so its last node stands for it. */
    private boolean issue(Dependencies calls, List<int[]> awaited) {
        List<CUgraphNode_st> lastNodes = new ArrayList<>();
        for (int call = 0; call < awaited.size(); call++) {
            boolean fine = follow(new CUgraphNode_st(), 0, cudaStreamSetCaptureDependencies);
            for (int earlier : awaited.get(call)) {
                fine &= follow(lastNodes.get(earlier), 1, cudaStreamAddCaptureDependencies);
            }
            if (!fine
                    || Native.mn_queue_issue(queue, calls.firstLaunchOf(call), calls.firstLaunchOf(call + 1))
                            != cudaSuccess
                    || cudaStreamGetCaptureInfo(
                                    stream.handle, status, null, null, tail, (PointerPointer<?>) null, tailLength)
                            != cudaSuccess
                    || tailLength.get() != 1) {
                return false;
            }
            lastNodes.add(new CUgraphNode_st(tail.get(0)));
        }
        return true;
    }

    private boolean follow(CUgraphNode_st node, int count, int flags) {
        return cudaStreamUpdateCaptureDependencies(stream.handle, node, null, count, flags) == cudaSuccess;
    }
}
