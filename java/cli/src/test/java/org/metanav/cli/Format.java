package org.metanav.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A kind of file that metanav parses, with a small sound sample.
 *
 * @param file where it lies in the sample's folder
 */
record Format(String name, Kind kind, String file, Sample sample, Reader reader) {
    enum Kind {
        /** Lines of fields, between commas or spaces. */
        TABLE,
        JSON,
        SAFETENSORS,
        /** It gives its own length, and what follows is not read. */
        HDF5,
        OTHER
    }

    /** Writes the file, and any others that its reader needs. */
    interface Sample {
        void write(Path folder, Path file) throws IOException;
    }

    /** Returns what was read, in a form that {@code equals} compares. */
    interface Reader {
        Object read(Path folder, Path file) throws IOException;
    }

    /** Writes the sample, and returns the file's content, unpacked. */
    byte[] writeSample(Path folder) throws IOException {
        Path path = folder.resolve(file);
        Files.createDirectories(path.getParent());
        sample.write(folder, path);
        try (InputStream in = Files.newInputStream(path)) {
            return (isGzipped() ? new GZIPInputStream(in) : in).readAllBytes();
        }
    }

    /** Puts other content in the sample's place. It is a new file, since a reader may have mapped the old one. */
    void replace(Path folder, byte[] content) throws IOException {
        Files.delete(folder.resolve(file));
        Files.write(folder.resolve(file), packed(content));
    }

    Object read(Path folder) throws IOException {
        return reader.read(folder, folder.resolve(file));
    }

    boolean isGzipped() {
        return file.endsWith(".gz");
    }

    byte[] packed(byte[] content) throws IOException {
        if (!isGzipped()) {
            return content;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    @Override
    public String toString() {
        return name;
    }
}
