// What the threads of a block do together, and how they share out rows. Every sum has a fixed order.
#pragma once

#include "cuda/device.cuh"
#include "cuda/ptx.cuh"

namespace metanav::gpu {

constexpr unsigned kWholeWarp = 0xFFFFFFFF;

template <class T>
MN_DEVICE T* shared() {
  return static_cast<T*>(sharedBytes());
}

MN_DEVICE int thread() { return static_cast<int>(threadIdx.x); }
MN_DEVICE int lane() { return static_cast<int>(threadIdx.x % kWarp); }
MN_DEVICE int warp() { return static_cast<int>(threadIdx.x / kWarp); }
MN_DEVICE int64_t gridThread() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
MN_DEVICE int64_t gridThreads() { return int64_t{gridDim.x} * blockDim.x; }

// Every lane gets the sum.
template <class T>
MN_DEVICE T warpSum(T value) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  }
  return value;
}

// Every thread gets the sum. It is a barrier too.
MN_DEVICE double blockSum(double value) {
  value = warpSum(value);
  if (lane() == 0) {
    shared<double>()[warp()] = value;
  }
  __syncthreads();
  double sum = 0;
  for (unsigned other = 0; other < blockDim.x / kWarp; ++other) {
    sum += shared<double>()[other];
  }
  __syncthreads();
  return sum;
}

struct Scan {
  int64_t before;  // the sum over lower threads
  int64_t total;
};

// It is a barrier too.
MN_DEVICE Scan blockScan(int64_t value) {
  int64_t upTo = value;
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const int64_t lower = __shfl_up_sync(kWholeWarp, upTo, distance);
    upTo += lane() >= distance ? lower : 0;
  }
  if (lane() == kWarp - 1) {
    shared<int64_t>()[warp()] = upTo;
  }
  __syncthreads();
  Scan scan{upTo - value, 0};
  for (int other = 0; other < static_cast<int>(blockDim.x) / kWarp; ++other) {
    scan.before += other < warp() ? shared<int64_t>()[other] : 0;
    scan.total += shared<int64_t>()[other];
  }
  __syncthreads();
  return scan;
}

// Whether this is the last of `blocks` to call it, which then sees what the others wrote before, if it reads past its
// own cache. The counter starts and ends at zero, and the flag is in shared memory. It is a barrier too.
MN_DEVICE bool arrivesLast(int32_t* counter, int blocks, int& flag) {
  if (blocks > 1) {
    __threadfence();
  }
  __syncthreads();
  if (blocks == 1) {
    return true;
  }
  if (thread() == 0) {
    flag = atomicAdd(counter, 1);
    __threadfence();
  }
  __syncthreads();
  const bool last = flag == blocks - 1;
  if (last && thread() == 0) {
    *counter = 0;
  }
  __syncthreads();
  return last;
}

// The first position in [begin, end) at which a test that turns from false to true is true, or end.
template <class Test>
MN_DEVICE int64_t firstWhere(int64_t begin, int64_t end, const Test& test) {
  while (begin < end) {
    const int64_t middle = begin + (end - begin) / 2;
    if (test(middle)) {
      end = middle;
    } else {
      begin = middle + 1;
    }
  }
  return begin;
}

MN_DEVICE int64_t taskOf(const mn_tensor& tensor, int64_t row) {
  const int64_t* offsets = pointer<int64_t>(tensor.offsets);
  if (offsets == nullptr) {
    return row / (tensor.rows / matrixCount(tensor));
  }
  return firstWhere(0, tensor.tasks - 1, [&](int64_t task) { return offsets[task + 1] > row; });
}

// Calls body(steps) on one thread for each episode of a task's steps.
template <class Body>
MN_DEVICE void forEachEpisode(const mn_tensor& ending, Span steps, const Body& body) {
  const int32_t* ends = elements<int32_t>(ending);
  for (int64_t first = steps.begin + thread(); first < steps.end(); first += blockDim.x) {
    if (first == steps.begin || ends[first - 1] != MN_CONTINUES) {
      int64_t last = first;
      while (last + 1 < steps.end() && ends[last] == MN_CONTINUES) {
        ++last;
      }
      body(Span{first, last - first + 1});
    }
  }
}

// Some units of one task (or of kAllTasks), counted from that task's first.
struct Slot {
  int64_t task;
  Span units;
};

// Cuts each task's units, `scale` for each row, into slots of kSize. A ragged task's first slot follows from its offset
// alone, which spares a scan and leaves it at most one slot that is empty.
template <int kSize>
struct Slots {
  const mn_tensor& tensor;
  bool merged;
  int64_t scale;

  int64_t expectedCount() const {
    return tensor.offsets == 0 ? count() : tensor.expected * scale / kSize + (merged ? 1 : tensor.tasks);
  }

  MN_INLINE int64_t count() const { return merged ? ceilDiv(unitsOf(kAllTasks), kSize) : firstOf(matrixCount(tensor)); }

  MN_INLINE int64_t unitsOf(int64_t task) const { return rowsOf(tensor, task).count * scale; }

  MN_INLINE int64_t firstOf(int64_t task) const {
    const int64_t* offsets = pointer<int64_t>(tensor.offsets);
    return offsets == nullptr ? task * ceilDiv(unitsOf(0), kSize) : (offsets[task] - offsets[0]) * scale / kSize + task;
  }

  MN_DEVICE Slot operator[](int64_t slot) const {
    const int64_t task = merged ? kAllTasks
                         : tensor.offsets == 0
                             ? slot / firstOf(1)
                             : firstWhere(0, tensor.tasks - 1, [&](int64_t next) { return firstOf(next + 1) > slot; });
    const int64_t begin = (slot - (merged ? 0 : firstOf(task))) * kSize;
    return {task, {begin, larger<int64_t>(0, smaller<int64_t>(kSize, unitsOf(task) - begin))}};
  }
};

}  // namespace metanav::gpu
