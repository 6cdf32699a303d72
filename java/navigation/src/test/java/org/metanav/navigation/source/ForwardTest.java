package org.metanav.navigation.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ForwardTest {
    private static int[] choose(double metres, double... degrees) {
        return Forward.choose(
                Arrays.stream(degrees)
                        .map(bearing -> metres * Math.sin(Math.toRadians(bearing)))
                        .toArray(),
                Arrays.stream(degrees)
                        .map(bearing -> metres * Math.cos(Math.toRadians(bearing)))
                        .toArray());
    }

    @Test
    void neighboursThatShareAHeadingGetOneEach() {
        assertThat(choose(2, 92, 100)).containsExactly(-1, -1, 0, 0, 1, -1, -1, -1, -1, -1, -1, -1);
        assertThat(choose(2, -1)).containsExactly(0, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0);
    }

    @Test
    void aNeighbourOnTheSameSpotTakesAHeadingThatNoOtherNeeds() {
        int[] ahead = Forward.choose(new double[] {0, 0}, new double[] {0, 2});
        assertThat(ahead[0]).isEqualTo(1);
        assertThat(ahead).containsOnlyOnce(0);
    }

    /** Any half circle holds six headings, so six neighbours always fit. */
    @Property(tries = 300, seed = "1")
    void everyNeighbourIsReachedAndNoStepGoesBackwards(@ForAll long seed) {
        Random random = new Random(seed);
        double spread = 360 * random.nextDouble();
        double centre = 360 * random.nextDouble();
        double[] degrees = random.doubles(1 + random.nextInt(6), centre, centre + spread + 1)
                .toArray();
        int[] ahead = choose(1, degrees);
        assertThat(ahead).contains(IntStream.range(0, degrees.length).toArray());
        for (int heading = 0; heading < 12; heading++) {
            if (ahead[heading] >= 0) {
                assertThat(Math.abs(Math.IEEEremainder(degrees[ahead[heading]] - 30 * heading, 360)))
                        .isLessThan(degrees.length < 3 ? 38 : 90.001);
            }
        }
    }
}
