package org.metanav.kernels;

import java.nio.ByteBuffer;
import java.util.function.ToIntFunction;

/**
 * What each of the caller's numbers must be.
 *
 * @param rule completes "must be"
 * @param firstWrong the first element of a piece that breaks the rule, or -1. Several threads may call it at once
 */
public record ValueCheck(String rule, ToIntFunction<ByteBuffer> firstWrong) {
    /** For values that are known to be right. It reads none. */
    public static final ValueCheck NONE = new ValueCheck("anything", piece -> -1);

    public static final ValueCheck FINITE_FLOATS = new ValueCheck("finite", piece -> {
        for (int i = 0, count = piece.limit() / Float.BYTES; i < count; i++) {
            if (!Float.isFinite(piece.getFloat(i * Float.BYTES))) {
                return i;
            }
        }
        return -1;
    });

    public static final ValueCheck FINITE_DOUBLES = new ValueCheck("finite", piece -> {
        for (int i = 0, count = piece.limit() / Double.BYTES; i < count; i++) {
            if (!Double.isFinite(piece.getDouble(i * Double.BYTES))) {
                return i;
            }
        }
        return -1;
    });

    /** Ints, or unsigned bytes, from 0 to {@code count - 1}. */
    public static ValueCheck below(Type type, int count) {
        return new ValueCheck("from 0 to " + (count - 1), piece -> {
            for (int i = 0, length = piece.limit() / type.bytes(); i < length; i++) {
                int value = type == Type.BYTE ? Byte.toUnsignedInt(piece.get(i)) : piece.getInt(i * Integer.BYTES);
                if (value < 0 || value >= count) {
                    return i;
                }
            }
            return -1;
        });
    }
}
