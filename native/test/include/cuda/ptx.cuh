// The instructions of cuda/ptx.cuh, as the PTX manual defines them, for the host emulation.
#pragma once

#include <cuda_runtime.h>

#define MN_DEVICE inline

namespace emulation {

// Adds this lane's four sums of mma.m16n8k8 (TF32) or mma.m16n8k16 (bf16).
void multiplyFragments(bool bf16, float* sums, const uint32_t* left, const uint32_t* right);

}  // namespace emulation

namespace metanav::gpu {

inline void* sharedBytes() { return emulation::sharedMemory(); }

inline uint32_t sharedAddress(int byte) { return byte; }

inline float* sharedFloatAt(uint32_t address) { return static_cast<float*>(sharedBytes()) + address / sizeof(float); }

inline float4 sharedQuadAt(uint32_t address) { return *reinterpret_cast<float4*>(sharedFloatAt(address)); }

template <int kBytes>
void copyAsync(uint32_t to, const float* global, int validBytes) {
  emulation::startCopy({sharedFloatAt(to), global, kBytes, validBytes});
}

inline void copyAsync(uint32_t to, const float* global) { copyAsync<16>(to, global, 16); }

inline void commitCopies() { emulation::commitCopies(); }

template <int kPending>
void awaitCopies() {
  emulation::awaitCopies(kPending);
}

// To nearest, with ties away from zero.
inline uint32_t toTf32(float value) {
  return std::isnan(value) ? 0x7FFFE000 : (__float_as_uint(value) + 0x1000) & ~0x1FFFU;
}

// To nearest, with ties to even.
inline uint32_t toBf16Pair(float low, float high) {
  const auto round = [](float value) {
    const uint32_t bits = __float_as_uint(value);
    return std::isnan(value) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16U & 1U)) >> 16U;
  };
  return round(low) | round(high) << 16U;
}

inline void multiplyTf32(float (&sums)[4], const uint32_t (&left)[4], const uint32_t (&right)[2]) {
  emulation::multiplyFragments(false, sums, left, right);
}

inline void multiplyBf16(float (&sums)[4], const uint32_t (&left)[4], const uint32_t (&right)[2]) {
  emulation::multiplyFragments(true, sums, left, right);
}

}  // namespace metanav::gpu
