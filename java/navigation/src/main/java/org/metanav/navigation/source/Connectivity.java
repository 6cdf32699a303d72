package org.metanav.navigation.source;

import static org.metanav.learn.io.BadFileException.quote;
import static org.metanav.navigation.io.JsonFile.required;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;

/** Reads a scan's {@code SCAN_connectivity.json}. */
final class Connectivity {
    static final int MAX_VIEWPOINTS = 4000;

    private static final int MAX_ID = 100;

    /** A viewpoint, whose x and z are the file's x and y. */
    record Node(String id, double x, double z, boolean included, BitSet unobstructed) {}

    private @Nullable String id;
    private double @Nullable [] pose;
    private @Nullable Boolean included;
    private @Nullable BitSet unobstructed;
    private int flags;

    private Connectivity() {}

    static List<Node> read(Path file) throws IOException {
        List<Node> nodes = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        Set<Integer> flagCounts = new HashSet<>();
        JsonFile.read(
                file,
                json -> json.elements(MAX_VIEWPOINTS, index -> {
                    Connectivity entry = new Connectivity();
                    Node node = entry.node(json);
                    if (node.id.length() > MAX_ID || !ids.add(node.id)) {
                        throw new IllegalArgumentException(
                                "the viewpoint " + quote(node.id) + " is listed twice, or its id is too long");
                    }
                    flagCounts.add(entry.flags);
                    nodes.add(node);
                }));
        if (flagCounts.stream().anyMatch(count -> count != nodes.size())) {
            throw new BadFileException(
                    file, "has " + nodes.size() + " viewpoints, so each 'unobstructed' must have as many flags");
        }
        return nodes;
    }

    private Node node(JsonFile json) throws IOException {
        json.fields(field -> {
            switch (field) {
                case "image_id" -> id = json.text();
                case "pose" -> pose = json.numbers(16);
                case "included" -> included = json.flag();
                case "unobstructed" -> {
                    BitSet open = new BitSet();
                    json.elements(MAX_VIEWPOINTS, index -> {
                        open.set(index, json.flag());
                        flags = index + 1;
                    });
                    unobstructed = open;
                }
                default -> {}
            }
        });
        double[] matrix = required(pose, "pose");
        return new Node(
                required(id, "image_id"),
                matrix[3],
                matrix[7],
                required(included, "included"),
                required(unobstructed, "unobstructed"));
    }
}
