package org.metanav.cli.report;

import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.metanav.navigation.room.RecordedScene;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.room.Scene;
import org.metanav.navigation.train.Walk;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;

/** A scene from above, as SVG, with a target picked out and walks beside the shortest path. It is immutable. */
public final class FloorPlan {
    private static final Pen SHORTEST = new Pen(Pen.GREEN, 9, "none", 0.4);
    private static final double LINE = 18;
    /** In font sizes. */
    private static final double TITLE_WIDTH = 26;

    /** Of a large scene, only this much is shown around the walks, in metres. */
    private static final double SURROUNDINGS = 10;

    private record Trail(String label, Walk walk) {}

    private final Scene scene;
    /** Empty if there is none. */
    private final String target;

    private final List<Trail> trails;

    private FloorPlan(Scene scene, String target, List<Trail> trails) {
        this.scene = scene;
        this.target = target;
        this.trails = trails;
    }

    public static FloorPlan of(Scene scene) {
        return new FloorPlan(scene, "", List.of());
    }

    /** Picks out a room's objects of this type, or the viewpoints of a recorded scene from which one is in view. */
    public FloorPlan target(String objectType) {
        if (!scene.holds(objectType)) {
            throw new IllegalArgumentException(scene.name() + " holds no " + objectType);
        }
        return new FloorPlan(scene, objectType, trails);
    }

    /** Adds a walk over the earlier ones, and picks out its target. All must share their task and their start. */
    public FloorPlan walk(String label, Walk walk) {
        Task task = walk.task();
        Walk first = trails.isEmpty() ? walk : trails.get(0).walk;
        if (!task.room().equals(scene)
                || !task.target().equals(first.task().target())
                || walk.start() != first.start()) {
            throw new IllegalArgumentException(
                    "the walks on a plan of " + scene.name() + " must be in it, with one start and one target");
        }
        return new FloorPlan(
                scene,
                task.target(),
                Stream.concat(trails.stream(), Stream.of(new Trail(label, walk)))
                        .toList());
    }

    /** The text of a standalone file, to be saved as UTF-8. */
    public String svg() {
        return picture().markup() + "\n";
    }

    Element picture() {
        String title = target.isEmpty() ? scene.name() : target + " in " + scene.name();
        Ground ground = new Ground(view(), 32);
        double legend = ground.bottom() + LINE;
        int lines = 1 + (target.isEmpty() ? 0 : 1) + (trails.isEmpty() ? 0 : 1 + trails.size());
        Element svg = Svg.picture(legend + lines * LINE, "Floor plan: " + title);
        Svg.text(svg, Ground.MARGIN, 14, "start", Svg.shortened(title, TITLE_WIDTH))
                .set("font-weight", "bold");
        String picked = Svg.shortened(target, TITLE_WIDTH / 2);
        if (scene instanceof RecordedScene recorded) {
            ground.draw(svg, recorded, target);
            new Pen(Ground.VIEWPOINT, 4, "0 12", 1).explain(svg, Ground.MARGIN, legend, "viewpoints and moves");
            picked += " in view, along the ticks";
        } else {
            ground.draw(svg, (Room) scene, target);
            Pen.solid(Ground.FREE, 9).explain(svg, Ground.MARGIN, legend, "free floor");
        }
        drawScale(svg, ground, legend);
        if (!target.isEmpty()) {
            Ground.TARGET.explain(svg, Ground.MARGIN, legend + LINE, picked);
        }
        if (!trails.isEmpty()) {
            drawWalks(svg, ground, legend + 2 * LINE);
        }
        return svg;
    }

