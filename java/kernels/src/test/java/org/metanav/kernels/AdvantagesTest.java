package org.metanav.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.metanav.kernels.Ending.CONTINUES;
import static org.metanav.kernels.Ending.TERMINAL;
import static org.metanav.kernels.Ending.TIME_OUT;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.metanav.kernels.UpdateKernels.AdvantageSettings;

class AdvantagesTest {
    private static final float VALUE = 4;

    /** One task, under a critic that says VALUE everywhere. */
    private static float[] advantages(float[] rewards, int[] endings, double spreadFloor) {
        try (Device device = Device.cpu(1)) {
            Arena arena = new Arena(device);
            Rows steps = Rows.ragged(arena, rewards.length);
            float[] values = new float[2 * rewards.length];
            Arrays.fill(values, VALUE);
            Tensor advantage = arena.floats(steps, 1);
            UpdateKernels.advantages(
                    arena.upload(steps, 1, rewards),
                    arena.upload(steps, 2, values),
                    arena.upload(steps, 1, endings),
                    new AdvantageSettings(0.5, 1, spreadFloor),
                    advantage,
                    arena.floats(steps, 1));
            return advantage.toFloats();
        }
    }

    @Test
    void aTimeOutAddsTheDiscountedValueAndArrivalAddsNothing() {
        assertThat(advantages(new float[] {1, 1}, new int[] {TIME_OUT, TERMINAL}, 0))
                .containsExactly(1 + 0.5f * VALUE - VALUE, 1 - VALUE);
    }

    @Test
    void changingOneEpisodeLeavesItsNeighboursAlone() {
        int[] endings = {CONTINUES, TIME_OUT, CONTINUES, TERMINAL, CONTINUES, TERMINAL};
        float[] before = advantages(new float[] {1, 2, 3, 4, 5, 6}, endings, 0);
        float[] after = advantages(new float[] {1, 2, -30, 40, 5, 6}, endings, 0);
        assertThat(after).startsWith(before[0], before[1]).endsWith(before[4], before[5]);
        assertThat(after[2]).isNotEqualTo(before[2]);
    }

    @Test
    void returnsThatBarelyDifferAreNotBlownUp() {
        assertThat(advantages(new float[] {1, 1, 1.00001f}, new int[] {TERMINAL, TERMINAL, TERMINAL}, 0.05))
                .containsExactly(new float[3], within(1e-3f));
    }

    @Test
    void equalReturnsHaveNoAdvantage() {
        assertThat(advantages(new float[] {7, 7, 7}, new int[] {TERMINAL, TERMINAL, TERMINAL}, 0.05))
                .containsExactly(0, 0, 0);
    }

    @Test
    void aOneStepBatchHasNoAdvantage() {
        assertThat(advantages(new float[] {9}, new int[] {TERMINAL}, 0.05)).containsExactly(0);
    }
}
