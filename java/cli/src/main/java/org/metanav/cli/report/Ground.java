package org.metanav.cli.report;

import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.metanav.navigation.room.Box;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Furnishing;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.room.Viewpoints;
import org.metanav.navigation.world.ActionSet;

/** Draws a part of a scene's ground from above, with +x to the right and +z upwards. */
final class Ground {
    static final double MARGIN = 10;
    static final String FREE = "#dcebf5";
    static final Pen TARGET = Pen.solid(Pen.YELLOW, 9);
    static final String VIEWPOINT = "#777";

    private static final double MAX_HEIGHT = 440;
    private static final double LABEL_FONT = 9;
    private static final double LABEL_WIDTH = 12;

    /** In metres: its y is the scene's z. */
    private final Rectangle2D view;

    private final double top;
    private final double scale;

    Ground(Rectangle2D view, double top) {
        this.view = view;
        this.top = top;
        scale = Math.min((Svg.WIDTH - 2 * MARGIN) / view.getWidth(), MAX_HEIGHT / view.getHeight());
    }

    static Rectangle2D footprint(Box box) {
        return new Rectangle2D.Double(box.minX(), box.minZ(), box.sizeX(), box.sizeZ());
    }

    double x(double metres) {
        return Svg.WIDTH / 2 + (metres - view.getCenterX()) * scale;
    }

    double y(double metres) {
        return top + (view.getMaxY() - metres) * scale;
    }

    double bottom() {
        return y(view.getMinY());
    }

    double pixelsPerMetre() {
        return scale;
    }

    void draw(Element svg, Room room, String target) {
        Element floor = svg.add("g")
                .set("fill", room.type() == RoomType.BUILDING ? "#aaa" : "#fff")
                .set("stroke", "#555")
                .set("stroke-width", 2);
        rectangle(floor, room.floor());
        svg.add("path").set("class", "free").set("d", freeCells(room.cells())).set("fill", FREE);
        List<Furnishing> objects = room.objects().stream()
                .filter(object -> inView(object.box()))
                .sorted(Comparator.comparingDouble(
                        object -> -object.box().sizeX() * object.box().sizeZ()))
                .toList();
        List<Furnishing> targets =
                objects.stream().filter(object -> object.type().equals(target)).toList();
        List<Furnishing> others =
                objects.stream().filter(object -> !object.type().equals(target)).toList();
        Element plain =
                svg.add("g").set("fill", "#d9d4cc").set("fill-opacity", 0.6).set("stroke", "#aaa");
        others.forEach(object -> rectangle(plain, object.box()).add("title").text(object.type()));
        Element picked =
                svg.add("g").set("class", "target").set("fill", TARGET.colour()).set("stroke", Svg.INK);
        targets.forEach(object -> rectangle(picked, object.box()).add("title").text(object.type()));
        List<Rectangle2D> taken = new ArrayList<>();
        label(svg.add("g").set("font-weight", "bold"), targets, LABEL_FONT + 2, taken);
        targets.forEach(object -> taken.add(pixels(object.box())));
        label(svg.add("g").set("fill", "#555"), others, LABEL_FONT, taken);
    }

    private boolean inView(Box box) {
        Rectangle2D shown = view.createIntersection(footprint(box));
        return shown.getWidth() >= 0 && shown.getHeight() >= 0;
    }

    /** What the view shows of a box: at least a speck. */
    private Rectangle2D pixels(Box box) {
        Rectangle2D shown = view.createIntersection(footprint(box));
        double width = Math.max(3, shown.getWidth() * scale);
        double height = Math.max(3, shown.getHeight() * scale);
        return new Rectangle2D.Double(
                x(shown.getCenterX()) - width / 2, y(shown.getCenterY()) - height / 2, width, height);
    }

    private Element rectangle(Element parent, Box box) {
        Rectangle2D at = pixels(box);
        return Svg.rectangle(parent, at.getX(), at.getY(), at.getWidth(), at.getHeight());
    }

