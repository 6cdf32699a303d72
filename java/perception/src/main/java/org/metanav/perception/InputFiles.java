package org.metanav.perception;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.metanav.learn.io.BadFileException;

/** Checks and fingerprints of the files that a user names. */
final class InputFiles {
    private InputFiles() {}

    static void require(Path file, long maxBytes) throws IOException {
        BadFileException.requireFile(file);
        if (!Files.isRegularFile(file)) {
            throw new BadFileException(file, "is a device or a pipe; name a regular file");
        }
        if (Files.size(file) > maxBytes) {
            throw new BadFileException(file, "has " + Files.size(file) + " bytes, and the limit is " + maxBytes);
        }
    }

    /** The SHA-256 of a text and of the files' contents, in hexadecimal. */
    static String fingerprint(String text, List<Path> files) throws IOException {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
        digest.update(text.getBytes(StandardCharsets.UTF_8));
        for (Path file : files) {
            try (InputStream in = Files.newInputStream(file)) {
                in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
