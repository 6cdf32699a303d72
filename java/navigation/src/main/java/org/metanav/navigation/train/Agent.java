package org.metanav.navigation.train;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.metanav.navigation.policy.Network;
import org.metanav.navigation.policy.NetworkSize;
import org.metanav.navigation.policy.PolicyNetwork;
import org.metanav.navigation.words.WordVectors;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.Task;

/** All of a navigator but its weights: the network, the classes that it sees, and the words that it knows. */
public record Agent(Network network, ClassList classes, WordVectors words) {
    /** Vectors from any source reach the network at one length, so that one set of rates suits them all. */
    private static final double WORD_LENGTH = 4;

    public Agent {
        var size = network.size();
        if (size.classes() != classes.size() || size.word() != words.size()) {
            throw new IllegalArgumentException(
                    size + " doesn't fit " + classes.size() + " classes and words of " + words.size() + " numbers");
        }
        actionsOf(size);
    }

    public ActionSet actions() {
        return actionsOf(network.size());
    }

    private static ActionSet actionsOf(NetworkSize size) {
        return Arrays.stream(ActionSet.values())
                .filter(set -> set.actions() == size.actions())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no action set has " + size.actions() + " actions"));
    }

    public void requireFor(List<Task> tasks) {
        for (Task task : tasks) {
            if (task.graph().actions() != actions()) {
                throw new IllegalArgumentException(
                        task + " has the action set " + task.graph().actions() + ", and the agent " + actions());
            }
        }
    }

    /** The network of the methods that adapt between episodes. */
    PolicyNetwork policy() {
        if (network instanceof PolicyNetwork policy) {
            return policy;
        }
        throw new IllegalArgumentException(
                "this agent has a memory or a map: use an OnlineTrainer or an OnlineEvaluator");
    }

    /** A target's class, for the methods that look for it in the class map. */
    public int classOf(String target) {
        if (!classes.types().contains(target) || !words.has(target)) {
            throw new IllegalArgumentException(
                    "the agent can't look for '" + target + "'. It has a class and a word for: "
                            + classes.types().stream().filter(words::has).collect(Collectors.joining(", ")));
        }
        return classes.classOf(target);
    }

    public float[] wordOf(String target) {
        return scaled(words.vector(target));
    }

    /** A word's vector as a network takes it. */
    public static float[] scaled(float[] vector) {
        double squares = 0;
        for (float value : vector) {
            squares += (double) value * value;
        }
        float[] scaled = new float[vector.length];
        for (int i = 0; squares > 0 && i < vector.length; i++) {
            scaled[i] = (float) (vector[i] * WORD_LENGTH / Math.sqrt(squares));
        }
        return scaled;
    }

    /** A row for each task's target. */
    float[] wordsOf(List<Task> tasks) {
        float[] rows = new float[Math.multiplyExact(tasks.size(), words.size())];
        for (int task = 0; task < tasks.size(); task++) {
            System.arraycopy(wordOf(tasks.get(task).target()), 0, rows, task * words.size(), words.size());
        }
        return rows;
    }
}
