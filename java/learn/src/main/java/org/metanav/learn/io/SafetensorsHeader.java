package org.metanav.learn.io;

import static org.metanav.learn.io.BadFileException.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A checked header: the tensors' byte ranges match their shapes, and cover the data that starts at {@code dataStart}. */
record SafetensorsHeader(Map<String, Slot> slots, Map<String, String> metadata, long dataStart) {
    static final String METADATA = "__metadata__";
    static final int MAX_BYTES = 100_000_000;

    /** A tensor takes about 15. A tree of many more would fill a small heap. */
    static final int MAX_TOKENS = 1_000_000;

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** Where a tensor lies, in bytes from the start of the data. */
    record Slot(String name, String dtype, List<Long> shape, long begin, long end) {}

    static SafetensorsHeader read(Path file, FileChannel channel) throws IOException {
        long size = channel.size();
        if (size <= Long.BYTES) {
            throw new BadFileException(file, "not a safetensors file: it has only " + size + " bytes");
        }
        ByteBuffer start = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        SafetensorsFile.fill(file, channel, start, 0);
        long length = start.getLong(0);
        if (length < 0 || length > MAX_BYTES) {
            throw new BadFileException(
                    file,
                    "not a safetensors file: its header would have " + Long.toUnsignedString(length)
                            + " bytes, and the limit is 100 MB");
        }
        long dataStart = Long.BYTES + length;
        if (dataStart > size) {
            throw new BadFileException(
                    file, "truncated: the header needs " + dataStart + " bytes, but the file has " + size);
        }
        ByteBuffer text = ByteBuffer.allocate((int) length);
        SafetensorsFile.fill(file, channel, text, Long.BYTES);
        Map<String, Slot> slots = new TreeMap<>();
        Map<String, String> metadata = Map.of();
        for (Map.Entry<String, JsonNode> entry : parse(file, text.array()).properties()) {
            if (entry.getKey().equals(METADATA)) {
                metadata = readMetadata(file, entry.getValue());
            } else {
                slots.put(entry.getKey(), readSlot(file, entry.getKey(), entry.getValue()));
            }
        }
        requireExactCover(file, slots.values(), size - dataStart);
        return new SafetensorsHeader(Collections.unmodifiableMap(slots), metadata, dataStart);
    }

    private static JsonNode parse(Path file, byte[] text) throws IOException {
        try {
            JsonNode root = JSON.readTree(text);
            if (!root.isObject()) {
                throw new BadFileException(file, "not a safetensors file: the header is not a JSON object");
            }
            return root;
        } catch (JsonProcessingException e) {
            throw new BadFileException(file, "the safetensors header is not valid JSON: " + e.getOriginalMessage(), e);
        } catch (CharConversionException e) {
            throw new BadFileException(file, "not a safetensors file: the header is not text", e);
        }
    }

    private static Map<String, String> readMetadata(Path file, JsonNode node) throws BadFileException {
        if (!node.isObject() && !node.isNull()) {
            throw new BadFileException(file, METADATA + " is not a JSON object");
        }
        Map<String, String> metadata = new TreeMap<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
            if (!entry.getValue().isTextual()) {
                throw new BadFileException(file, "metadata " + quote(entry.getKey()) + " is not a string");
            }
            metadata.put(entry.getKey(), entry.getValue().asText());
        }
        return Collections.unmodifiableMap(metadata);
    }

    private static Slot readSlot(Path file, String name, JsonNode node) throws BadFileException {
        String tensor = "tensor " + quote(name);
        String dtype = node.path("dtype").asText();
        int width = elementBytes(dtype);
        if (width == 0) {
            throw new BadFileException(file, tensor + " has the unknown dtype " + quote(dtype));
        }
        long[] shape = wholeNumbers(file, node.path("shape"), "the shape of " + tensor);
        long[] offsets = wholeNumbers(file, node.path("data_offsets"), "the data_offsets of " + tensor);
        if (offsets.length != 2 || offsets[0] > offsets[1]) {
            throw new BadFileException(file, "the data_offsets of " + tensor + " must be a begin and an end");
        }
        long bytes = offsets[1] - offsets[0];
        if (bytes % width != 0 || bytes / width != HostTensor.elementCount(shape)) {
            throw new BadFileException(
                    file,
                    tensor + " has " + bytes + " bytes, which does not fit " + dtype + " " + Arrays.toString(shape));
        }
        return new Slot(name, dtype, Arrays.stream(shape).boxed().toList(), offsets[0], offsets[1]);
    }

    /** Zero if unknown. Covers types that we cannot read too, so that they don't bar the way to a file's other tensors. */
    private static int elementBytes(String dtype) {
        return switch (dtype) {
            case "BOOL", "U8", "I8", "F8_E4M3", "F8_E5M2", "F8_E8M0" -> 1;
            case "U16", "I16", "F16", "BF16" -> 2;
            case "U32", "I32", "F32" -> 4;
            case "U64", "I64", "F64", "C64" -> 8;
            default -> 0;
        };
    }

    private static long[] wholeNumbers(Path file, JsonNode array, String what) throws BadFileException {
        if (!array.isArray()) {
            throw new BadFileException(file, what + " must be an array");
        }
        long[] numbers = new long[array.size()];
        for (int i = 0; i < numbers.length; i++) {
            JsonNode number = array.path(i);
            if (!number.isIntegralNumber() || !number.canConvertToLong() || number.longValue() < 0) {
                throw new BadFileException(file, what + " cannot hold " + quote(number.toString()));
            }
            numbers[i] = number.longValue();
        }
        return numbers;
    }

    private static void requireExactCover(Path file, Collection<Slot> slots, long dataBytes) throws BadFileException {
        List<Slot> ordered = new ArrayList<>(slots);
        ordered.sort(Comparator.comparingLong(Slot::begin).thenComparingLong(Slot::end));
        long end = 0;
        for (Slot slot : ordered) {
            if (slot.begin() != end) {
                String fault = slot.begin() < end ? " overlaps the one before it" : " starts after a gap";
                throw new BadFileException(file, "tensor " + quote(slot.name()) + fault);
            }
            end = slot.end();
        }
        if (end > dataBytes) {
            throw new BadFileException(
                    file, "truncated: the tensors need " + end + " bytes, but only " + dataBytes + " are there");
        }
        if (end < dataBytes) {
            throw new BadFileException(file, (dataBytes - end) + " stray bytes follow the last tensor");
        }
    }
}
