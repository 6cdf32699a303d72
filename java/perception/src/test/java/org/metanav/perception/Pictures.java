package org.metanav.perception;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** Writes test images. */
final class Pictures {
    static final int RED = 0xFF0000;
    static final int GREEN = 0x00FF00;
    static final int BLUE = 0x0000FF;

    private Pictures() {}

    static Path write(Path file, int width, int height, IntBinaryOperator colourAt) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int pixel = 0; pixel < width * height; pixel++) {
            image.setRGB(pixel % width, pixel / width, colourAt.applyAsInt(pixel % width, pixel / width));
        }
        Files.createDirectories(file.getParent());
        String name = file.toString();
        ImageIO.write(image, name.substring(name.lastIndexOf('.') + 1), file.toFile());
        return file;
    }

    static Path noise(Path file, long seed) throws IOException {
        Random random = new Random(seed);
        return write(file, 40, 30, (x, y) -> random.nextInt());
    }

    /** A class map with a digit for each cell, and a line for each row. */
    static List<String> rows(byte[] classMap) {
        return IntStream.range(0, 10)
                .mapToObj(row -> IntStream.range(0, 10)
                        .mapToObj(column -> "" + classMap[10 * row + column])
                        .collect(Collectors.joining()))
                .toList();
    }
}
