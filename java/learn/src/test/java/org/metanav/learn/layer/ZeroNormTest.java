package org.metanav.learn.layer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.metanav.kernels.Arena;
import org.metanav.kernels.Device;
import org.metanav.kernels.Rows;
import org.metanav.learn.autograd.Backward;
import org.metanav.learn.autograd.Graph;
import org.metanav.learn.autograd.Var;

class ZeroNormTest {
    /** At x = 0, sqrt(|x|^2 + floor) has no slope, and the curvature 1 / sqrt(floor) in every direction. */
    @Test
    void aNormOfZeroStaysFiniteToSecondOrder() {
        try (Device device = Device.cpu(1);
                Arena arena = new Arena(device)) {
            Graph graph = new Graph(arena);
            Rows row = Rows.each(1, 1);
            Var x = graph.leaf(row, 2, new float[2]);
            Var norm = Functions.squareRoot(Functions.squaredNorm(x), 1e-12);
            Var slope = Backward.gradients(norm, graph.leaf(row, 1, new float[] {1}), List.of(x))
                    .get(0);
            Var curvature = Backward.gradients(slope, graph.leaf(row, 2, new float[] {1, -2}), List.of(x))
                    .get(0);
            assertThat(slope.value().toFloats()).containsExactly(new float[2], within(0f));
            assertThat(curvature.value().toFloats()).containsExactly(new float[] {1e6f, -2e6f}, within(10f));
        }
    }
}
