package org.metanav.cli.report;

/** What all pictures share. Sizes are in pixels, and y runs downwards. */
final class Svg {
    static final double WIDTH = 400;
    static final double FONT = 12;

    static final String INK = "#222";
    static final String GRID = "#ddd";

    /** Symbols and East Asian scripts come after this code point. */
    private static final int FIRST_WIDE = 0x2000;

    private Svg() {}

    static Element picture(double height, String description) {
        Element svg = new Element("svg")
                .set("xmlns", "http://www.w3.org/2000/svg")
                .set("viewBox", "0 0 " + point(WIDTH, height))
                .set("width", WIDTH)
                .set("height", height)
                .set("role", "img")
                .set("aria-label", description)
                .set("font-family", "sans-serif")
                .set("font-size", FONT)
                .set("fill", INK);
        rectangle(svg, 0, 0, WIDTH, height).set("fill", "#fff");
        return svg;
    }

    static Element rectangle(Element parent, double x, double y, double width, double height) {
        return parent.add("rect").set("x", x).set("y", y).set("width", width).set("height", height);
    }

    static Element circle(Element parent, double x, double y, double radius) {
        return parent.add("circle").set("cx", x).set("cy", y).set("r", radius);
    }

    /** The anchor is start, middle or end, and y is the middle of the line. */
    static Element text(Element parent, double x, double y, String anchor, String text) {
        return parent.add("text")
                .set("x", x)
                .set("y", y)
                .set("dy", ".35em")
                .set("text-anchor", anchor)
                .text(text);
    }

    static String point(double x, double y) {
        return Element.number(x) + " " + Element.number(y);
    }

    /** Path data. */
    static String line(double fromX, double fromY, double toX, double toY) {
        return "M" + point(fromX, fromY) + "L" + point(toX, toY);
    }

    /** A generous guess, in font sizes, since the reader's font isn't known. */
    static double width(String text) {
        return text.codePoints()
                .mapToDouble(letter -> letter >= FIRST_WIDE ? 1 : Character.isLowerCase(letter) ? 0.6 : 0.75)
                .sum();
    }

    /** Fits a name to a {@link #width} by leaving out its middle, since names tend to differ at their ends. */
    static String shortened(String name, double width) {
        int[] points = name.codePoints().toArray();
        String text = name;
        for (int half = Math.min((points.length - 1) / 2, (int) width); half > 0 && width(text) > width; half--) {
            text = new String(points, 0, half) + "…" + new String(points, points.length - half, half);
        }
        return text;
    }
}
