#include <nvtx3/nvToolsExt.h>

#include <new>

#include "cuda/device.cuh"
#include "math/walk.h"

namespace metanav::gpu {
namespace {

#define MN_ENTRY(name) name,
const KernelTable kKernels = {MN_KERNELS(MN_ENTRY)};
#undef MN_ENTRY

cudaError_t fillBytes(cudaStream_t stream, int64_t address, int32_t value, int64_t bytes) {
  return cudaMemsetAsync(pointer<void>(address), value, bytes, stream);
}

}  // namespace

void fill(mn_device* device, int64_t address, int32_t byte_value, int64_t bytes) {
  if (bytes > 0) {
    gpu(device).enqueue(fillBytes, address, byte_value, bytes);
  }
}

int32_t CudaDevice::finishCall(int32_t status) noexcept {
  scratchNeeded_ = scratchUsed_;
  scratchUsed_ = 0;
  if (status == MN_OK && scratchNeeded_ <= scratchBytes_) {
    finished_ = {words_.size(), static_cast<int64_t>(starts_.size())};
    return MN_OK;
  }
  words_.resize(finished_.words);
  starts_.resize(finished_.launches);
  return status == MN_OK ? int32_t{MN_NEEDS_SCRATCH} : status;
}

uint64_t CudaDevice::hash(int32_t half) const noexcept {
  uint64_t state = scramble(half + 1);
  for (const uint64_t word : words_) {
    state = scramble(state ^ word) + half + 1;
  }
  return state;
}

int32_t CudaDevice::issue(int64_t first, int64_t end) const noexcept {
  cudaError_t error = cudaSuccess;
  for (int64_t launch = first; launch < end && error == cudaSuccess; ++launch) {
    const uint64_t* cursor = &words_[starts_[launch]];
    const auto runner = read<Runner>(cursor);
    error = runner(cursor, stream_);
  }
  return error;
}

void CudaDevice::clear() noexcept {
  words_.clear();
  starts_.clear();
  finished_ = {};
}

void CudaDevice::setScratch(int64_t address, int64_t bytes, int64_t counters) noexcept {
  counters_ = counters;
  scratch_ = address;
  scratchBytes_ = bytes;
}

void CudaDevice::mark(const char* name) const noexcept {
  if (name == nullptr) {
    nvtxRangePop();
  } else {
    nvtxRangePushA(name);
  }
}

}  // namespace metanav::gpu

extern "C" __attribute__((visibility("default"))) metanav::QueuedDevice* metanav_cuda_open(int32_t version,
                                                                                           int64_t stream,
                                                                                           int32_t multiprocessors,
                                                                                           int32_t arithmetic) {
  using metanav::gpu::CudaDevice;
  return version == MN_VERSION ? new (std::nothrow)
                                     CudaDevice(metanav::gpu::kKernels, metanav::pointer<CUstream_st>(stream),
                                                multiprocessors, arithmetic)
                               : nullptr;
}
