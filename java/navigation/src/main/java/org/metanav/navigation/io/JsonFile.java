package org.metanav.navigation.io;

import static org.metanav.learn.io.BadFileException.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.DoubleStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;

/**
 * Streams a JSON file, which is gzipped if its name ends in .gz. Each method reads the value at the cursor. An
 * {@link IllegalArgumentException} in a reader becomes a {@link BadFileException} with the line.
 */
public final class JsonFile {
    /** After decompression. */
    public static final int MAX_MEGABYTES = 100;

    private static final long MAX_BYTES = MAX_MEGABYTES * 1_000_000L;
    private static final int MAX_STRING = 1 << 16;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String TOO_LARGE = "the JSON is over " + MAX_MEGABYTES + " MB";
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(MAX_BYTES)
                    .maxStringLength(MAX_STRING)
                    .build())
            .build();

    /** Reads from a cursor. What it leaves unread of a list or an object is skipped. */
    public interface Reader<T> {
        void read(T from) throws IOException;
    }

    private final JsonParser parser;

    private JsonFile(JsonParser parser) {
        this.parser = parser;
    }

    /** Hands the reader a cursor at the file's one value. */
    public static void read(Path file, Reader<JsonFile> reader) throws IOException {
        BadFileException.requireFile(file);
        if (Files.size(file) > MAX_BYTES) {
            throw new BadFileException(file, TOO_LARGE);
        }
        try (InputStream in = Files.newInputStream(file);
                JsonParser parser = JSON.createParser(
                        file.toString().endsWith(".gz") ? new GZIPInputStream(in, BUFFER_BYTES) : in)) {
            try {
                parser.nextToken();
                reader.read(new JsonFile(parser));
            } catch (IllegalArgumentException e) {
                throw new BadFileException(
                        file, "line " + parser.currentTokenLocation().getLineNr() + ": " + e.getMessage(), e);
            }
            // Reading to the end also makes gzip verify its checksum.
            if (parser.nextToken() != null) {
                throw new BadFileException(file, "more JSON follows the first value");
            }
        } catch (ZipException e) {
            throw new BadFileException(file, "not a sound gzip file: " + e.getMessage(), e);
        } catch (EOFException e) {
            throw new BadFileException(file, "truncated: the gzip data ends early", e);
        } catch (CharConversionException e) {
            throw new BadFileException(file, "does not hold JSON text", e);
        } catch (StreamConstraintsException e) {
            throw new BadFileException(file, TOO_LARGE + ", nested too deeply or holds a huge value", e);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            String fault = e.getOriginalMessage().startsWith("Unexpected end-of-input")
                    ? "it is truncated"
                    : e.getOriginalMessage();
            throw new BadFileException(file, line + "not valid JSON: " + fault, e);
        }
    }

    /** Whether the value is of this kind. */
    public boolean is(JsonToken token) {
        return parser.hasToken(token);
    }

    public boolean isNumber() {
        return is(JsonToken.VALUE_NUMBER_INT) || is(JsonToken.VALUE_NUMBER_FLOAT);
    }

    /** Whether the file holds no value at all. */
    public boolean isEmpty() {
        return !parser.hasCurrentToken();
    }

    /** Hands the reader each field's name, with the cursor at its value. */
    public void fields(Reader<String> reader) throws IOException {
        require(is(JsonToken.START_OBJECT), "a JSON object");
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            reader.read(name);
            parser.skipChildren();
        }
    }

    /** Hands the reader each element's index, with the cursor at it. */
    public void elements(int most, Reader<Integer> reader) throws IOException {
        require(is(JsonToken.START_ARRAY), "a list");
        String name = name();
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
            if (index == most) {
                throw new IllegalArgumentException(name + " has more than " + most + " elements");
            }
            reader.read(index);
            parser.skipChildren();
        }
    }

    public String text() throws IOException {
        require(is(JsonToken.VALUE_STRING), "a string");
        return parser.getText();
    }

    public boolean flag() throws IOException {
        require(is(JsonToken.VALUE_TRUE) || is(JsonToken.VALUE_FALSE), "true or false");
        return parser.getBooleanValue();
    }

    public double number() throws IOException {
        require(isNumber() && Double.isFinite(parser.getDoubleValue()), "a finite number");
        return parser.getDoubleValue();
    }

    public int integer() throws IOException {
        double value = number();
        require(value == (int) value, "a whole number");
        return (int) value;
    }

    /** A list of exactly so many numbers. */
    public double[] numbers(int count) throws IOException {
        DoubleStream.Builder numbers = DoubleStream.builder();
        elements(count, index -> numbers.add(number()));
        double[] values = numbers.build().toArray();
        require(values.length == count, "a list of " + count + " numbers");
        return values;
    }

    /** A field's value, which was null until the field was read. */
    public static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw new IllegalArgumentException("the field " + quote(field) + " is missing");
        }
        return value;
    }

    private void require(boolean holds, String kind) {
        if (!holds) {
            throw new IllegalArgumentException(name() + " is not " + kind);
        }
    }

    /** The nearest field at or around the cursor. */
    private String name() {
        JsonStreamContext place = parser.getParsingContext();
        if (is(JsonToken.START_OBJECT) || is(JsonToken.START_ARRAY)) {
            place = place.getParent();
        }
        String prefix = "";
        for (; place != null; place = place.getParent()) {
            if (place.getCurrentName() != null) {
                return prefix + quote(place.getCurrentName());
            }
            prefix = place.inArray() ? "an element of " : prefix;
        }
        return prefix + "the file's content";
    }
}
