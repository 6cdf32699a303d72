package org.metanav.learn.meta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.learn.io.HostTensor;
import org.metanav.learn.layer.Layout;
import org.metanav.learn.layer.Linear;
import org.metanav.learn.layer.Parameters;

class PlasticityTest {
    private final Layout layout = new Layout();

    PlasticityTest() {
        new Linear(layout, "body", 2, 3);
        new Linear(layout, "body2", 3, 3);
        new Linear(
                layout,
                List.of(Linear.Part.vector(3), Linear.Part.vector(2)),
                List.of(new Linear.Head("policy", 4, 1), new Linear.Head("value", 1, 1)));
    }

    @Test
    void aNameMeansALayerOrOneTensorAndNeverALongerName() {
        assertThat(Plasticity.only(layout, List.of("body")).frozen()).containsOnly(2, 3, 4, 5, 6);
        assertThat(Plasticity.only(layout, List.of("body2.bias", "policy", "value"))
                        .frozen())
                .containsOnly(0, 1, 2);
    }

    @Test
    void wrongChoicesAreRefusedByName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Plasticity.only(layout, List.of("bod")))
                .withMessageContainingAll("'bod'", "body.weight");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Plasticity.only(layout, List.of("policy")))
                .withMessageContaining("value.weight");
        assertThatIllegalArgumentException().isThrownBy(() -> Plasticity.only(layout, List.of()));
    }

    @Test
    void eachAdaptedTensorGetsOneRateInACopyOfTheLayout() {
        Layout grown = layout.copy();
        Plasticity learned = Plasticity.only(layout, List.of("policy", "value")).withRatesIn(grown, 0.25);
        assertThat(learned.rates()).isEqualTo(Map.of(4, 7, 5, 7, 6, 8));
        assertThat(learned.frozen()).containsOnly(0, 1, 2, 3, 7, 8);
        assertThat(layout.matrices()).hasSize(7);
        try (Device device = Device.cpu(1)) {
            Map<String, HostTensor> initial =
                    new Parameters(grown, new Arena(device)).initialise(1).export();
            assertThat(initial.get("rate.policy.weight").floats()).containsExactly(0.25f);
        }
    }

    /** The support loss is (2 w - 2)^2 and the query loss w^2, so w = 3 moves to 3 - 16 r. */
    @Test
    void aLearnedRateGetsItsGradientAndAFrozenWeightStaysPut() {
        Quadratic quadratic = new Quadratic();
        InnerLoop loop = new InnerLoop(1, 1, Double.POSITIVE_INFINITY, false);
        Map<String, HostTensor> frozen =
                gradient(quadratic, loop.with(Plasticity.only(quadratic.layout, List.of("line.bias"))));
        assertThat(frozen.get("line.weight").floats()).containsExactly(6);
        Map<String, HostTensor> learned =
                gradient(quadratic, loop.with(Plasticity.ALL.withRatesIn(quadratic.layout, 0.0625)));
        assertThat(learned.get("line.weight").floats()).containsExactly(2 * 2 * (1 - 8 * 0.0625f));
        assertThat(learned.get("rate.line.weight").floats()).containsExactly(2 * 2 * -16);
    }

    private static Map<String, HostTensor> gradient(Quadratic quadratic, InnerLoop loop) {
        try (Device device = Device.cpu(1)) {
            Arena arena = new Arena(device);
            Parameters weights = new Parameters(quadratic.layout, arena).initialise(0);
            weights.matrices().get(0).set(new float[] {3});
            Parameters gradient = new Parameters(quadratic.layout, arena);
            new MetaGradient(device, Objective.unpenalised(), loop).compute(weights, quadratic.batch(2, 2), gradient);
            return gradient.export();
        }
    }
}
