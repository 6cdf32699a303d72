package org.metanav.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.metanav.kernels.UpdateKernels.AdvantageSettings;

/** Where batches are padded, a task's padding grows with its longest neighbour. Here that must change nothing. */
class PaddingTest {
    private static final int HEADS = 4;

    /** The first task has three steps. Gives its standardised advantages, its loss terms and their gradient. */
    private static List<float[]> firstTask(int neighboursSteps) {
        try (Device device = Device.cpu(1)) {
            Arena arena = new Arena(device);
            Rows steps = Rows.ragged(arena, 3, neighboursSteps);
            int[] endings = new int[steps.capacity()];
            Arrays.fill(endings, Ending.CONTINUES);
            endings[2] = Ending.TIME_OUT;
            endings[endings.length - 1] = Ending.TERMINAL;
            Tensor ending = arena.upload(steps, 1, endings);
            Tensor advantage = arena.floats(steps, 1);
            Tensor target = arena.floats(steps, 1);
            UpdateKernels.advantages(
                    draws(arena, steps, 1),
                    draws(arena, steps, 2),
                    ending,
                    new AdvantageSettings(0.9, 0.8, 0.05),
                    advantage,
                    target);

            Tensor actions = arena.upload(steps, 1, new int[steps.capacity()]);
            LossKernels loss = new LossKernels(
                    new LossKernels.Steps(actions, advantage, target, ending), LossKernels.Score.LVC, 0.5, 0.01);
            Rows tasks = Rows.each(2, 1);
            Tensor heads = draws(arena, steps, HEADS);
            Tensor terms = arena.floats(tasks, 2);
            Tensor gradient = arena.floats(steps, HEADS);
            loss.terms(heads, terms, arena.floats(tasks, 1));
            loss.gradient(heads, draws(arena, tasks, 2), gradient);
            return List.of(
                    Arrays.copyOf(advantage.toFloats(), 3),
                    Arrays.copyOf(terms.toFloats(), 2),
                    Arrays.copyOf(gradient.toFloats(), 3 * HEADS));
        }
    }

    private static Tensor draws(Arena arena, Rows rows, int cols) {
        Random random = new Random(cols);
        float[] values = new float[rows.capacity() * cols];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return arena.upload(rows, cols, values);
    }

    @Property(tries = 20, seed = "1")
    void aLongerNeighbourChangesNoBit(@ForAll @IntRange(min = 2, max = 5000) int steps) {
        List<float[]> expected = firstTask(1);
        assertThat(expected.get(2)).doesNotContain(0f, Float.NaN);
        assertThat(firstTask(steps)).containsExactlyElementsOf(expected);
    }
}
