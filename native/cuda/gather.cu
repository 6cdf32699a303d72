// Moving rows by index.
#include "cuda/quad.cuh"
#include "cuda/sort.cuh"

namespace metanav::gpu {
namespace {

// Up to this many rows in all, searching a task's indices beats the launches of a sort.
constexpr int64_t kSearchedRows = 16384;
constexpr int kWarpCols = kWarp / 4 * Strip::kCols;
constexpr int kSearchedAtOnce = 16 * kWarp;

__global__ void gatherRows(const mn_tensor source, const mn_tensor index, const __grid_constant__ mn_output output) {
  const int64_t cols = output.out.cols;
  forEachVector<Strips>(output.out, cols, [&](int64_t task, int64_t row, int64_t col) {
    const int32_t* indices = matrixOf<int32_t>(index, task) + row * index.cols;
    const auto part = [&](int64_t slot) {
      return slot * cols < source.cols && hasRow(source, indices[slot])
                 ? Strips::load(elements(source) + indices[slot] * source.cols + slot * cols + col, cols - col)
                 : Strip{};
    };
    Strip sum{};
    for (int64_t slot = 0; slot * cols < source.cols; slot += 2) {
      const Strip parts[2] = {part(slot), part(slot + 1)};
      sum = sum + parts[0] + parts[1];
    }
    Target::of(output, task).write(row, col, sum, cols - col);
  });
}

__global__ void remapBlocks(const mn_tensor source, const mn_tensor map, const __grid_constant__ mn_output output) {
  const int64_t width = output.out.cols / map.rows;
  forEachVector<Strips>(output.out, width, [&](int64_t task, int64_t line, int64_t col) {
    const int64_t row = line / map.rows;
    const int32_t* picked = elements<int32_t>(map) + line % map.rows * map.cols;
    Strip sum{};
    for (int64_t slot = 0; slot < map.cols; ++slot) {
      if (picked[slot] >= 0 && picked[slot] < source.cols / width) {
        sum = sum + Strips::load(matrixOf(source, task) + row * source.cols + picked[slot] * width + col, width - col);
      }
    }
    Target::of(output, task).write(row, line % map.rows * width + col, sum, width - col);
  });
}

// Both forms of the segment sum add a segment's rows in their order, without atomics.
struct SegmentSum {
  mn_tensor source;
  mn_tensor index;
  mn_output output;

  MN_INLINE int64_t slots() const { return output.out.cols / source.cols; }
  MN_INLINE int64_t spans() const { return ceilDiv(source.cols, kWarpCols); }
  MN_DEVICE int64_t indexAt(int64_t row, int64_t slot) const {
    return elements<int32_t>(index)[row * index.cols + slot];
  }

  MN_DEVICE Strip stripAt(int64_t row, int64_t col) const {
    return Strips::load(elements(source) + row * source.cols + col, source.cols - col);
  }

