package org.metanav.perception;

import static org.metanav.perception.RgbImage.CHANNELS;

import java.nio.FloatBuffer;
import java.util.Arrays;

/**
 * Turns an image into a network's input, with the bits that torchvision gives for a Pillow image: an antialiased
 * bilinear resize, the centre cut out, and a scaling of each channel. Only the pixels of the cut are computed.
 */
enum Preprocessing {
    /** From 0 to 1. */
    UNIT(new float[] {0, 0, 0}, new float[] {1, 1, 1}),
    /** Less ImageNet's mean, over its deviation. */
    IMAGENET(new float[] {0.485f, 0.456f, 0.406f}, new float[] {0.229f, 0.224f, 0.225f});

    /** Pillow weighs in fixed point, and rounds to a byte after each of its two passes. */
    private static final int FRACTION_BITS = 22;

    private static final int HALF = 1 << (FRACTION_BITS - 1);
    private static final int WHITE = 255;

    @SuppressWarnings("ImmutableEnumChecker") // Only the constructor writes it.
    private final float[][] levels = new float[CHANNELS][WHITE + 1];

    Preprocessing(float[] mean, float[] deviation) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            for (int level = 0; level <= WHITE; level++) {
                levels[channel][level] = ((float) level / WHITE - mean[channel]) / deviation[channel];
            }
        }
    }

    /** Writes [3, height, width] of {@code cut}, which must fit in {@code resized}, to the start of {@code input}. */
    void write(RgbImage image, Size resized, Size cut, FloatBuffer input) {
        Taps columns = new Taps(image.width, resized.width(), cut.width());
        Taps rows = new Taps(image.height, resized.height(), cut.height());
        byte[][] narrowed = new byte[image.height][];
        int[] sums = new int[CHANNELS * cut.width()];
        float[] line = new float[cut.width()];
        for (int y = 0; y < cut.height(); y++) {
            Arrays.fill(sums, HALF);
            int source = rows.first[y];
            for (int weight : rows.weights[y]) {
                if (narrowed[source] == null) {
                    narrowed[source] = resizeRow(image, source, columns);
                }
                byte[] row = narrowed[source++];
                for (int i = 0; i < sums.length; i++) {
                    sums[i] += weight * (row[i] & WHITE);
                }
            }
            for (int channel = 0; channel < CHANNELS; channel++) {
                for (int x = 0; x < line.length; x++) {
                    line[x] = levels[channel][level(sums[CHANNELS * x + channel])];
                }
                input.put(channel * cut.pixels() + y * cut.width(), line);
            }
        }
    }

    private static byte[] resizeRow(RgbImage image, int y, Taps columns) {
        byte[] row = new byte[CHANNELS * columns.first.length];
        for (int x = 0; x < columns.first.length; x++) {
            int from = CHANNELS * (y * image.width + columns.first[x]);
            int red = HALF;
            int green = HALF;
            int blue = HALF;
            for (int weight : columns.weights[x]) {
                red += weight * (image.pixels[from++] & WHITE);
                green += weight * (image.pixels[from++] & WHITE);
                blue += weight * (image.pixels[from++] & WHITE);
            }
            row[CHANNELS * x] = (byte) level(red);
            row[CHANNELS * x + 1] = (byte) level(green);
            row[CHANNELS * x + 2] = (byte) level(blue);
        }
        return row;
    }

    private static int level(int sum) {
        return Math.min(WHITE, sum >> FRACTION_BITS);
    }

    /** Along one axis, each output pixel's first source pixel and the weights from there on: a triangle. */
    private static final class Taps {
        final int[] first;
        final int[][] weights;

        Taps(int source, int resized, int cut) {
            first = new int[cut];
            weights = new int[cut][];
            int margin = (int) Math.rint((resized - cut) / 2.0);
            double scale = (double) source / resized;
            double radius = Math.max(1, scale);
            for (int i = 0; i < cut; i++) {
                double centre = (margin + i + 0.5) * scale;
                first[i] = Math.max(0, (int) (centre - radius + 0.5));
                double[] heights = new double[Math.min(source, (int) (centre + radius + 0.5)) - first[i]];
                double total = 0;
                for (int tap = 0; tap < heights.length; tap++) {
                    heights[tap] = Math.max(0, 1 - Math.abs((first[i] + tap - centre + 0.5) * (1 / radius)));
                    total += heights[tap];
                }
                weights[i] = new int[heights.length];
                for (int tap = 0; tap < heights.length; tap++) {
                    weights[i][tap] = (int) (0.5 + heights[tap] / total * (1 << FRACTION_BITS));
                }
            }
        }
    }
}
