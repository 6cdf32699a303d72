package org.metanav.perception;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.metanav.learn.io.BadFileException;

/** Jazzer's target for this module's readers, in the form that .ci/fuzz expects. */
public final class Fuzz {
    static final List<String> FORMATS = List.of("class-names", "png", "jpeg");

    private static Path folder;

    private Fuzz() {}

    /** Writes each format's seed into FOLDER/NAME/corpus. */
    public static void main(String[] arguments) throws IOException {
        for (String format : FORMATS) {
            Path corpus = Files.createDirectories(Path.of(arguments[0], format, "corpus"));
            Files.write(corpus.resolve("seed"), seed(format));
        }
    }

    /** Takes FOLDER/NAME. */
    public static void fuzzerInitialize(String[] arguments) {
        folder = Path.of(arguments[0]);
    }

    public static void fuzzerTestOneInput(byte[] content) throws IOException {
        accepts(folder.getFileName().toString(), Files.write(folder.resolve("sample"), content));
    }

    static byte[] seed(String format) throws IOException {
        if (format.equals("class-names")) {
            return "0 background\n1, \"Bed\"\n7;Sofa\n".getBytes(StandardCharsets.UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB), format, bytes);
        return bytes.toByteArray();
    }

    static boolean accepts(String format, Path file) throws IOException {
        try {
            if (format.equals("class-names")) {
                return !new ClassNames(file).names().isEmpty();
            }
            ImageFile.read(file);
            return true;
        } catch (BadFileException e) {
            return false;
        }
    }
}
