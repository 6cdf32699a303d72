package org.metanav.cuda;

import static org.bytedeco.cuda.global.cudart.cudaDevAttrComputeCapabilityMajor;
import static org.bytedeco.cuda.global.cudart.cudaDevAttrComputeCapabilityMinor;
import static org.bytedeco.cuda.global.cudart.cudaDevAttrMultiProcessorCount;
import static org.bytedeco.cuda.global.cudart.cudaDeviceGetAttribute;
import static org.bytedeco.cuda.global.cudart.cudaGetDeviceProperties;
import static org.metanav.cuda.Cuda.check;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.bytedeco.cuda.cudart.cudaDeviceProp;
import org.bytedeco.javacpp.Pointer;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.Precision;
import org.metanav.kernels.binding.Native;

/**
 * A GPU that our kernels were compiled for.
 *
 * @param splitsFloats whether three TF32 products take less time than one in float32, as on an A100, H100 or B200
 */
record Gpu(int ordinal, String name, int multiprocessors, boolean splitsFloats) {
    private static final int LEAST_CAPABILITY = 8;
    /** Well above the size of the properties, which grow between CUDA's releases. The name comes first. */
    private static final int PROPERTY_BYTES = 16384;

    static Gpu at(int ordinal) {
        ByteBuffer bytes = Cuda.buffer(PROPERTY_BYTES);
        cudaDeviceProp properties = new cudaDeviceProp(new Pointer(bytes));
        check(cudaGetDeviceProperties(properties, ordinal), "reading the device's name");
        String text = StandardCharsets.UTF_8.decode(bytes).toString();
        String name = text.substring(0, text.indexOf(0));
        int major = attribute(cudaDevAttrComputeCapabilityMajor, ordinal);
        int minor = attribute(cudaDevAttrComputeCapabilityMinor, ordinal);
        if (major < LEAST_CAPABILITY) {
            throw new DeviceException(
                    name + " has compute capability " + major + "." + minor + ", and metanav needs 8.0 (Ampere)");
        }
        String usual = String.valueOf(minor == 0 && major <= 10);
        boolean splits = Boolean.parseBoolean(System.getProperty("metanav.cuda.split", usual));
        return new Gpu(ordinal, name, attribute(cudaDevAttrMultiProcessorCount, ordinal), splits);
    }

    /** How our tiled kernels multiply. */
    int arithmeticAt(Precision precision) {
        return switch (precision) {
            case FP32 -> splitsFloats ? Native.MN_SPLIT_TF32 : Native.MN_FP32;
            case TF32 -> Native.MN_TF32;
            case BF16 -> Native.MN_BF16;
        };
    }

    private static int attribute(int which, int ordinal) {
        int[] value = {0};
        check(cudaDeviceGetAttribute(value, which, ordinal), "reading the device's attributes");
        return value[0];
    }
}
