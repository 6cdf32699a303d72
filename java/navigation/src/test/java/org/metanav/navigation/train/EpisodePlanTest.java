package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.metanav.navigation.room.RoomGenerator;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.RoomGraph;
import org.metanav.navigation.world.Task;

class EpisodePlanTest {
    private static int[] distances(ActionSet actions, boolean training) {
        Task task = Task.of(new RoomGraph(RoomGenerator.generate(RoomType.LIVING_ROOM, 1), actions), "Television")
                .orElseThrow();
        EpisodePlan plan = new EpisodePlan(
                List.of(task), List.of(1L), 400, 100, training ? EpisodePlan.Use.TRAINING : EpisodePlan.Use.SCORING);
        return IntStream.range(0, plan.agents())
                .map(agent -> task.actionsToGo(plan.startOf(agent)))
                .toArray();
    }

    @Test
    void onlyTrainingWithDoneStartsNearTheTarget() {
        assertThat(Arrays.stream(distances(ActionSet.DEFAULT, true)).min()).hasValue(Task.LEAST_START_ACTIONS);
        assertThat(Arrays.stream(distances(ActionSet.ITHOR, false)).min()).hasValue(Task.LEAST_START_ACTIONS);
        int[] mixed = distances(ActionSet.ITHOR, true);
        assertThat(mixed).contains(IntStream.range(0, Task.LEAST_START_ACTIONS).toArray());
        assertThat(Arrays.stream(mixed)
                        .filter(left -> left < Task.LEAST_START_ACTIONS)
                        .count())
                .isBetween(160L, 240L);
    }
}
