package org.metanav.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.metanav.learn.io.BadFileException;

/** Jazzer's target, for .ci/fuzz. Whatever a file holds, its reader returns or throws BadFileException. */
public final class Fuzz {
    private static Format format;
    private static Path folder;

    private Fuzz() {}

    /** Writes each format's sample into FOLDER/NAME/sample, and its seed into FOLDER/NAME/corpus. */
    public static void main(String[] arguments) throws IOException {
        for (Format each : Formats.all()) {
            Path own = Path.of(arguments[0], each.name());
            Files.write(
                    Files.createDirectories(own.resolve("corpus")).resolve("seed"),
                    each.writeSample(own.resolve("sample")));
        }
    }

    /** Takes FOLDER/NAME. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        Path own = Path.of(arguments[0]);
        format = Formats.all().stream()
                .filter(each -> own.endsWith(each.name()))
                .findFirst()
                .orElseThrow();
        folder = own.resolve("sample");
        format.read(folder); // Its classes are instrumented as they load, which should not count as fuzzing.
    }

    public static void fuzzerTestOneInput(byte[] content) throws IOException {
        accepts(format, folder, content);
    }

    static boolean accepts(Format format, Path folder, byte[] content) throws IOException {
        format.replace(folder, content);
        try {
            format.read(folder);
            return true;
        } catch (BadFileException e) {
            return false;
        }
    }
}
