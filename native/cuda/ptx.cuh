// The instructions that C++ has no words for. The host emulation has its own file of this name.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#define MN_DEVICE __device__ __forceinline__

namespace metanav::gpu {

// The block's dynamic shared memory, which is the only kind that the kernels use.
MN_DEVICE void* sharedBytes() {
  extern __shared__ float4 memory[];
  return memory;
}

// The address of a byte of that memory. The shuffle keeps the compiler from working it out again in every round of a
// loop, so a whole warp must call this.
MN_DEVICE uint32_t sharedAddress(int byte) {
  return __shfl_xor_sync(0xFFFFFFFF, static_cast<uint32_t>(__cvta_generic_to_shared(sharedBytes())) + byte, 0);
}

MN_DEVICE float4 sharedQuadAt(uint32_t address) {
  float4 quad;
  asm volatile("ld.shared.v4.f32 {%0,%1,%2,%3}, [%4];"
               : "=f"(quad.x), "=f"(quad.y), "=f"(quad.z), "=f"(quad.w)
               : "r"(address)
               : "memory");
  return quad;
}

// Starts copying an aligned quad to shared memory.
MN_DEVICE void copyAsync(uint32_t to, const float* global) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(__cvta_generic_to_global(global)) : "memory");
}

// The same for kBytes, 4 or 16. Those past `validBytes` are zeros, not read.
template <int kBytes>
MN_DEVICE void copyAsync(uint32_t to, const float* global, int validBytes) {
  const size_t from = __cvta_generic_to_global(global);
  if constexpr (kBytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(validBytes) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(from), "r"(validBytes) : "memory");
  }
}

MN_DEVICE void commitCopies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until at most kPending of this thread's newest groups of copies are unfinished.
template <int kPending>
MN_DEVICE void awaitCopies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}

// Rounds to nearest, given that tensor cores ignore the last 13 bits. A NaN's bits could carry over into a number's.
MN_DEVICE uint32_t toTf32(float value) { return isnan(value) ? 0x7FFFE000U : __float_as_uint(value) + 0x1000U; }

MN_DEVICE uint32_t toBf16Pair(float low, float high) {
  uint32_t bits;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
  return bits;
}

// A warp's sums [16, 8] += left [16, 8] * right [8, 8]. With g = lane / 4 and t = lane % 4, a lane holds
// left (g, t) (g + 8, t) (g, t + 4) (g + 8, t + 4); right (t, g) (t + 4, g); sums (g, 2t) (g, 2t + 1) and 8 rows lower.
MN_DEVICE void multiplyTf32(float (&sums)[4], const uint32_t (&left)[4], const uint32_t (&right)[2]) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
}

// The same at twice the depth: each register holds a pair.
MN_DEVICE void multiplyBf16(float (&sums)[4], const uint32_t (&left)[4], const uint32_t (&right)[2]) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
}

}  // namespace metanav::gpu
