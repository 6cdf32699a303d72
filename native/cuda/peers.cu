#include "cuda/peers.cuh"
#include "cuda/sort.cuh"

namespace metanav::gpu {
namespace {

// A long group is added up from the sums of whole chunks of this many sorted incomes.
constexpr int kChunk = 1024;

struct Vectors {
  mn_measure measure;
  mn_tensor incomes;
  mn_tensor direction;

  MN_DEVICE bool holds(int64_t row) const { return rowsOf(incomes, kAllTasks).holds(row); }

  // Incomes aren't negative, so they sort as their bits do, but for the sign of -0.
  MN_DEVICE uint64_t keyOf(int64_t row) const {
    return readsGroups(measure) ? groupOf(measure, elements<int32_t>(measure.groups)[row])
                                : elements<uint64_t>(incomes)[row] << 1U >> 1U;
  }

  MN_DEVICE void addTo(Group& group, int64_t row) const {
    group = {group.total + elements<double>(incomes)[row],
             present(direction) ? group.slope + elements<double>(direction)[row] : 0, group.count + 1};
  }
};

// Rows outside the vectors get the greatest key, and sort last.
__global__ void keyIncomes(const __grid_constant__ Vectors call, const Pairs pairs, const uint64_t greatestKey) {
  for (int64_t row = gridThread(); row < pairs.count; row += gridThreads()) {
    pairs.keys[row] = call.holds(row) ? call.keyOf(row) : greatestKey;
    pairs.positions[row] = static_cast<uint32_t>(row);
  }
}

// Replaces the keys of sorted pairs by their vectors, or the other way round.
__global__ void rekey(const __grid_constant__ Vectors call, const Pairs pairs, const bool byVector) {
  for (int64_t i = gridThread(); i < pairs.count; i += gridThreads()) {
    const int64_t row = pairs.positions[i];
    pairs.keys[i] = !call.holds(row) ? call.incomes.tasks : byVector ? taskOf(call.incomes, row) : call.keyOf(row);
  }
}

// Calls body(i, the sorted places of its vector, those with its key) on one thread for each sorted income.
template <class Body>
MN_DEVICE void forEachSorted(const Vectors& call, const Pairs& sorted, const Body& body) {
  const Span all = rowsOf(call.incomes, kAllTasks);
  for (int64_t i = gridThread(); i < all.count; i += gridThreads()) {
    const Span rows = rowsOf(call.incomes, taskOf(call.incomes, all.begin + i));
    const Span vector{rows.begin - all.begin, rows.count};
    const uint64_t key = sorted.keys[i];
    const bool starts = i == vector.begin || sorted.keys[i - 1] != key;
    const bool ends = i + 1 == vector.end() || sorted.keys[i + 1] != key;
    const int64_t begin = starts ? i : firstWhere(vector.begin, i, [&](int64_t at) { return sorted.keys[at] >= key; });
    const int64_t end = ends ? i + 1 : firstWhere(i, vector.end(), [&](int64_t at) { return sorted.keys[at] > key; });
    body(i, vector, Span{begin, end - begin});
  }
}

__global__ void rankSorted(const __grid_constant__ Vectors call, const Pairs sorted, const Peers peers) {
  forEachSorted(call, sorted, [&](int64_t i, Span vector, Span ties) {
    peers.ranks[sorted.positions[i]] = static_cast<int32_t>((ties.begin - vector.begin) - (vector.end() - ties.end()));
  });
}

__global__ void sumChunks(const __grid_constant__ Vectors call, const Pairs sorted, Group* chunks) {
  for (int64_t chunk = blockIdx.x; chunk < rowsOf(call.incomes, kAllTasks).count / kChunk; chunk += gridDim.x) {
    Group own{};
    for (int64_t i = thread(); i < kChunk; i += kThreads) {
      call.addTo(own, sorted.positions[chunk * kChunk + i]);
    }
    const Group sums{blockSum(own.total), blockSum(own.slope), kChunk};
    if (thread() == 0) {
      chunks[chunk] = sums;
    }
  }
}

// A group is stored at its first sorted place.
__global__ void sumGroups(const __grid_constant__ Vectors call, const Pairs sorted, const Group* chunks,
                          const Peers peers) {
  forEachSorted(call, sorted, [&](int64_t i, Span /*vector*/, Span members) {
    peers.groupOf[sorted.positions[i]] = static_cast<uint32_t>(members.begin);
    if (i != members.begin) {
      return;
    }
    Group group{};
    for (int64_t at = i; at < members.end();) {
      if (at % kChunk == 0 && at + kChunk <= members.end()) {
        const Group& chunk = chunks[at / kChunk];
        group = {group.total + chunk.total, group.slope + chunk.slope, group.count + chunk.count};
        at += kChunk;
      } else {
        call.addTo(group, sorted.positions[at++]);
      }
    }
    peers.groups[i] = group;
  });
}

}  // namespace

Peers findPeers(CudaDevice& device, const mn_measure& measure, const mn_tensor& incomes, const mn_tensor& direction) {
  if (measure.kind != MN_GINI && !readsGroups(measure)) {
    return {};
  }
  const Vectors call{measure, incomes, direction};
  const Grid grid = device.gridFor(incomes.rows);
  const uint64_t greatestKey = readsGroups(measure) ? measure.group_count : UINT64_MAX;
  Pairs pairs = Pairs::allocate(device, incomes.rows);
  device.launch(keyIncomes, grid, call, pairs, greatestKey);
  pairs = sort(device, pairs, greatestKey);
  if (incomes.tasks > 1) {
    device.launch(rekey, grid, call, pairs, true);
    pairs = sort(device, pairs, incomes.tasks);
    device.launch(rekey, grid, call, pairs, false);
  }
  if (measure.kind == MN_GINI) {
    const Peers peers{device.scratch<int32_t>(incomes.rows), nullptr, nullptr};
    device.launch(rankSorted, grid, call, pairs, peers);
    return peers;
  }
  const Peers peers{nullptr, device.scratch<uint32_t>(incomes.rows), device.scratch<Group>(incomes.rows)};
  auto* chunks = device.scratch<Group>(incomes.rows / kChunk);
  device.launch(sumChunks, {incomes.rows / kChunk}, call, pairs, chunks);
  device.launch(sumGroups, grid, call, pairs, chunks, peers);
  return peers;
}

}  // namespace metanav::gpu