    /** One rectangle for each unbroken column of cells. */
    private String freeCells(List<Cell> all) {
        List<Cell> cells = all.stream()
                .filter(cell -> view.contains(cell.metresX(), cell.metresZ()))
                .toList();
        StringBuilder path = new StringBuilder();
        double half = Room.GRID / 2;
        int first = 0;
        for (int next = 1; next <= cells.size(); next++) {
            Cell last = cells.get(next - 1);
            if (next == cells.size()
                    || cells.get(next).x() != last.x()
                    || cells.get(next).z() != last.z() + 1) {
                double left = x(last.metresX() - half);
                path.append("M" + Svg.point(left, y(cells.get(first).metresZ() - half)))
                        .append("V" + Element.number(y(last.metresZ() + half)))
                        .append("H" + Element.number(x(last.metresX() + half)))
                        .append("V" + Element.number(y(cells.get(first).metresZ() - half)) + "Z");
                first = next;
            }
        }
        return path.toString();
    }

    /** Names the objects in turn, but for those whose name would cover another. A name stands beside a small object. */
    private void label(Element group, List<Furnishing> objects, double font, List<Rectangle2D> taken) {
        group.set("font-size", font);
        for (Furnishing object : objects) {
            String name = Svg.shortened(object.type(), LABEL_WIDTH);
            Rectangle2D box = pixels(object.box());
            double width = (Svg.width(name) + 0.5) * font;
            double x = Math.max(width / 2, Math.min(Svg.WIDTH - width / 2, box.getCenterX()));
            boolean small = box.getHeight() < 1.2 * font || Math.max(box.getWidth(), box.getHeight()) < 2.5 * font;
            double y = small ? box.getMinY() - 0.7 * font : box.getCenterY();
            Rectangle2D space = new Rectangle2D.Double(x - width / 2, y - 0.6 * font, width, 1.2 * font);
            if (taken.stream().noneMatch(space::intersects)) {
                taken.add(space);
                Svg.text(group, x, y, "middle", name);
            }
        }
    }

    void draw(Element svg, RecordedScene scene, String target) {
        Viewpoints graph = scene.graph();
        RecordedScene.Sightings seen = scene.objects().get(target);
        Set<String> moves = new LinkedHashSet<>();
        Set<String> dots = new LinkedHashSet<>();
        Set<String> sights = new LinkedHashSet<>();
        Set<String> bearings = new LinkedHashSet<>();
        for (int from = 0; from < graph.count(); from++) {
            if (!view.contains(scene.x(from), scene.z(from))) {
                continue;
            }
            double x = x(scene.x(from));
            double y = y(scene.z(from));
            String dot = "M" + Svg.point(x, y) + "h0";
            dots.add(dot);
            for (int heading = 0; heading < graph.headings(); heading++) {
                int to = graph.ahead()[from * graph.headings() + heading];
                if (to != Viewpoints.BLOCKED && view.contains(scene.x(to), scene.z(to))) {
                    int low = Math.min(from, to);
                    int high = Math.max(from, to);
                    moves.add(Svg.line(x(scene.x(low)), y(scene.z(low)), x(scene.x(high)), y(scene.z(high))));
                }
                for (int tilt = 0; seen != null && tilt < graph.tilts(); tilt++) {
                    if (seen.inView().get(graph.frame(from, tilt, heading))) {
                        double angle = Math.toRadians(ActionSet.of(scene).degrees(heading));
                        sights.add(dot);
                        bearings.add(Svg.line(x, y, x + 9 * Math.sin(angle), y - 9 * Math.cos(angle)));
                    }
                }
            }
        }
        Pen.solid("#ccc", 1).draw(svg, String.join("", moves)).set("class", "moves");
        Pen.solid(TARGET.colour(), 13).draw(svg, String.join("", sights)).set("class", "target");
        Pen.solid(Svg.INK, 1).draw(svg, String.join("", bearings));
        Pen.solid(VIEWPOINT, 4).draw(svg, String.join("", dots)).set("class", "free");
    }
}
