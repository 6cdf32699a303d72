package org.metanav.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.metanav.learn.io.BadFileException;

/** Gives each reader files that are cut short or far too large, and prints how it ended and how long it took. */
final class HostileFiles {
    enum Damage {
        TRUNCATED,
        /** A line of gibibytes follows the content. */
        ENDLESS,
        /** JSON of 15 MB, whose tree would take 400. */
        DENSE;

        boolean suits(Format format) {
            return switch (this) {
                case TRUNCATED -> true;
                case ENDLESS -> format.kind() != Format.Kind.HDF5;
                case DENSE -> format.kind() == Format.Kind.JSON || format.kind() == Format.Kind.SAFETENSORS;
            };
        }
    }

    private HostileFiles() {}

    /** Takes an empty folder. */
    public static void main(String[] arguments) throws IOException {
        for (Format format : Formats.all()) {
            for (Damage damage : Damage.values()) {
                if (damage.suits(format)) {
                    Path folder = Path.of(arguments[0], format + "-" + damage);
                    format.writeSample(folder);
                    damage(format, folder, damage);
                    long start = System.nanoTime();
                    String end = attempt(format, folder).replace(folder.toString(), "");
                    System.out.printf("%s %s %d ms %s%n", format, damage, (System.nanoTime() - start) / 1_000_000, end);
                    Files.delete(folder.resolve(format.file()));
                }
            }
        }
    }

    private static void damage(Format format, Path folder, Damage damage) throws IOException {
        Path path = folder.resolve(format.file());
        if (damage == Damage.DENSE) {
            byte[] json = ("{\"a\":[" + "{},".repeat(5_000_000)).getBytes(StandardCharsets.UTF_8);
            ByteBuffer header = ByteBuffer.allocate(Long.BYTES + json.length).order(ByteOrder.LITTLE_ENDIAN);
            format.replace(
                    folder,
                    format.kind() == Format.Kind.JSON
                            ? json
                            : header.putLong(json.length).put(json).array());
        } else if (damage == Damage.ENDLESS && format.isGzipped()) {
            byte[] blanks = format.packed(" ".repeat(1 << 22).getBytes(StandardCharsets.UTF_8));
            try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
                for (int i = 0; i < 768; i++) {
                    out.write(blanks);
                }
            }
        } else {
            if (damage == Damage.ENDLESS) {
                // The rest is a hole of zeros, which a look at the file's start would give away.
                Files.writeString(path, "1".repeat(2 << 20), StandardOpenOption.APPEND);
            }
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                file.setLength(damage == Damage.TRUNCATED ? file.length() / 2 : 3L << 30);
            }
        }
    }

    private static String attempt(Format format, Path folder) {
        try {
            format.read(folder);
            return "accepted";
        } catch (BadFileException e) {
            return "refused: " + e.getMessage();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            return "failed: " + e;
        }
    }
}