    private Rectangle2D view() {
        Rectangle2D whole = around(IntStream.range(0, scene.viewpoints()), Room.GRID);
        if (scene instanceof Room room) {
            whole.add(Ground.footprint(room.floor()));
            room.objects().stream()
                    .filter(object -> object.type().equals(target))
                    .forEach(object -> whole.add(Ground.footprint(object.box())));
        }
        if (trails.isEmpty()) {
            return whole;
        }
        Walk first = trails.get(0).walk;
        IntStream frames = IntStream.concat(
                Arrays.stream(first.task().shortestPath(first.start())),
                trails.stream().flatMapToInt(trail -> Arrays.stream(trail.walk.frames())));
        return whole.createIntersection(around(frames.map(first.task().graph()::viewpoint), SURROUNDINGS));
    }

    private Rectangle2D around(IntStream viewpoints, double metres) {
        return viewpoints
                .<Rectangle2D>mapToObj(viewpoint -> new Rectangle2D.Double(
                        scene.x(viewpoint) - metres, scene.z(viewpoint) - metres, 2 * metres, 2 * metres))
                .reduce(Rectangle2D::createUnion)
                .orElseThrow();
    }

    private static void drawScale(Element svg, Ground ground, double y) {
        double metres = Axis.roundStep(30 / ground.pixelsPerMetre());
        double right = Svg.WIDTH - Ground.MARGIN;
        double left = right - metres * ground.pixelsPerMetre();
        Pen.solid(Svg.INK, 1.5).draw(svg, "M" + Svg.point(left, y - 3) + "v6H" + Element.number(right) + "v-6");
        Svg.text(svg, left - 6, y, "end", Axis.label(metres) + " m");
    }

    private void drawWalks(Element svg, Ground ground, double legend) {
        Task task = trails.get(0).walk.task();
        int start = trails.get(0).walk.start();
        SHORTEST.draw(svg, path(ground, task.graph(), task.shortestPath(start), 0))
                .set("class", "shortest");
        SHORTEST.explain(svg, Ground.MARGIN, legend, "shortest path from ▲: " + actions(task.shortest(start)));
        for (int i = 0; i < trails.size(); i++) {
            Walk walk = trails.get(i).walk;
            Pen pen = Pen.numbered(trails.size() - 1 - i);
            // Walks along the same cells are drawn side by side.
            double shift = 3 * (i - (trails.size() - 1) / 2.0);
            int[] frames = walk.frames();
            pen.draw(svg, path(ground, walk.task().graph(), frames, shift)).set("class", "walk");
            boolean arrived = walk.score().sr() > 0;
            String end = "M" + place(ground, walk.task().graph(), frames[frames.length - 1], shift);
            Pen.solid(pen.colour(), arrived ? 9 : 2.5).draw(svg, end + (arrived ? "h0" : "m-5 -5l10 10m0 -10l-10 10"));
            pen.explain(
                    svg,
                    Ground.MARGIN,
                    legend + (i + 1) * LINE,
                    Svg.shortened(trails.get(i).label, TITLE_WIDTH / 2)
                            + (arrived ? ": arrived in " : ": failed after ")
                            + actions(walk.actions().size()));
        }
        double degrees = task.graph().actions().degrees(task.graph().heading(start));
        svg.add("path")
                .set("d", "M0 -11L6 7L0 3L-6 7Z")
                .set("stroke", "#fff")
                .set(
                        "transform",
                        "translate(" + place(ground, task.graph(), start, 0) + ") rotate(" + Element.number(degrees)
                                + ")");
    }

    private static String actions(int count) {
        return count + (count == 1 ? " action" : " actions");
    }

    private String path(Ground ground, RoomGraph graph, int[] frames, double shift) {
        List<String> places = new ArrayList<>();
        for (int i = 0; i < frames.length; i++) {
            if (i == 0 || graph.viewpoint(frames[i]) != graph.viewpoint(frames[i - 1])) {
                places.add(place(ground, graph, frames[i], shift));
            }
        }
        return "M" + String.join("L", places) + "h0";
    }

    private String place(Ground ground, RoomGraph graph, int frame, double shift) {
        int viewpoint = graph.viewpoint(frame);
        return Svg.point(ground.x(scene.x(viewpoint)) + shift, ground.y(scene.z(viewpoint)) + shift / 2);
    }
}
