package org.metanav.perception;

/** A width and a height in pixels. */
record Size(int width, int height) {
    int pixels() {
        return width * height;
    }

    @Override
    public String toString() {
        return width + " x " + height;
    }
}
