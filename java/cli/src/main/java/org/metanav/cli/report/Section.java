package org.metanav.cli.report;

import java.util.List;
import java.util.Locale;

/** A part of the page, under its heading. */
final class Section {
    private final Element element;

    Section(Element body, String id, String heading) {
        element = body.add("section").set("id", id);
        element.add("h2").text(heading);
    }

    void subheading(String text) {
        element.add("h3").text(text);
    }

    void paragraph(String text) {
        element.add("p").text(text);
    }

    /** Names the pen of each run. */
    void legend(List<ScoredRun> runs) {
        Element list = element.add("ul").set("class", "legend");
        for (int i = 0; i < runs.size(); i++) {
            Element item = list.add("li");
            Element swatch = item.add("svg").set("width", 32).set("height", 10).set("aria-hidden", "true");
            Pen.numbered(i).draw(swatch, Svg.line(2, 5, 30, 5));
            item.text(runs.get(i).name());
        }
    }

    /** As many side by side as the screen holds. */
    void pictures(List<Element> pictures) {
        Element row = element.add("div").set("class", "pictures").text("");
        pictures.forEach(row::append);
    }

    /** The first row holds the columns' names, and the first column the rows'. */
    void table(List<List<String>> rows) {
        fill(element, rows);
    }

    /** A table that opens on a click. */
    void foldedTable(String summary, List<List<String>> rows) {
        Element details = element.add("details");
        details.add("summary").text(summary);
        fill(details, rows);
    }

    private static void fill(Element parent, List<List<String>> rows) {
        Element table = parent.add("div").set("class", "table").add("table");
        for (int row = 0; row < rows.size(); row++) {
            Element line = table.add("tr");
            for (int column = 0; column < rows.get(row).size(); column++) {
                line.add(row == 0 || column == 0 ? "th" : "td")
                        .text(rows.get(row).get(column));
            }
        }
    }

    static String figure(double value) {
        return String.format(Locale.ROOT, "%.3f", value);
    }

    static String change(double before, double after) {
        return figure(before) + " → " + figure(after);
    }
}
