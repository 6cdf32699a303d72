// Numbers distinct keys as a serial pass would, in three stages: new keys claim their slots, the winners are counted,
// and each key takes its winner's number. Few keys take all stages in one block.
#include "cuda/block.cuh"
#include "math/walk.h"

namespace metanav::gpu {
namespace {

constexpr int kWideBlock = 1024;

// A slot of the table holds a key's number, a claim, or one of these.
constexpr int32_t kEmpty = -1;
constexpr int32_t kRefused = INT32_MIN;
// Earlier keys' claims are greater, so that the first appearance wins a maximum. It is its own inverse.
MN_DEVICE int32_t claimOf(int64_t key) { return static_cast<int32_t>(-2 - key); }

enum : int { kClaim = 1, kCount = 2, kNumber = 4 };

// Keys count from the call's first, and are cut into chunks of a block's size.
struct Distinct {
  mn_tensor keys;
  mn_tensor table;
  mn_tensor owners;
  mn_tensor distinct;
  mn_tensor ids;
  int64_t* firstNumbers;  // for each chunk, and for the end
  int32_t* finished;
  int32_t* slots;  // each key's, or -1
  int32_t* ranks;  // each key's winners before it in its chunk

  MN_DEVICE int64_t firstKey() const { return rowsOf(keys, kAllTasks).begin * ids.cols; }
  MN_DEVICE int64_t count() const { return rowsOf(keys, kAllTasks).count * ids.cols; }
  MN_DEVICE const int32_t* keyAt(int64_t i) const { return elements<int32_t>(keys) + (firstKey() + i) * distinct.cols; }
  MN_DEVICE int64_t taskAt(int64_t i) const { return taskOf(keys, (firstKey() + i) / ids.cols); }
  MN_DEVICE int32_t& idOf(int64_t i) const { return elements<int32_t>(ids)[firstKey() + i]; }

  // Finds the key's slot, and claims it if the key is new. -1 if the table is full.
  MN_DEVICE int32_t claim(int64_t i) const {
    const int32_t* key = keyAt(i);
    const int64_t task = taskAt(i);
    const uint64_t hash = hashKey(task, key, distinct.cols);
    for (int64_t probe = 0; probe < table.rows; ++probe) {
      const auto place = static_cast<int32_t>((hash + probe) & (table.rows - 1));
      int32_t* slot = elements<int32_t>(table) + place;
      int32_t held = __ldcg(slot);
      held = held == kEmpty ? atomicCAS(slot, kEmpty, claimOf(i)) : held;
      if (held == kEmpty) {
        return place;
      }
      if (held >= 0) {
        if (sameKey(elements<int32_t>(distinct) + held * distinct.cols, key, distinct.cols) &&
            elements<int32_t>(owners)[held] == task) {
          return place;
        }
      } else if (held != kRefused && sameKey(keyAt(claimOf(held)), key, distinct.cols) &&
                 taskAt(claimOf(held)) == task) {
        if (claimOf(i) > held) {
          atomicMax(slot, claimOf(i));
        }
        return place;
      }
    }
    return -1;
  }

  // Leaves what each key's slot holds in its id.
  MN_DEVICE void countWinners() const {
    const int64_t chunks = ceilDiv(count(), blockDim.x);
    for (int64_t chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x) {
      const int64_t i = chunk * blockDim.x + thread();
      const int32_t held = i < count() && slots[i] >= 0 ? __ldcg(elements<int32_t>(table) + slots[i]) : kEmpty;
      const Scan winners = blockScan(held == claimOf(i) ? 1 : 0);
      if (i < count()) {
        idOf(i) = held;
        ranks[i] = static_cast<int32_t>(winners.before);
      }
      if (thread() == 0) {
        firstNumbers[chunk] = winners.total;
      }
    }
    if (!arrivesLast(finished, static_cast<int>(gridDim.x), *shared<int>())) {
      return;
    }
    int64_t numbered = pointer<int64_t>(distinct.offsets)[distinct.tasks];
    for (int64_t first = 0; first <= chunks; first += blockDim.x) {
      const int64_t chunk = first + thread();
      const Scan winners = blockScan(chunk < chunks ? __ldcg(firstNumbers + chunk) : 0);
      if (chunk <= chunks) {
        firstNumbers[chunk] = numbered + winners.before;
      }
      numbered += winners.total;
    }
  }

  // The number that key i takes if it is a winner.
  MN_DEVICE int64_t numberAt(int64_t i) const {
    return i < count() ? firstNumbers[i / blockDim.x] + ranks[i] : firstNumbers[ceilDiv(count(), blockDim.x)];
  }

  MN_DEVICE void number(int64_t i) const {
    const int32_t held = idOf(i);
    if (held >= kEmpty) {
      return;
    }
    const int64_t id = numberAt(claimOf(held));
    const bool fits = id < distinct.rows;
    idOf(i) = fits ? static_cast<int32_t>(id) : -1;
    if (held != claimOf(i)) {
      return;
    }
    elements<int32_t>(table)[slots[i]] = fits ? static_cast<int32_t>(id) : kRefused;
    if (fits) {
      elements<int32_t>(owners)[id] = static_cast<int32_t>(taskAt(i));
      for (int64_t part = 0; part < distinct.cols; ++part) {
        elements<int32_t>(distinct)[id * distinct.cols + part] = keyAt(i)[part];
      }
    }
  }

  MN_DEVICE void writeOffset(int64_t task) const {
    const int64_t first = task < keys.tasks ? rowsOf(keys, task).begin * ids.cols - firstKey() : count();
    pointer<int64_t>(distinct.offsets)[task] = smaller(numberAt(first), distinct.rows);
  }
};

__global__ void __launch_bounds__(kWideBlock) numberKeys(const __grid_constant__ Distinct call, const int stages) {
  const int64_t count = call.count();
  for (int64_t i = gridThread(); i < count && (stages & kClaim) != 0; i += gridThreads()) {
    call.slots[i] = call.keyAt(i)[0] >= 0 ? call.claim(i) : -1;
  }
  if ((stages & kCount) != 0) {
    __syncthreads();
    call.countWinners();
    __syncthreads();
  }
  if ((stages & kNumber) != 0) {
    for (int64_t i = gridThread(); i < count; i += gridThreads()) {
      call.number(i);
    }
    for (int64_t task = gridThread(); task <= call.distinct.tasks; task += gridThreads()) {
      call.writeOffset(task);
    }
  }
}

}  // namespace

void distinct(mn_device* device, const mn_tensor* keys, const mn_tensor* table, const mn_tensor* owners,
              const mn_tensor* distinct, const mn_tensor* ids) {
  CudaDevice& queue = gpu(device);
  const int64_t most = keys->rows * ids->cols;
  const auto expected = larger<int64_t>(1, keys->expected * ids->cols);
  auto* firstNumbers = queue.scratch<int64_t>(most / kWarp + 2);
  const Distinct call{*keys,
                      *table,
                      *owners,
                      *distinct,
                      *ids,
                      firstNumbers,
                      queue.countersOf(firstNumbers),
                      queue.scratch<int32_t>(most),
                      queue.scratch<int32_t>(most)};
  if (expected <= kWideBlock) {
    queue.launch(numberKeys, {1, roundUp(expected, kWarp)}, call, kClaim | kCount | kNumber);
    return;
  }
  for (const int stage : {kClaim, kCount, kNumber}) {
    queue.launch(numberKeys, queue.gridFor(expected), call, stage);
  }
}

}  // namespace metanav::gpu
