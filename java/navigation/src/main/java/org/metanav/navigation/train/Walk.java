package org.metanav.navigation.train;

import java.util.Arrays;
import java.util.List;
import org.metanav.navigation.world.Task;

/** A finished episode: its first frame, and the actions that the agent took. */
public record Walk(Task task, int start, List<Integer> actions) {
    public Walk {
        actions = List.copyOf(actions);
    }

    public static Walk of(Task task, int start, int[] actions) {
        return new Walk(task, start, Arrays.stream(actions).boxed().toList());
    }

    /** The start, and the frame after each action. */
    public int[] frames() {
        int[] frames = new int[actions.size() + 1];
        frames[0] = start;
        for (int step = 0; step < actions.size(); step++) {
            frames[step + 1] = task.graph().next(frames[step], actions.get(step));
        }
        return frames;
    }

    public Score score() {
        return Score.ofWalk(
                task, start, actions.stream().mapToInt(Integer::intValue).toArray());
    }
}
