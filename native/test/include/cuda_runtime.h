// What the kernels use of CUDA C++, for the host emulation.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>

#include "test/fibers.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)

struct alignas(8) float2 {
  float x, y;
};

struct alignas(16) float4 {
  float x, y, z, w;
};

inline void __syncthreads() { emulation::awaitBlock(); }
inline void __threadfence() {}
inline int __clz(int value) { return value == 0 ? 32 : __builtin_clz(value); }
inline void __syncwarp() { emulation::exchange(0); }
inline int __popc(unsigned value) { return __builtin_popcount(value); }
inline uint32_t __float_as_uint(float value) { return __builtin_bit_cast(uint32_t, value); }
inline float __uint_as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
inline int __ffs(int value) { return __builtin_ffs(value); }
inline uint32_t __umulhi(uint32_t a, uint32_t b) { return static_cast<uint32_t>(uint64_t{a} * b >> 32U); }

template <class T>
T __ldcg(const T* from) {
  return *from;
}

template <class T>
T __shfl_xor_sync(unsigned /*wholeWarp*/, T value, int distance) {
  return emulation::exchange(value)[threadIdx.x % 32 ^ distance];
}

template <class T>
T __shfl_up_sync(unsigned /*wholeWarp*/, T value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return emulation::exchange(value)[lane >= distance ? lane - distance : lane];
}

inline unsigned __ballot_sync(unsigned /*wholeWarp*/, bool vote) {
  const auto votes = emulation::exchange(vote);
  unsigned bits = 0;
  for (unsigned lane = 0; lane < 32; ++lane) {
    bits |= static_cast<unsigned>(votes[lane]) << lane;
  }
  return bits;
}

inline unsigned __reduce_or_sync(unsigned /*wholeWarp*/, unsigned value) {
  const auto values = emulation::exchange(value);
  for (unsigned lane = 0; lane < 32; ++lane) {
    value |= values[lane];
  }
  return value;
}
// NOLINTEND(bugprone-reserved-identifier)

inline int atomicExch(int* at, int value) {
  const int old = *at;
  *at = value;
  return old;
}
inline int atomicAdd(int* at, int value) { return atomicExch(at, *at + value); }
inline int atomicMax(int* at, int value) { return atomicExch(at, *at > value ? *at : value); }
inline int atomicCAS(int* at, int expected, int value) { return atomicExch(at, *at == expected ? value : *at); }

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidDevice = 101,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorStreamCaptureUnsupported = 900
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8 };

struct CUstream_st;
using cudaStream_t = CUstream_st*;

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  size_t dynamicSmemBytes = 0;
  cudaStream_t stream = nullptr;
};

extern "C" __attribute__((visibility("default"))) cudaError_t cudaMemsetAsync(void* address, int value, size_t bytes,
                                                                              cudaStream_t stream);

namespace emulation {

// METANAV_EMULATION_BROKEN names a part that then gives wrong results (kernels, graphs or libraries) or fails
// (capture).
bool isBroken(const char* part);

// Work runs when the host waits for it, and not before.
cudaError_t submit(cudaStream_t stream, std::function<void()> work);
cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel, std::function<void()> thread);
cudaError_t allowSharedBytes(const void* kernel, int bytes);

// Only GCC can tell.
template <class T>
bool hasPadding() {
  alignas(T) std::array<unsigned char, sizeof(T[1])> bytes;
  bytes.fill(0xFF);
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(reinterpret_cast<T*>(bytes.data()));
#endif
  return std::count(bytes.begin(), bytes.end(), 0) > 0;
}

}  // namespace emulation

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  return emulation::allowSharedBytes(reinterpret_cast<const void*>(kernel), bytes);
}

template <class... Parameters>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Parameters... arguments) {
  // CUDA allows padding, but its bytes would keep equal launches from sharing a graph.
  if ((emulation::hasPadding<Parameters>() || ...)) {
    return cudaErrorInvalidValue;
  }
  return emulation::launch(*config, reinterpret_cast<const void*>(kernel), [=] { kernel(arguments...); });
}
