// The queue of launches, and the scratch space, that the CUDA kernels share.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <tuple>
#include <type_traits>
#include <vector>

#include "device/device.h"
#include "math/tensor.h"

namespace metanav::gpu {

#define MN_DECLARE(name) MN_KERNEL_TYPE(name) name;
MN_KERNELS(MN_DECLARE)
#undef MN_DECLARE

constexpr int kWarp = 32;
constexpr int kThreads = 256;
// Enough for the sums and scans of block.cuh.
constexpr int64_t kReductionBytes = kWarp * sizeof(double);

// Kernels stride over their work, so any number of blocks is correct.
struct Grid {
  int64_t blocks;
  int64_t threads = kThreads;
  int64_t sharedBytes = kReductionBytes;
};

class CudaDevice final : public QueuedDevice {
 public:
  CudaDevice(const KernelTable& table, cudaStream_t stream, int32_t multiprocessors, int32_t arithmetic)
      : QueuedDevice(table), multiprocessors(multiprocessors), arithmetic(arithmetic), stream_(stream) {}

  int32_t finishCall(int32_t status) noexcept override;
  int64_t length() const noexcept override { return finished_.launches; }
  uint64_t hash(int32_t half) const noexcept override;
  int32_t issue(int64_t first, int64_t end) const noexcept override;
  void clear() noexcept override;
  int64_t scratchNeeded() const noexcept override { return scratchNeeded_; }
  void setScratch(int64_t address, int64_t bytes, int64_t counters) noexcept override;
  void mark(const char* name) const noexcept override;

  // Queues a call that puts work on the stream. Arguments must have no padding, whose bytes would change the hash.
  template <class... Parameters>
  void enqueue(cudaError_t (*call)(cudaStream_t, Parameters...), const std::common_type_t<Parameters>&... arguments) {
    starts_.push_back(words_.size());
    append(Runner{run<Parameters...>});
    append(call);
    (append(arguments), ...);
  }

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), Grid grid, const std::common_type_t<Parameters>&... arguments) {
    grid.blocks = larger<int64_t>(1, smaller<int64_t>(grid.blocks, kMaxBlocks));
    enqueue<void (*)(Parameters...), Grid, Parameters...>(launchKernel<Parameters...>, kernel, grid, arguments...);
  }

  // A thread for each item, up to a few times what the device holds at once.
  Grid gridFor(int64_t items) const { return {smaller(ceilDiv(items, kThreads), 32 * multiprocessors)}; }

  // Scratch that lives until this kernel call's launches have run.
  template <class T>
  T* scratch(int64_t count) {
    T* start = pointer<T>(scratch_ + scratchUsed_);
    scratchUsed_ += roundUp(count * static_cast<int64_t>(sizeof(T)), MN_SCRATCH_UNIT);
    return start;
  }

  // A zero for each unit of some scratch. A kernel that uses them leaves them zero.
  int32_t* countersOf(const void* scratch) const {
    return pointer<int32_t>(counters_) + (reinterpret_cast<int64_t>(scratch) - scratch_) / MN_SCRATCH_UNIT;
  }

  const int64_t multiprocessors;
  const int32_t arithmetic;

 private:
  using Runner = cudaError_t (*)(const uint64_t*& cursor, cudaStream_t stream);
  static constexpr int64_t kMaxBlocks = 1 << 20;
  static constexpr int64_t kDefaultSharedBytes = 48 << 10;

  template <class T>
  void append(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    words_.resize(words_.size() + kWordsOf<T>);
    std::memcpy(&words_[words_.size() - kWordsOf<T>], &value, kBytesOf<T>);
  }

  template <class T>
  static T read(const uint64_t*& cursor) {
    T value;
    std::memcpy(static_cast<void*>(&value), cursor, kBytesOf<T>);
    cursor += kWordsOf<T>;
    return value;
  }

  template <class T>
  static constexpr size_t kBytesOf = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
  template <class T>
  static constexpr size_t kWordsOf = (kBytesOf<T> + 7) / 8;

  template <class... Parameters>
  static cudaError_t run(const uint64_t*& cursor, cudaStream_t stream) {
    const auto call = read<cudaError_t (*)(cudaStream_t, Parameters...)>(cursor);
    return std::apply(call, std::tuple<cudaStream_t, Parameters...>{stream, read<Parameters>(cursor)...});
  }

  template <class... Parameters>
  static cudaError_t launchKernel(cudaStream_t stream, void (*kernel)(Parameters...), Grid grid,
                                  Parameters... arguments) {
    if (grid.sharedBytes > kDefaultSharedBytes) {
      const cudaError_t error =
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(grid.sharedBytes));
      if (error != cudaSuccess) {
        return error;
      }
    }
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(static_cast<unsigned>(grid.blocks));
    config.blockDim = dim3(static_cast<unsigned>(grid.threads));
    config.dynamicSmemBytes = grid.sharedBytes;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  cudaStream_t stream_;
  std::vector<uint64_t> words_;
  std::vector<size_t> starts_;  // each launch's first word
  // The queue after the last call that succeeded.
  struct {
    size_t words = 0;
    int64_t launches = 0;
  } finished_;
  int64_t scratch_ = 0;
  int64_t scratchBytes_ = 0;
  int64_t counters_ = 0;
  int64_t scratchUsed_ = 0;
  int64_t scratchNeeded_ = 0;
};

inline CudaDevice& gpu(mn_device* device) { return *static_cast<CudaDevice*>(device); }

}  // namespace metanav::gpu
