package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.cuMemGetAddressRange;
import static org.bytedeco.cuda.global.cudart.cudaEventRecord;
import static org.bytedeco.cuda.global.cudart.cudaMemoryTypeDevice;
import static org.bytedeco.cuda.global.cudart.cudaMemoryTypeManaged;
import static org.bytedeco.cuda.global.cudart.cudaPointerGetAttributes;
import static org.bytedeco.cuda.global.cudart.cudaStreamWaitEvent;
import static org.metanav.cuda.Cuda.check;

import org.bytedeco.cuda.cudart.CUevent_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.cudart.cudaPointerAttributes;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.SizeTPointer;

/** Checks the memory of a program that embeds metanav, and orders its streams with ours. Enter the stream first. */
final class Callers {
    private final Stream stream;
    private final int ordinal;
    private final CUevent_st handover;
    private final cudaPointerAttributes attributes =
            new cudaPointerAttributes(new Pointer(Cuda.buffer(Loader.sizeof(cudaPointerAttributes.class))));
    private final SizeTPointer size = Cuda.size();

    Callers(Stream stream, int ordinal) {
        this.stream = stream;
        this.ordinal = ordinal;
        handover = stream.newEvent();
    }

    void requireForeign(long address, long bytes) {
        String name = "0x" + Long.toHexString(address);
        check(cudaPointerGetAttributes(attributes, Cuda.at(address)), "looking up " + name);
        if (attributes.type() != cudaMemoryTypeDevice && attributes.type() != cudaMemoryTypeManaged) {
            throw new IllegalArgumentException(name + " is not in a GPU's memory");
        }
        if (attributes.type() == cudaMemoryTypeDevice && attributes.device() != ordinal) {
            throw new IllegalArgumentException(name + " is on cuda:" + attributes.device() + ", not cuda:" + ordinal);
        }
        long[] base = {0};
        if (cuMemGetAddressRange(base, size, address) != CUDA_SUCCESS || bytes > base[0] + size.get() - address) {
            throw new IllegalArgumentException(bytes + " bytes from " + name + " don't lie in one allocation");
        }
        if (stream.owns(base[0])) {
            throw new IllegalArgumentException(name + " is in metanav's own memory");
        }
    }

    void follow(long theirs) {
        order(new CUstream_st(Cuda.at(theirs)), stream.handle);
    }

    void precede(long theirs) {
        order(stream.handle, new CUstream_st(Cuda.at(theirs)));
    }

    private void order(CUstream_st first, CUstream_st second) {
        check(cudaEventRecord(handover, first), "ordering the caller's stream");
        check(cudaStreamWaitEvent(second, handover, 0), "ordering the caller's stream");
    }
}
