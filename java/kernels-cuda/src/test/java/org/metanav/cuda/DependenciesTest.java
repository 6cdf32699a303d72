package org.metanav.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DependenciesTest {
    private static final int CELLS = 60;
    private static final int CALLS = 100;

    /** Mixes some cells into some others. */
    private record Mix(int from, int read, int to, int written) {
        void runOn(long[] memory) {
            long sum = Arrays.stream(memory, from, from + read).sum();
            IntStream.range(to, to + written).forEach(cell -> memory[cell] = 31 * memory[cell] + sum + from);
        }
    }

    private static Dependencies of(List<Mix> calls) {
        Dependencies dependencies = new Dependencies();
        for (int call = 0; call < calls.size(); call++) {
            dependencies.beginCall();
            dependencies.touch(calls.get(call).from, calls.get(call).read, false);
            dependencies.touch(calls.get(call).to, calls.get(call).written, true);
            dependencies.finishCall(call + 1);
        }
        return dependencies;
    }

    @Property(tries = 50, seed = "1")
    void anyOrderThatWaitsAsToldGivesTheSameMemory(@ForAll long seed) {
        Random random = new Random(seed);
        List<Mix> calls = IntStream.range(0, CALLS)
                .mapToObj(i -> new Mix(
                        random.nextInt(CELLS - 4), random.nextInt(4), random.nextInt(CELLS - 4), random.nextInt(4)))
                .toList();
        long[] inOrder = random.longs(CELLS).toArray();
        long[] shuffled = inOrder.clone();
        calls.forEach(call -> call.runOn(inOrder));

        List<int[]> awaited = of(calls).awaited();
        List<Integer> done = new ArrayList<>();
        while (done.size() < CALLS) {
            int call = random.nextInt(CALLS);
            if (!done.contains(call) && Arrays.stream(awaited.get(call)).allMatch(done::contains)) {
                calls.get(call).runOn(shuffled);
                done.add(call);
            }
        }
        assertThat(shuffled).isEqualTo(inOrder);
    }

    @Test
    void readersRunSideBySideAndNoEdgeRepeatsAPath() {
        Dependencies diamond =
                of(List.of(new Mix(0, 1, 1, 1), new Mix(1, 1, 2, 1), new Mix(1, 1, 3, 1), new Mix(1, 3, 4, 1)));
        assertThat(diamond.awaited()).containsExactly(new int[0], new int[] {0}, new int[] {0}, new int[] {2, 1});
        assertThat(diamond.anyCallTouches(4, 1)).isTrue();
        assertThat(diamond.anyCallTouches(5, 9)).isFalse();
    }
}
