package org.metanav.navigation.io;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/**
 * The header of an array that {@code numpy.save} wrote.
 *
 * @param shapeText as the header gives it, such as (3, 2)
 * @param byColumn whether the first index runs fastest
 * @param start of the values, in bytes
 */
public record NpyFile(Path file, String dtype, String shapeText, boolean byColumn, int start) {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int BUFFER_BYTES = 1 << 16;
    private static final Pattern DTYPE = Pattern.compile("['\"]descr['\"]\\s*:\\s*['\"]([^'\"]*)");
    private static final Pattern FORTRAN_ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");
    private static final Pattern SHAPE = Pattern.compile("['\"]shape['\"]\\s*:\\s*(\\([^)]{0,200}\\))");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,9}L?");
    private static final Pattern NUMBERS = Pattern.compile("[<>]f[48]|[<>]i[248]|[|<>][biu]1");

    /** Takes a value, and its place in the file's order. */
    public interface ValueReader {
        void accept(int index, double value);
    }

    /** Reads the header alone. */
    public static NpyFile open(Path file) throws IOException {
        BadFileException.requireFile(file);
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer data = ByteBuffer.wrap(in.readNBytes(BUFFER_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
            String header = header(file, data);
            return new NpyFile(
                    file,
                    field(file, header, DTYPE, "plain dtype"),
                    field(file, header, SHAPE, "shape"),
                    field(file, header, FORTRAN_ORDER, "fortran_order").equals("True"),
                    data.position());
        }
    }

    /** The lengths of the axes, or none if one is not a number below a billion. */
    public int[] shape() {
        String[] lengths = shapeText.replaceAll("[()\\s]", "").split(",", 0);
        return Arrays.stream(lengths).allMatch(LENGTH.asMatchPredicate())
                ? Arrays.stream(lengths)
                        .mapToInt(length -> Integer.parseInt(length.replace("L", "")))
                        .toArray()
                : new int[0];
    }

    /** Streams the values that are not zero. The caller has checked the shape, and gives the number of values in it. */
    public void forEachNonZero(int count, ValueReader reader) throws IOException {
        if (!NUMBERS.matcher(dtype).matches()) {
            throw new BadFileException(
                    file,
                    "has dtype " + quote(dtype) + ", but must be bool, uint8, a signed integer, float32 or float64");
        }
        int width = dtype.charAt(2) - '0';
        long there = Files.size(file) - start;
        if (there != (long) count * width) {
            throw new BadFileException(
                    file, count + " values need " + (long) count * width + " bytes, but " + there + " are there");
        }
        ByteBuffer data = ByteBuffer.allocate(BUFFER_BYTES)
                .order(dtype.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(start);
            for (int first = 0; first < count; first += BUFFER_BYTES / width) {
                int bytes = in.readNBytes(data.array(), 0, BUFFER_BYTES);
                for (int word = 0; word < bytes; word += Long.BYTES) {
                    int end = data.getLong(word) == 0 ? word : Math.min(bytes, word + Long.BYTES);
                    for (int at = word; at < end; at += width) {
                        double value = value(data, at, width);
                        if (value != 0) {
                            reader.accept(first + at / width, value);
                        }
                    }
                }
            }
        }
    }

    private double value(ByteBuffer data, int at, int width) {
        char kind = dtype.charAt(1);
        return switch (width) {
            case 1 -> kind == 'i' ? data.get(at) : Byte.toUnsignedInt(data.get(at));
            case 2 -> data.getShort(at);
            case 4 -> kind == 'f' ? data.getFloat(at) : (double) data.getInt(at);
            default -> kind == 'f' ? data.getDouble(at) : (double) data.getLong(at);
        };
    }

    /** Returns the header's Python dictionary as text, and leaves {@code data} at the first value. */
    private static String header(Path file, ByteBuffer data) throws BadFileException {
        try {
            if (data.remaining() < MAGIC.length() || !text(data, MAGIC.length()).equals(MAGIC)) {
                throw new BadFileException(file, "not an NPY file; save the array with numpy.save");
            }
            int version = Byte.toUnsignedInt(data.get());
            if (version < 1 || version > 3) {
                throw new BadFileException(file, "has the unknown NPY version " + version);
            }
            data.get(); // the minor version
            return text(data, version == 1 ? Short.toUnsignedInt(data.getShort()) : data.getInt());
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new BadFileException(file, "truncated in its NPY header", e);
        }
    }

    private static String text(ByteBuffer data, int length) {
        ByteBuffer bytes = data.slice(data.position(), length);
        data.position(data.position() + length);
        return StandardCharsets.ISO_8859_1.decode(bytes).toString();
    }

    private static String field(Path file, String header, Pattern pattern, String what) throws BadFileException {
        Matcher matcher = pattern.matcher(header);
        if (!matcher.find()) {
            throw new BadFileException(file, "its NPY header gives no " + what);
        }
        return matcher.group(1);
    }
}
