package org.metanav.perception;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.metanav.learn.io.BadFileException;

/** A copy of one of a model's outputs. Whole numbers are held as floats too, which is exact for any label. */
final class ModelOutput {
    private static final int MAX_VALUES = (1 << 29) - 8;

    final long[] shape;
    final boolean whole;
    final float[] values;
    private final String name;

    ModelOutput(Path model, String name, OnnxTensor tensor) throws BadFileException {
        this.name = name;
        shape = tensor.getInfo().getShape();
        OnnxJavaType type = tensor.getInfo().type;
        whole = isWhole(type);
        long count = tensor.getInfo().getNumElements();
        if (!whole && type != OnnxJavaType.FLOAT) {
            throw new BadFileException(model, "its output " + this + " is " + type + ", not float32, int32 or int64");
        }
        if (count > MAX_VALUES) {
            throw new BadFileException(model, "its output " + this + " is too large; give it smaller images");
        }
        values = count == 0
                ? new float[0]
                : whole
                        ? wholeNumbers(tensor, (int) count)
                        : tensor.getFloatBuffer().array();
        for (float value : values) {
            if (!Float.isFinite(value)) {
                throw new BadFileException(model, "its output " + this + " holds " + value);
            }
        }
    }

    static boolean isWhole(OnnxJavaType type) {
        return type == OnnxJavaType.INT64 || type == OnnxJavaType.INT32;
    }

    private static float[] wholeNumbers(OnnxTensor tensor, int count) {
        LongBuffer longs = tensor.getLongBuffer();
        IntBuffer ints = tensor.getIntBuffer();
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) (longs != null ? longs.get(i) : ints.get(i));
        }
        return values;
    }

    /** The last two sizes. */
    Size plane() {
        return new Size((int) shape[shape.length - 1], (int) shape[shape.length - 2]);
    }

    @Override
    public String toString() {
        return BadFileException.quote(name) + " " + Arrays.toString(shape);
    }
}
