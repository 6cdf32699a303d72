package org.metanav.cli.report;

import java.util.List;

/** How a line is drawn. The colours are Okabe and Ito's, which the colour-blind can tell apart. */
record Pen(String colour, double width, String dashes, double opacity) {
    static final String BLUE = "#0072b2";
    static final String VERMILION = "#d55e00";
    static final String GREEN = "#009e73";
    static final String YELLOW = "#f0e442";

    private static final List<String> COLOURS =
            List.of(BLUE, VERMILION, GREEN, "#cc79a7", "#000", "#e69f00", "#56b4e9");
    private static final List<String> DASHES = List.of("none", "7 4", "1 4");

    /** How many pens of {@link #numbered} differ. */
    static final int DISTINCT = COLOURS.size() * DASHES.size();

    static Pen solid(String colour, double width) {
        return new Pen(colour, width, "none", 1);
    }

    /** Neighbours differ in their dashes too. */
    static Pen numbered(int number) {
        return new Pen(COLOURS.get(number % COLOURS.size()), 2, DASHES.get(number % DASHES.size()), 1);
    }

    Pen faint() {
        return new Pen(colour, 1, dashes, 0.35);
    }

    Element draw(Element parent, String path) {
        Element line = parent.add("path")
                .set("d", path)
                .set("fill", "none")
                .set("stroke", colour)
                .set("stroke-width", width)
                .set("stroke-linecap", "round")
                .set("stroke-linejoin", "round")
                .set("stroke-dasharray", dashes);
        return opacity == 1 ? line : line.set("opacity", String.valueOf(opacity));
    }

    /** A line of a legend. */
    void explain(Element svg, double x, double y, String meaning) {
        draw(svg, Svg.line(x, y, x + 24, y));
        Svg.text(svg, x + 32, y, "start", meaning);
    }
}
