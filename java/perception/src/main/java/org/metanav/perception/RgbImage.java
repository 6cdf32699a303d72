package org.metanav.perception;

/** Pixels row by row from the top left, each as three unsigned bytes: red, green and blue. */
final class RgbImage {
    static final int CHANNELS = 3;
    static final int MAX_PIXELS = 1 << 25;
    static final int MAX_ASPECT = 10;

    final int width;
    final int height;
    final byte[] pixels;

    RgbImage(int width, int height, byte[] pixels) {
        requireSize(width, height);
        if (pixels.length != CHANNELS * width * height) {
            throw new IllegalArgumentException(width + " x " + height + " pixels are " + CHANNELS * width * height
                    + " bytes of RGB, not " + pixels.length);
        }
        this.width = width;
        this.height = height;
        this.pixels = pixels;
    }

    static void requireSize(int width, int height) {
        String size = "the image has " + width + " x " + height + " pixels";
        if (width < 1 || height < 1 || (long) width * height > MAX_PIXELS) {
            throw new IllegalArgumentException(size + ", and must have from 1 to " + MAX_PIXELS);
        }
        if (Math.max(width, height) > (long) MAX_ASPECT * Math.min(width, height)) {
            throw new IllegalArgumentException(size + ", and a side may be at most " + MAX_ASPECT + " times the other");
        }
    }

    /** This image's proportions with another shorter side, rounded down as torchvision does. */
    Size withShorterSide(int side) {
        int shorter = Math.min(width, height);
        return new Size((int) ((long) side * width / shorter), (int) ((long) side * height / shorter));
    }
}
