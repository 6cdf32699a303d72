package org.metanav.navigation.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.metanav.learn.io.BadFileException;
import org.metanav.navigation.io.JsonFile;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Viewpoints;
import org.metanav.navigation.world.ActionSet;

/** An offline scene's {@code graph.json}: networkx's node-link data over {@link StateKey}s. */
final class StateGraph {
    static final int MAX_STATES = 200_000;

    private static final int MAX_EDGES = 16 * MAX_STATES;
    private static final int MISSING = Integer.MIN_VALUE;

    private record Step(Cell from, int heading) {}

    /** Each spelling of a key is parsed once, and numbered. */
    private final Map<String, Integer> numbers = new HashMap<>();

    private final List<StateKey> keys = new ArrayList<>();
    private final List<StateKey> nodes = new ArrayList<>();
    private final Set<Step> steps = new HashSet<>();
    private boolean directed = true;
    private int otherMoves;

    StateGraph(Path file) throws IOException {
        IntStream.Builder ends = IntStream.builder();
        JsonFile.read(file, json -> {
            json.fields(field -> {
                switch (field) {
                    case "directed" -> directed = json.flag();
                    case "nodes" -> json.elements(MAX_STATES, index -> node(json));
                    case "links", "edges" -> json.elements(MAX_EDGES, index -> edge(json, ends));
                    default -> {}
                }
            });
            int[] edges = ends.build().toArray();
            if (nodes.isEmpty() || edges.length == 0) {
                throw new BadFileException(
                        file, "must hold networkx's node-link data, with 'nodes' and 'links' or 'edges'");
            }
            for (int i = 0; i < edges.length; i += 2) {
                addEdge(state(edges[i]), state(edges[i + 1]));
            }
        });
    }

    private void node(JsonFile json) throws IOException {
        json.fields(field -> {
            if (field.equals("id")) {
                nodes.add(key(json.text()));
            }
        });
    }

    /** networkx 1 gives an end as its place among the nodes, which is kept as its complement. */
    private void edge(JsonFile json, IntStream.Builder ends) throws IOException {
        int[] pair = {MISSING, MISSING};
        json.fields(field -> {
            if (field.equals("source") || field.equals("target")) {
                pair[field.equals("source") ? 0 : 1] = json.isNumber()
                        ? ~Math.min(MAX_STATES, json.integer() & Integer.MAX_VALUE)
                        : number(json.text());
            }
        });
        if (pair[0] == MISSING || pair[1] == MISSING) {
            throw new IllegalArgumentException("an edge needs a 'source' and a 'target'");
        }
        ends.add(pair[0]).add(pair[1]);
    }

    private StateKey state(int end) {
        if (~end >= nodes.size()) {
            throw new IllegalArgumentException("an edge leads to a node that isn't there");
        }
        return end < 0 ? nodes.get(~end) : keys.get(end);
    }

    private void addEdge(StateKey from, StateKey to) {
        if (!from.cell().equals(to.cell()) && !addStep(from, to) && (directed || !addStep(to, from))) {
            otherMoves++;
        }
    }

    private boolean addStep(StateKey from, StateKey to) {
        int heading = from.heading();
        boolean isForward = to.heading() == heading
                && to.cell().x() - from.cell().x() == ActionSet.ITHOR.stepX(heading)
                && to.cell().z() - from.cell().z() == ActionSet.ITHOR.stepZ(heading);
        if (isForward) {
            steps.add(new Step(from.cell(), heading));
        }
        return isForward;
    }

    private int number(String key) {
        return numbers.computeIfAbsent(key, text -> {
            if (keys.size() == MAX_STATES || text.length() > StateKey.MAX_LENGTH) {
                throw new IllegalArgumentException("a scene has at most " + MAX_STATES
                        + " states, with keys of at most " + StateKey.MAX_LENGTH + " characters");
            }
            keys.add(StateKey.parse(text));
            return keys.size() - 1;
        });
    }

    StateKey key(String text) {
        return keys.get(number(text));
    }

    SortedSet<Cell> cells() {
        return nodes.stream().map(StateKey::cell).collect(Collectors.toCollection(TreeSet::new));
    }

    /** The edges that change place, and are no step forward. */
    int otherMoves() {
        return otherMoves;
    }

    /** A step is open if the graph has it at either horizon. The cells are sorted. */
    Viewpoints viewpoints(List<Cell> cells) {
        double[] places = new double[2 * cells.size()];
        int[] ahead = new int[cells.size() * StateKey.HEADINGS];
        for (int i = 0; i < cells.size(); i++) {
            Cell cell = cells.get(i);
            places[2 * i] = cell.metresX();
            places[2 * i + 1] = cell.metresZ();
            for (int heading = 0; heading < StateKey.HEADINGS; heading++) {
                int to = steps.contains(new Step(cell, heading))
                        ? Collections.binarySearch(
                                cells,
                                new Cell(
                                        cell.x() + ActionSet.ITHOR.stepX(heading),
                                        cell.z() + ActionSet.ITHOR.stepZ(heading)))
                        : Viewpoints.BLOCKED;
                ahead[i * StateKey.HEADINGS + heading] = Math.max(to, Viewpoints.BLOCKED);
            }
        }
        return new Viewpoints(StateKey.HEADINGS, StateKey.TILTS, places, ahead);
    }
}
