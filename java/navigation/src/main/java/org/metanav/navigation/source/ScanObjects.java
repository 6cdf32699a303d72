package org.metanav.navigation.source;

import static org.metanav.navigation.policy.NetworkSize.MAP_CELLS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.metanav.navigation.room.RecordedScene.Sightings;

/** The objects of one scan: which frames show each, and which viewpoint is nearest to it, judged by its size there. */
final class ScanObjects {
    /** The headings are a bit each. */
    private record Glimpse(String id, String type, int headings) {}

    private record Nearest(String viewpoint, double size) {}

    private final Categories categories;
    private final Map<String, Path> files = new HashMap<>();
    private final Map<String, List<Glimpse>> glimpses = new HashMap<>();
    private final Map<String, Nearest> nearest = new HashMap<>();

    ScanObjects(Categories categories) {
        this.categories = categories;
    }

    void add(String viewpoint, Path file) throws IOException {
        files.put(viewpoint, file);
        List<Glimpse> here = new ArrayList<>();
        for (BoxFile.Seen seen : BoxFile.read(file, viewpoint, categories)) {
            int headings =
                    seen.views().stream().mapToInt(view -> 1 << view.heading()).reduce(0, (a, b) -> a | b);
            here.add(new Glimpse(seen.id(), seen.type(), headings));
            nearest.merge(
                    seen.id(),
                    new Nearest(viewpoint, seen.apparentSize()),
                    (best, other) -> other.size > best.size ? other : best);
        }
        glimpses.put(viewpoint, here);
    }

    /** The targets of a scene: objects whose nearest viewpoint lies in it, and not those seen through its door. */
    SortedMap<String, Sightings> sightings(List<String> viewpoints) {
        Set<String> inside = new HashSet<>(viewpoints);
        SortedMap<String, Sightings> objects = new TreeMap<>();
        for (int i = 0; i < viewpoints.size(); i++) {
            for (Glimpse glimpse : at(viewpoints.get(i))) {
                String home = Objects.requireNonNull(nearest.get(glimpse.id)).viewpoint;
                if (!inside.contains(home) || TypeNames.isStructure(glimpse.type)) {
                    continue;
                }
                Sightings seen =
                        objects.computeIfAbsent(glimpse.type, type -> new Sightings(new BitSet(), new BitSet()));
                for (int heading = 0; heading < Forward.HEADINGS; heading++) {
                    if ((glimpse.headings & (1 << heading)) != 0) {
                        seen.inView().set(i * Forward.HEADINGS + heading);
                        if (home.equals(viewpoints.get(i))) {
                            seen.nearest().set(i * Forward.HEADINGS + heading);
                        }
                    }
                }
            }
        }
        return objects;
    }

    /** Class maps of all that a scene's viewpoints see. */
    LazyFrames.Maps maps(List<String> viewpoints) {
        List<String> classes = viewpoints.stream()
                .flatMap(viewpoint -> at(viewpoint).stream())
                .map(Glimpse::type)
                .distinct()
                .sorted()
                .toList();
        return maps(viewpoints, classes, files, categories);
    }

    private static LazyFrames.Maps maps(
            List<String> viewpoints, List<String> classes, Map<String, Path> files, Categories categories) {
        return new LazyFrames.Maps(classes, () -> {
            byte[] maps = new byte[viewpoints.size() * Forward.HEADINGS * MAP_CELLS];
            for (int i = 0; i < viewpoints.size(); i++) {
                Path file = files.get(viewpoints.get(i));
                if (file != null) {
                    draw(BoxFile.read(file, viewpoints.get(i), categories), classes, maps, i * Forward.HEADINGS);
                }
            }
            return maps;
        });
    }

    private static void draw(List<BoxFile.Seen> objects, List<String> classes, byte[] maps, int firstFrame) {
        List<List<Patch>> byHeading = Stream.<List<Patch>>generate(ArrayList::new)
                .limit(Forward.HEADINGS)
                .toList();
        for (BoxFile.Seen seen : objects) {
            int code = classes.indexOf(seen.type()) + 1;
            seen.views().forEach(view -> byHeading.get(view.heading()).add(view.patch(code)));
        }
        for (int heading = 0; heading < Forward.HEADINGS; heading++) {
            Patch.draw(byHeading.get(heading), maps, firstFrame + heading);
        }
    }

    private List<Glimpse> at(String viewpoint) {
        return glimpses.getOrDefault(viewpoint, List.of());
    }
}
