package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.metanav.learn.io.BadFileException;

/**
 * An index of the simulator's features TSV. A row is scan, viewpoint, width, height, field of view, and 36 views'
 * float32 features in base64. All rows' features are equally long, so the index reads only the start of each row.
 */
final class FeatureTable {
    static final int MAX_ROWS = 200_000;

    /** One feature of the 12 views of a tilt is 48 bytes, which are whole groups of base64. */
    private static final int TILT_CHARS = Forward.HEADINGS * Float.BYTES * 4 / 3;

    private static final int ROW_CHARS = 3 * TILT_CHARS;
    private static final int WINDOW = 1024;
    private static final String COLUMNS = "scanId, viewpointId, image_w, image_h, vfov and features";
    private static final Pattern SKIPPED =
            Pattern.compile("(?i)(?:\u00EF\u00BB\u00BF)?+[\\s,;]*+(?:scan_?Id[\\t,; ][^\\r\\n]*+[\\r\\n])?+");
    private static final Pattern ROW_START =
            Pattern.compile("([\\w.-]{1,100})[\\t,; ]++([\\w.-]{1,100})(?:[\\t,; ]++[\\d.]{1,20}){3}[\\t,; ]++");
    private static final Pattern ROW_END = Pattern.compile("[A-Za-z0-9+/][\\t,; ]*+(?:[\\r\\n]|\\z)");
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+");
    private static final Pattern LONG_BASE64 = Pattern.compile("[A-Za-z0-9+/]{" + ROW_CHARS + "}");

    private final Path file;
    private final Map<String, Long> offsets = new HashMap<>();
    private int features;

    FeatureTable(Path file) throws IOException {
        this.file = file;
        BadFileException.requireFile(file);
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            long end = in.length();
            for (long at = nextRow(in, 0); at < end; ) {
                at = nextRow(in, addRow(in, at));
            }
        }
    }

    /** Whether a file starts as such a table does. */
    static boolean recognises(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return LONG_BASE64
                    .matcher(new String(in.readNBytes(4 * WINDOW), StandardCharsets.ISO_8859_1))
                    .find();
        }
    }

    /** Passes a byte-order mark, blank rows and a header. */
    private long nextRow(RandomAccessFile in, long from) throws IOException {
        for (long at = from; at - from < WINDOW * WINDOW; ) {
            int skipped = length(SKIPPED, text(in, at, WINDOW));
            if (skipped == 0) {
                return at;
            }
            at += skipped;
        }
        throw bad("is preceded by a megabyte of blank rows");
    }

    private long addRow(RandomAccessFile in, long at) throws IOException {
        String text = text(in, at, WINDOW);
        Matcher row = ROW_START.matcher(text);
        if (!row.lookingAt()) {
            throw bad("starts with " + quote(text) + ", but must hold " + COLUMNS + ", without quotes");
        }
        long start = at + row.end();
        if (features == 0) {
            int chars = length(BASE64, text(in, start, ROW_CHARS * LazyFrames.MAX_FEATURES + 1));
            if (chars == 0 || chars % ROW_CHARS != 0) {
                throw bad("is truncated, or its features are not the base64 of 36 views of 1 to "
                        + LazyFrames.MAX_FEATURES + " float32");
            }
            features = chars / ROW_CHARS;
        }
        long end = start + (long) features * ROW_CHARS;
        if (!ROW_END.matcher(text(in, end - 1, WINDOW)).lookingAt()) {
            throw bad(end > in.length() ? "is truncated" : "does not end after 36 views of " + features + " features");
        }
        if (offsets.size() == MAX_ROWS) {
            throw bad("is beyond the limit of " + MAX_ROWS + " rows");
        }
        if (offsets.containsKey(key(row.group(1), row.group(2)))) {
            throw bad("repeats the viewpoint " + quote(row.group(2)));
        }
        offsets.put(key(row.group(1), row.group(2)), start);
        return end;
    }

    boolean has(String scan, String viewpoint) {
        return offsets.containsKey(key(scan, viewpoint));
    }

    /** The level views of viewpoints that the table has. */
    LazyFrames.Features levelViews(String scan, List<String> viewpoints) {
        return new LazyFrames.Features(features, () -> {
            int perViewpoint = Forward.HEADINGS * features;
            float[] values = new float[viewpoints.size() * perViewpoint];
            byte[] text = new byte[features * TILT_CHARS];
            ByteBuffer bytes = ByteBuffer.allocate(perViewpoint * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
                for (int i = 0; i < viewpoints.size(); i++) {
                    String what = "the features of " + quote(viewpoints.get(i)) + " in " + quote(scan);
                    in.seek(Objects.requireNonNull(offsets.get(key(scan, viewpoints.get(i)))) + text.length);
                    try {
                        in.readFully(text);
                        if (Base64.getDecoder().decode(text, bytes.array()) != bytes.capacity()) {
                            throw new IllegalArgumentException("padded too early");
                        }
                    } catch (IllegalArgumentException | EOFException e) {
                        throw new BadFileException(file, what + " are truncated, or not base64", e);
                    }
                    bytes.asFloatBuffer().get(values, i * perViewpoint, perViewpoint);
                    if (!LazyFrames.allFinite(values, i * perViewpoint, perViewpoint)) {
                        throw new BadFileException(file, what + " hold a value that is not finite");
                    }
                }
            }
            return values;
        });
    }

    private static String key(String scan, String viewpoint) {
        return scan + "/" + viewpoint;
    }

    private static int length(Pattern start, String text) {
        Matcher matcher = start.matcher(text);
        return matcher.lookingAt() ? matcher.end() : 0;
    }

    /** At most so many bytes, one to a character. */
    private static String text(RandomAccessFile in, long at, int most) throws IOException {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(most, in.length() - at))];
        in.seek(at);
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private BadFileException bad(String problem) {
        return new BadFileException(file, "row " + (offsets.size() + 1) + " " + problem);
    }
}