  // The warp lists, in order, those of the next rows whose index is `to`, and returns their number.
  MN_DEVICE int list(int first, int end, int64_t slot, int64_t to, int32_t* listed) const {
    unsigned matches = 0;
#pragma unroll
    for (int i = 0; i < kSearchedAtOnce / kWarp; ++i) {
      const int row = first + i * kWarp + lane();
      matches |= row < end && indexAt(row, slot) == to ? 1U << i : 0;
    }
    __syncwarp();
    int count = 0;
    for (unsigned rounds = __reduce_or_sync(kWholeWarp, matches); rounds != 0; rounds &= rounds - 1) {
      const int i = __ffs(static_cast<int>(rounds)) - 1;
      const bool joins = (matches >> i & 1U) != 0;
      const unsigned found = __ballot_sync(kWholeWarp, joins);
      if (joins) {
        listed[count + __popc(found & ((1U << lane()) - 1))] = first + i * kWarp + lane();
      }
      count += __popc(found);
    }
    __syncwarp();
    return count;
  }
};

// A warp takes a span of one sum. It lists the rows of its task that join the sum, some indices at a time, and adds
// them.
__global__ void sumSearchedSegments(const __grid_constant__ SegmentSum call) {
  const Span into = rowsOf(call.output.out, kAllTasks);
  const int64_t perRow = call.slots() * call.spans();
  int32_t* listed = shared<int32_t>() + int64_t{warp()} * kSearchedAtOnce;
  for (int64_t item = gridThread() / kWarp; item < into.count * perRow; item += gridThreads() / kWarp) {
    const int64_t to = into.begin + item / perRow;
    const int64_t slot = item % perRow / call.spans();
    const int64_t col = item % call.spans() * kWarpCols + Strips::colOf(lane());
    const int64_t task = taskOf(call.output.out, to);
    const Span rows = rowsOf(call.source, task);
    Strip sum{};
    for (int64_t first = rows.begin; first < rows.end(); first += kSearchedAtOnce) {
      const int count = call.list(static_cast<int>(first), static_cast<int>(rows.end()), slot, to, listed);
      for (int i = 0; i < count && col < call.source.cols; i += 2) {
        const Strip parts[2] = {call.stripAt(listed[i], col),
                                i + 1 < count ? call.stripAt(listed[i + 1], col) : Strip{}};
        sum = sum + parts[0] + parts[1];
      }
    }
    if (col < call.source.cols) {
      Target::of(call.output, task)
          .write(to - rowsOf(call.output.out, task).begin, slot * call.source.cols + col, sum, call.source.cols - col);
    }
  }
}

// Keys each (row, slot) by the sum that it joins, or by one past the last.
__global__ void keySegments(const __grid_constant__ SegmentSum call, const Pairs pairs) {
  for (int64_t item = gridThread(); item < pairs.count; item += gridThreads()) {
    const int64_t row = item / call.slots();
    const int64_t slot = item % call.slots();
    const bool joins = rowsOf(call.source, kAllTasks).holds(row) &&
                       rowsOf(call.output.out, taskOf(call.source, row)).holds(call.indexAt(row, slot));
    pairs.keys[item] = joins ? call.indexAt(row, slot) * call.slots() + slot : call.output.out.rows * call.slots();
    pairs.positions[item] = static_cast<uint32_t>(row);
  }
}

__global__ void sumSortedSegments(const __grid_constant__ SegmentSum call, const Pairs sorted) {
  const int64_t cols = call.source.cols;
  forEachVector<Strips>(call.output.out, cols, [&](int64_t task, int64_t line, int64_t col) {
    const uint64_t key = rowsOf(call.output.out, task).begin * call.slots() + line;
    Strip sum{};
    for (int64_t i = firstWhere(0, sorted.count, [&](int64_t at) { return sorted.keys[at] >= key; });
         i < sorted.count && sorted.keys[i] == key; ++i) {
      sum = sum + call.stripAt(sorted.positions[i], col);
    }
    Target::of(call.output, task).write(line / call.slots(), line % call.slots() * cols + col, sum, cols - col);
  });
}

template <class Word>
__global__ void selectRows(const mn_tensor source, const mn_tensor index, const mn_tensor out) {
  const Span rows = rowsOf(out, kAllTasks);
  const int64_t words = out.cols / static_cast<int64_t>(sizeof(Word));
  for (int64_t item = rows.begin * words + gridThread(); item < rows.end() * words; item += gridThreads()) {
    const int64_t from = elements<int32_t>(index)[item / words * index.cols];
    elements<Word>(out)[item] = hasRow(source, from) ? elements<Word>(source)[from * words + item % words] : Word{};
  }
}

}  // namespace

void gather(mn_device* device, const mn_tensor* source, const mn_tensor* index, const mn_output* output) {
  gpu(device).launch(gatherRows, gpu(device).gridFor(expectedThreads<Strips>(output->out, output->out.cols)), *source,
                     *index, *output);
}

void remap(mn_device* device, const mn_tensor* source, const mn_tensor* map, const mn_output* output) {
  gpu(device).launch(remapBlocks,
                     gpu(device).gridFor(expectedThreads<Strips>(output->out, output->out.cols / map->rows)), *source,
                     *map, *output);
}

void segment_sum(mn_device* device, const mn_tensor* source, const mn_tensor* index, const mn_output* output) {
  CudaDevice& queue = gpu(device);
  const SegmentSum call{*source, *index, *output};
  if (source->rows <= kSearchedRows) {
    Grid grid = queue.gridFor(output->out.expected * call.slots() * call.spans() * kWarp);
    grid.sharedBytes = sizeof(int32_t) * kSearchedAtOnce * kThreads / kWarp;
    queue.launch(sumSearchedSegments, grid, call);
    return;
  }
  const Pairs pairs = Pairs::allocate(queue, source->rows * call.slots());
  queue.launch(keySegments, queue.gridFor(pairs.count), call, pairs);
  const Pairs sorted = sort(queue, pairs, output->out.rows * call.slots());
  queue.launch(sumSortedSegments, queue.gridFor(expectedThreads<Strips>(output->out, source->cols)), call, sorted);
}

void select(mn_device* device, const mn_tensor* source, const mn_tensor* index, const mn_tensor* out) {
  const int64_t grain = source->data | out->data | out->cols;
  const int64_t word = grain % 16 == 0 ? 16 : grain % 4 == 0 ? 4 : 1;
  const auto kernel = word == 16 ? selectRows<float4> : word == 4 ? selectRows<int32_t> : selectRows<uint8_t>;
  gpu(device).launch(kernel, gpu(device).gridFor(out->expected * out->cols / word), *source, *index, *out);
}

}  // namespace metanav::gpu
