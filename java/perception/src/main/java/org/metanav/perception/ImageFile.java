package org.metanav.perception;

import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.metanav.learn.io.BadFileException;

/**
 * Decodes PNG and JPEG to what Pillow's {@code convert("RGB")} gives: the stored samples, without alpha, gamma, colour
 * profile or rotation. {@code BufferedImage.getRGB} would apply a colour space, and brighten grey images.
 */
final class ImageFile {
    private static final long MAX_BYTES = 1L << 27;

    private static final byte MARKER = (byte) 0xFF;
    private static final byte START_OF_IMAGE = (byte) 0xD8;
    private static final byte START_OF_SCAN = (byte) 0xDA;
    private static final byte PROFILE = (byte) 0xE2;
    private static final byte COMMENT = (byte) 0xFE;

    private ImageFile() {}

    static void requireReadable(Path file) throws IOException {
        InputFiles.require(file, MAX_BYTES);
    }

    static RgbImage read(Path file) throws IOException {
        requireReadable(file);
        byte[] bytes = withoutJpegProfile(Files.readAllBytes(file));
        try (ImageInputStream stream = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes))) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
            if (!readers.hasNext()) {
                throw new BadFileException(file, "is not a PNG or JPEG image");
            }
            ImageReader reader = readers.next();
            try {
                reader.setInput(stream, true, true);
                return samples(decode(file, reader));
            } finally {
                reader.dispose();
            }
        } catch (BadFileException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if (e.getCause() instanceof OutOfMemoryError heap) {
                throw heap;
            }
            throw new BadFileException(file, "can't be decoded: " + e.getMessage(), e);
        }
    }

    private static BufferedImage decode(Path file, ImageReader reader) throws IOException {
        String format = reader.getFormatName().toUpperCase(Locale.ROOT);
        if (!format.equals("PNG") && !format.equals("JPEG")) {
            throw new BadFileException(file, "is a " + format + " image; save it as PNG or JPEG");
        }
        // A JPEG that is cut short or damaged only draws a warning, and its lost part is made up.
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        RgbImage.requireSize(reader.getWidth(0), reader.getHeight(0));
        ImageTypeSpecifier type = format.equals("PNG") ? reader.getRawImageType(0) : jpegType(file, reader);
        if (type.getNumBands() == 1 && type.getBitsPerBand(0) > Byte.SIZE) {
            throw new BadFileException(
                    file, "is 16-bit grey, as depth maps are, and would be clipped to white; save it with 8 bits");
        }
        ImageReadParam parameters = reader.getDefaultReadParam();
        parameters.setDestinationType(type);
        BufferedImage image = reader.read(0, parameters);
        if (!warnings.isEmpty()) {
            throw new BadFileException(file, "is damaged: " + warnings.get(0));
        }
        return image;
    }

    private static ImageTypeSpecifier jpegType(Path file, ImageReader reader) throws IOException {
        Iterator<ImageTypeSpecifier> types = reader.getImageTypes(0);
        ImageTypeSpecifier type = types.hasNext() ? types.next() : null;
        if (type == null || type.getNumBands() > RgbImage.CHANNELS) {
            throw new BadFileException(file, "is a CMYK image; save it as RGB");
        }
        return type;
    }

    /** The JPEG reader can't be told to ignore a colour profile, so its segments are marked as comments. */
    private static byte[] withoutJpegProfile(byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int at = 0;
        while (at + 4 <= bytes.length && bytes[at] == MARKER && bytes[at + 1] != START_OF_SCAN) {
            byte kind = bytes[at + 1];
            bytes[at + 1] = kind == PROFILE ? COMMENT : kind;
            at += kind == MARKER ? 1 : kind == START_OF_IMAGE ? 2 : 2 + file.getChar(at + 2);
        }
        return bytes;
    }

    private static RgbImage samples(BufferedImage image) {
        int width = image.getWidth();
        int bands = image.getRaster().getNumBands();
        ColorModel colours = image.getColorModel();
        int shift = colours.getComponentSize(0) - Byte.SIZE;
        int nextChannel = bands < RgbImage.CHANNELS ? 0 : 1;
        byte[] pixels = new byte[RgbImage.CHANNELS * width * image.getHeight()];
        int[] row = new int[bands * width];
        int to = 0;
        for (int y = 0; y < image.getHeight(); y++) {
            image.getRaster().getPixels(0, y, width, 1, row);
            for (int from = 0; from < row.length; from += bands) {
                if (colours instanceof IndexColorModel palette) {
                    pixels[to++] = (byte) palette.getRed(row[from]);
                    pixels[to++] = (byte) palette.getGreen(row[from]);
                    pixels[to++] = (byte) palette.getBlue(row[from]);
                } else {
                    pixels[to++] = (byte) (row[from] >> shift);
                    pixels[to++] = (byte) (row[from + nextChannel] >> shift);
                    pixels[to++] = (byte) (row[from + 2 * nextChannel] >> shift);
                }
            }
        }
        return new RgbImage(width, image.getHeight(), pixels);
    }
}
