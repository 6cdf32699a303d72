package org.metanav.perception;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Writes small ONNX models. The numbers are the fields of onnx.proto. */
final class TinyModel {
    static final int FLOAT = 1;
    static final int INT64 = 7;
    static final int STRING = 8;
    static final int DOUBLE = 11;
    static final long FREE = -1;
    static final long[] ANY_IMAGE = {FREE, 3, FREE, FREE};

    private final Message graph = new Message().with(2, "tiny");

    private static final class Message {
        private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

        Message with(int number, long value) {
            fields.mergeField(number, Field.newBuilder().addVarint(value).build());
            return this;
        }

        Message with(int number, ByteString value) {
            fields.mergeField(
                    number, Field.newBuilder().addLengthDelimited(value).build());
            return this;
        }

        Message with(int number, String value) {
            return with(number, ByteString.copyFromUtf8(value));
        }

        Message with(int number, Message value) {
            return with(number, value.fields.build().toByteString());
        }
    }

    /** A model whose input is called "image". */
    static TinyModel taking(long... shape) {
        return new TinyModel().input("image", FLOAT, shape);
    }

    /** Its three features are the means of the channels. */
    static TinyModel channelMeans(long... shape) {
        return taking(shape).node("GlobalAveragePool", "means", "image").output("means", FLOAT);
    }

    /** Labels 0, 1 and 2 score as a pixel's red, green and blue. */
    static TinyModel strongestChannel(long... shape) {
        return taking(shape).node("Identity", "scores", "image").output("scores", FLOAT);
    }

    TinyModel input(String name, int type, long... shape) {
        Message sizes = new Message();
        for (long size : shape) {
            sizes.with(1, size == FREE ? new Message() : new Message().with(1, size));
        }
        graph.with(11, value(name, new Message().with(1, type).with(2, sizes)));
        return this;
    }

    TinyModel output(String name, int type) {
        graph.with(12, value(name, new Message().with(1, type)));
        return this;
    }

    TinyModel node(String operator, String output, String... inputs) {
        Message node = new Message().with(2, output).with(4, operator);
        Arrays.stream(inputs).forEach(input -> node.with(1, input));
        graph.with(1, node);
        return this;
    }

    TinyModel constant(String name, int type, float[] values, long... shape) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
        for (float value : values) {
            switch (type) {
                case INT64 -> bytes.putLong((long) value);
                case DOUBLE -> bytes.putDouble(value);
                default -> bytes.putFloat(value);
            }
        }
        Message tensor = new Message().with(2, type).with(8, name).with(9, ByteString.copyFrom(bytes.flip()));
        Arrays.stream(shape).forEach(size -> tensor.with(1, size));
        graph.with(5, tensor);
        return this;
    }

    /** An output that is the same for every image. */
    TinyModel giving(String name, int type, float[] values, long... shape) {
        return constant(name + "0", type, values, shape)
                .node("Identity", name, name + "0")
                .output(name, type);
    }

    Path save(Path file) throws IOException {
        Message model = new Message().with(1, 8).with(7, graph).with(8, new Message().with(2, 17));
        return Files.write(file, model.fields.build().toByteArray());
    }

    private static Message value(String name, Message tensorType) {
        return new Message().with(1, name).with(2, new Message().with(1, tensorType));
    }
}
