package org.metanav.navigation.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.metanav.navigation.online.ZoneGraph.ZONES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.metanav.navigation.room.Cell;
import org.metanav.navigation.room.Room;
import org.metanav.navigation.train.Agent;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.ClassList;
import org.metanav.navigation.world.RoomGraph;

class PriorsTest {
    @Test
    void theAdjacencyIsNormalisedSymmetrically() {
        assertThat(GraphBranch.normalised(new long[][] {{5, 3, 0}, {3, 12, 0}, {0, 0, 0}}))
                .containsExactly(new float[] {6 / 9f, 3 / 12f, 0, 3 / 12f, 13 / 16f, 0, 0, 0, 1}, within(1e-7f));
    }

    @Property(tries = 50, seed = "1")
    void matchingUndoesAShuffle(@ForAll long seed) {
        Random random = new Random(seed);
        float[][] known = new float[ZONES][5];
        IntStream.range(0, ZONES * 5).forEach(i -> known[i / 5][i % 5] = random.nextFloat());
        List<float[]> shuffled = new ArrayList<>(List.of(known));
        Collections.shuffle(shuffled, random);
        assertThat(Arrays.stream(Zoning.matching(known, shuffled.toArray(float[][]::new)))
                        .mapToObj(shuffled::get))
                .containsExactly(known);
    }

    /** Each of 8 stretches of a corridor shows a type of its own. */
    @Test
    void theSubGoalIsTheNextZoneTowardsTheTarget() {
        Room bathroom = Tiny.ROOMS.get(0);
        List<Cell> cells =
                IntStream.range(0, 4 * ZONES).mapToObj(z -> new Cell(0, z)).toList();
        RoomGraph corridor =
                new RoomGraph(new Room("corridor", bathroom.type(), 1, cells, bathroom.floor(), bathroom.objects()));
        Zoning zoning = new Zoning(ZONES);
        for (int room = 0; room < 2; room++) {
            int[][] views = new int[corridor.frames()][];
            boolean reversed = room == 1;
            Arrays.setAll(views, frame -> new int[] {Math.abs((reversed ? 7 : 0) - corridor.viewpoint(frame) / 4)});
            zoning.add(corridor, views);
        }
        ZoneGraph graph = new ZoneGraph(zoning.nodes(), zoning.edges());
        int here = Zoning.least(graph.distances(new int[] {3}));
        // Of the 16 pairs of places in neighbouring stretches, 3 are within 0.5 m.
        float edge = 3 / 16f;
        assertThat(graph.subGoal(here, 7)).containsExactly(new float[] {0, 0, 0, edge, 1, edge, 0, 0}, within(1e-6f));
        assertThat(graph.subGoal(here, 0)).containsExactly(new float[] {0, edge, 1, edge, 0, 0, 0, 0}, within(1e-6f));
        assertThat(graph.subGoal(here, 3)[3]).isEqualTo(1);
    }

    @Test
    void missingOrMisshapenPriorsAreRefused() {
        Settings settings = Tiny.settings(Settings.Method.GCN).build();
        Agent agent = Tiny.agent(settings);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new OnlineNetwork(agent.network().size(), settings))
                .withMessageContaining("needs the tensor prior.adjacency");
        Priors others = Priors.of(settings.method(), Tiny.TASKS, new ClassList(List.of("Sink")), agent.words());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new OnlineNetwork(agent.network().size(), settings, others))
                .withMessageContaining("prior.adjacency has shape [1, 1]");
    }
}
