package org.metanav.navigation.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/** The parts of a directed graph within which every node reaches every other. An edge to a negative node is none. */
final class Components {
    private Components() {}

    /** Each is sorted, and they come in the order of their first nodes. Time is linear if every edge has its reverse. */
    static List<int[]> of(int[][] next) {
        int[][] previous = reversed(next);
        boolean[] placed = new boolean[next.length];
        int[] reachedFrom = new int[next.length];
        Arrays.fill(reachedFrom, -1);
        int[] queue = new int[next.length];
        List<int[]> components = new ArrayList<>();
        for (int node = 0; node < next.length; node++) {
            if (!placed[node]) {
                int root = node;
                spread(root, next, queue, to -> !placed[to] && reachedFrom[to] != root, to -> reachedFrom[to] = root);
                int size = spread(
                        root, previous, queue, to -> !placed[to] && reachedFrom[to] == root, to -> placed[to] = true);
                components.add(Arrays.stream(queue, 0, size).sorted().toArray());
            }
        }
        return components;
    }

    /** The first of the largest. */
    static int[] largest(List<int[]> components) {
        return components.stream().reduce(new int[0], (best, other) -> other.length > best.length ? other : best);
    }

    private static int spread(int root, int[][] edges, int[] queue, IntPredicate isOpen, IntConsumer mark) {
        mark.accept(root);
        queue[0] = root;
        int size = 1;
        for (int done = 0; done < size; done++) {
            for (int to : edges[queue[done]]) {
                if (to >= 0 && isOpen.test(to)) {
                    mark.accept(to);
                    queue[size++] = to;
                }
            }
        }
        return size;
    }

    private static int[][] reversed(int[][] next) {
        int[] counts = new int[next.length];
        Arrays.stream(next).flatMapToInt(Arrays::stream).filter(to -> to >= 0).forEach(to -> counts[to]++);
        int[][] previous = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        for (int from = 0; from < next.length; from++) {
            for (int to : next[from]) {
                if (to >= 0) {
                    previous[to][--counts[to]] = from;
                }
            }
        }
        return previous;
    }
}
