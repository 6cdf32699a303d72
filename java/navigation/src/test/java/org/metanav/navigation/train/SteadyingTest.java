package org.metanav.navigation.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;

class SteadyingTest {
    private static Optimisation optimisation(Device device, double averaging) {
        Settings settings = Settings.builder()
                .outerRate(0.5)
                .weightDecay(0.4)
                .averaging(averaging)
                .build();
        return new Optimisation(new Arena(device), Fixture.tinyAgent().network().layout(), settings);
    }

    /** Adam takes no step on a gradient of zero. */
    @Test
    void theWeightsDecayAndTheirMeanFollows() {
        try (Device device = Device.cpu(1)) {
            Optimisation state = optimisation(device, 0.5);
            float[] initial = state.weights().buffer().toFloats();
            assertThat(state.trained().buffer().toFloats()).isEqualTo(initial);
            double first = 1 - 0.4 * 0.5;
            double second = first * (1 - 0.4 * 0.5 / Math.sqrt(1.001));
            state.advance(1);
            state.advance(1);
            assertThat(state.weights().buffer().toFloats()).containsExactly(times(initial, second), within(1e-6f));
            assertThat(state.trained().buffer().toFloats())
                    .containsExactly(times(initial, (first + 2 * second) / 3), within(1e-6f));
        }
    }

    @Test
    void aSkippedStepDecaysNothing() {
        try (Device device = Device.cpu(1)) {
            Optimisation state = optimisation(device, 0);
            float[] initial = state.weights().buffer().toFloats();
            float[] gradient = new float[initial.length];
            Arrays.fill(gradient, Float.NaN);
            state.gradient().buffer().set(gradient);
            state.advance(1);
            assertThat(state.trained().buffer().toFloats()).isEqualTo(initial);
        }
    }

    private static float[] times(float[] values, double factor) {
        float[] products = values.clone();
        for (int i = 0; i < products.length; i++) {
            products[i] *= (float) factor;
        }
        return products;
    }
}
