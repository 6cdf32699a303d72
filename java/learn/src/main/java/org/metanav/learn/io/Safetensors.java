package org.metanav.learn.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The safetensors format: the header's length in 8 bytes, a JSON header, then little-endian row-major data. */
public final class Safetensors {
    /** Data moves in pieces of this size, so that no tensor is held twice. */
    static final int CHUNK_BYTES = 1 << 18;

    private Safetensors() {}

    /** Reads and checks the header. Data is read when it is asked for. */
    public static SafetensorsFile open(Path file) throws IOException {
        BadFileException.requireFile(file);
        if (!Files.isRegularFile(file)) {
            throw new BadFileException(file, "is a device or a pipe; a safetensors file must be a regular file");
        }
        FileChannel channel = FileChannel.open(file);
        try {
            return new SafetensorsFile(file, channel, SafetensorsHeader.read(file, channel));
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** Writes the file atomically. Its bytes do not depend on the order of either map. */
    public static void write(Path file, Map<String, HostTensor> tensors, Map<String, String> metadata)
            throws IOException {
        if (tensors.containsKey(SafetensorsHeader.METADATA)) {
            throw new IllegalArgumentException("a tensor cannot be named " + SafetensorsHeader.METADATA);
        }
        // Widest elements first, so that every tensor is aligned for readers that map the file.
        List<Map.Entry<String, HostTensor>> ordered = new ArrayList<>(new TreeMap<>(tensors).entrySet());
        ordered.sort(Comparator.comparingInt(entry -> -entry.getValue().dtype().bytes()));
        byte[] header = header(ordered, metadata);
        long tokens = 5
                + 2L * metadata.size()
                + tensors.values().stream()
                        .mapToLong(tensor -> 13 + tensor.shape().length)
                        .sum();
        if (header.length > SafetensorsHeader.MAX_BYTES || tokens > SafetensorsHeader.MAX_TOKENS) {
            throw new IllegalArgumentException(
                    file + " would have too long a header: the limits are 100 MB, and about 60,000 tensors");
        }
        AtomicFile.write(file, out -> {
            byte[] chunk = new byte[CHUNK_BYTES];
            littleEndian(chunk).putLong(header.length);
            out.write(chunk, 0, Long.BYTES);
            out.write(header);
            for (Map.Entry<String, HostTensor> entry : ordered) {
                writeData(entry.getValue().loaded(), chunk, out);
            }
        });
    }

    private static byte[] header(List<Map.Entry<String, HostTensor>> tensors, Map<String, String> metadata)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(bytes)) {
            json.writeStartObject();
            json.writeObjectFieldStart(SafetensorsHeader.METADATA);
            for (Map.Entry<String, String> entry : new TreeMap<>(metadata).entrySet()) {
                json.writeStringField(entry.getKey(), entry.getValue());
            }
            json.writeEndObject();
            long begin = 0;
            for (Map.Entry<String, HostTensor> entry : tensors) {
                HostTensor tensor = entry.getValue();
                long[] shape = tensor.shape();
                long end = begin + (long) tensor.length() * tensor.dtype().bytes();
                json.writeObjectFieldStart(entry.getKey());
                json.writeStringField("dtype", tensor.dtype().name());
                json.writeFieldName("shape");
                json.writeArray(shape, 0, shape.length);
                json.writeFieldName("data_offsets");
                json.writeArray(new long[] {begin, end}, 0, 2);
                json.writeEndObject();
                begin = end;
            }
            json.writeEndObject();
        }
        while (bytes.size() % Long.BYTES != 0) {
            bytes.write(' ');
        }
        return bytes.toByteArray();
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void writeData(HostTensor tensor, byte[] chunk, OutputStream out) throws IOException {
        int width = tensor.dtype().bytes();
        int done = 0;
        while (done < tensor.length()) {
            int count = Math.min(tensor.length() - done, CHUNK_BYTES / width);
            tensor.copyTo(littleEndian(chunk), done, count);
            out.write(chunk, 0, count * width);
            done += count;
        }
    }
}
