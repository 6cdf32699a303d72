package org.metanav.cuda;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The memory that queued calls touch. A call waits only for those that write what it touches, or touch what it writes. */
final class Dependencies {
    private long[] begins = new long[256];
    private long[] ends = new long[begins.length];
    private final BitSet written = new BitSet();
    private int ranges;

    /** For each call, and for the one under way: its first range and its first launch. */
    private int[] firstRanges = new int[64];

    private long[] firstLaunches = new long[firstRanges.length];
    private int calls;

    /** Forgets what was touched since the last finished call. */
    void beginCall() {
        ranges = firstRanges[calls];
    }

    void touch(long address, long bytes, boolean writes) {
        if (bytes == 0) {
            return;
        }
        if (ranges == begins.length) {
            begins = Arrays.copyOf(begins, 2 * ranges);
            ends = Arrays.copyOf(ends, 2 * ranges);
        }
        begins[ranges] = address;
        ends[ranges] = address + bytes;
        written.set(ranges++, writes);
    }

    /** The queue now has this many launches. A call that added none is forgotten. */
    void finishCall(long launches) {
        if (launches == firstLaunches[calls]) {
            return;
        }
        if (++calls == firstRanges.length) {
            firstRanges = Arrays.copyOf(firstRanges, 2 * calls);
            firstLaunches = Arrays.copyOf(firstLaunches, 2 * calls);
        }
        firstRanges[calls] = ranges;
        firstLaunches[calls] = launches;
    }

    void clear() {
        calls = 0;
    }

    /** For the number after the last call, the queue's length. */
    long firstLaunchOf(int call) {
        return firstLaunches[call];
    }

    boolean anyCallTouches(long address, long bytes) {
        for (int range = 0; range < firstRanges[calls]; range++) {
            if (overlaps(range, address, address + bytes)) {
                return true;
            }
        }
        return false;
    }

    /** A kernel may find memory through a table, so that equal arguments don't imply equal dependencies. */
    long hash() {
        long hash = 0;
        for (int range = 0; range < firstRanges[calls]; range++) {
            hash = Long.rotateLeft((hash + begins[range]) * 0x9E3779B97F4A7C15L + ends[range], 29);
        }
        return hash;
    }

    /** For each call, the earlier ones that it waits for, without those that these wait for already. */
    List<int[]> awaited() {
        List<int[]> direct = new ArrayList<>();
        BitSet[] all = new BitSet[calls];
        for (int call = 0; call < calls; call++) {
            IntStream.Builder own = IntStream.builder();
            all[call] = new BitSet();
            for (int earlier = call - 1; earlier >= 0; earlier = all[call].previousClearBit(earlier - 1)) {
                if (conflict(call, earlier)) {
                    own.add(earlier);
                    all[call].set(earlier);
                    all[call].or(all[earlier]);
                }
            }
            direct.add(own.build().toArray());
        }
        return direct;
    }

    private boolean conflict(int call, int earlier) {
        for (int own = firstRanges[call]; own < firstRanges[call + 1]; own++) {
            for (int other = firstRanges[earlier]; other < firstRanges[earlier + 1]; other++) {
                if (overlaps(other, begins[own], ends[own]) && (written.get(own) || written.get(other))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean overlaps(int range, long begin, long end) {
        return begins[range] < end && begin < ends[range];
    }
}
