package org.metanav.kernels;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import org.metanav.kernels.backend.Backend;
import org.metanav.kernels.binding.Native;

/**
 * A device's reusable argument structs, used under its lock. They live in direct buffers: JavaCPP's own allocator
 * refuses to work once the process outgrows a multiple of the heap.
 */
final class Call {
    private static final int MAX_TENSORS = 16;
    private static final int DATA = Loader.offsetof(Native.mn_tensor.class, "data");
    private static final int OFFSETS = Loader.offsetof(Native.mn_tensor.class, "offsets");
    private static final int TASKS = Loader.offsetof(Native.mn_tensor.class, "tasks");
    private static final int ROWS = Loader.offsetof(Native.mn_tensor.class, "rows");
    private static final int COLS = Loader.offsetof(Native.mn_tensor.class, "cols");
    private static final int EXPECTED = Loader.offsetof(Native.mn_tensor.class, "expected");

    final Native.mn_measure measure = struct(Native.mn_measure.class, Native.mn_measure::new);
    final Native.mn_penalty penalty = struct(Native.mn_penalty.class, Native.mn_penalty::new);
    final Native.mn_loss loss = struct(Native.mn_loss.class, Native.mn_loss::new);
    final Native.mn_walkers walkers = struct(Native.mn_walkers.class, Native.mn_walkers::new);
    private final Native.mn_output output = struct(Native.mn_output.class, Native.mn_output::new);
    private final ByteBuffer[] fields = new ByteBuffer[MAX_TENSORS];
    private final Native.mn_tensor[] tensors = new Native.mn_tensor[MAX_TENSORS];
    private final List<Tensor> touched = new ArrayList<>();
    private final Device device;
    private final Backend backend;
    private final Native.mn_device handle;
    private int used;

    Call(Device device, Backend backend) {
        this.device = device;
        this.backend = backend;
        handle = backend.handle();
        int bytes = Loader.sizeof(Native.mn_tensor.class);
        ByteBuffer array = ByteBuffer.allocateDirect(MAX_TENSORS * bytes);
        for (int i = 0; i < MAX_TENSORS; i++) {
            fields[i] = array.slice(i * bytes, bytes).order(ByteOrder.nativeOrder());
            tensors[i] = new Native.mn_tensor(new Pointer(fields[i]));
        }
    }

    private static ByteBuffer buffer(Class<? extends Pointer> type) {
        return ByteBuffer.allocateDirect(Loader.sizeof(type)).order(ByteOrder.nativeOrder());
    }

    private static <T extends Pointer> T struct(Class<T> type, Function<Pointer, T> cast) {
        return cast.apply(new Pointer(buffer(type)));
    }

    Call begin() {
        used = 0;
        touched.clear();
        return this;
    }

    Native.mn_device handle() {
        return handle;
    }

    long address(Tensor tensor) {
        return tensor.liveAddress(device);
    }

    /** Tells the back end that the call reads a tensor, or may write it too. Returns its address. */
    long declare(Tensor tensor, boolean writes) {
        long address = address(tensor);
        backend.touches(
                address,
                (long) tensor.rows().bound() * tensor.cols() * tensor.type().bytes(),
                writes);
        return address;
    }

    /** The call writes the offsets of these growing rows. */
    void resizes(Rows rows) {
        declare(Objects.requireNonNull(rows.offsets()), true);
    }

    /** The address of a tensor that the call reads or writes whole. */
    long dense(Tensor tensor) {
        touched.add(tensor);
        return declare(tensor, true);
    }

    /** A tensor that the call may write. */
    Native.mn_tensor tensor(@Nullable Tensor tensor) {
        return operand(tensor, true);
    }

    /** A tensor that the call only reads, and so can share with calls that run beside it. */
    Native.mn_tensor input(@Nullable Tensor tensor) {
        return operand(tensor, false);
    }

    /** Describes the tensors as a C array, which starts with some inputs. */
    Native.mn_tensor array(@Nullable Tensor[] all, int inputs) {
        Native.mn_tensor first = tensors[used];
        for (int i = 0; i < all.length; i++) {
            operand(all[i], i >= inputs);
        }
        return first;
    }

    private Native.mn_tensor operand(@Nullable Tensor tensor, boolean writes) {
        if (tensor == null) {
            return describe(0, Rows.shared(0), 0);
        }
        touched.add(tensor);
        return describe(declare(tensor, writes), tensor.rows(), tensor.cols());
    }

    /** A tensor of which the call touches little. */
    Native.mn_tensor table(Tensor tensor) {
        return describe(declare(tensor, true), tensor.rows(), tensor.cols());
    }

    double bytesTouched() {
        return touched.stream()
                .mapToDouble(tensor -> (double) tensor.rows().total()
                        * tensor.cols()
                        * tensor.type().bytes())
                .sum();
    }

    /** The tensor, with its columns counted in bytes. As much of it is touched as {@code extent} holds. */
    Native.mn_tensor bytes(Tensor tensor, Tensor extent) {
        touched.add(extent);
        return describe(
                declare(tensor, tensor == extent),
                tensor.rows(),
                (long) tensor.cols() * tensor.type().bytes());
    }

    Native.mn_output output(Output where) {
        return output.out(tensor(where.out()))
                .addend(input(where.addend()))
                .mask(input(where.mask()))
                .relu(where.relu() ? 1 : 0);
    }

    private Native.mn_tensor describe(long address, Rows rows, long cols) {
        Tensor offsets = rows.offsets();
        fields[used]
                .putLong(DATA, address)
                .putLong(OFFSETS, offsets == null ? 0 : declare(offsets, false))
                .putLong(TASKS, rows.tasks())
                .putLong(ROWS, rows.bound())
                .putLong(COLS, cols)
                .putLong(EXPECTED, rows.expected());
        return tensors[used++];
    }
}
