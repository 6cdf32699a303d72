#include "cuda/ptx.cuh"

namespace emulation {
namespace {

struct Fragments {
  uint32_t left[4];
  uint32_t right[2];
};

float product(bool bf16, uint32_t a, uint32_t b) {
  return bf16 ? __uint_as_float(a << 16U) * __uint_as_float(b << 16U) +
                    __uint_as_float(a & 0xFFFF0000) * __uint_as_float(b & 0xFFFF0000)
              : __uint_as_float(a & ~0x1FFFU) * __uint_as_float(b & ~0x1FFFU);
}

}  // namespace

// Row r of the left is held by lanes 4 (r % 8) + t, and column c of the right by lanes 4 c + t, at matching depths.
void multiplyFragments(bool bf16, float* sums, const uint32_t* left, const uint32_t* right) {
  const auto warp = exchange(Fragments{{left[0], left[1], left[2], left[3]}, {right[0], right[1]}});
  const unsigned group = threadIdx.x % 32 / 4;
  for (unsigned t = 0; t < 4; ++t) {
    const Fragments row = warp[4 * group + t];
    for (unsigned i = 0; i < 4; ++i) {
      const Fragments col = warp[4 * (threadIdx.x % 4 * 2 + i % 2) + t];
      sums[i] += product(bf16, row.left[i / 2], col.right[0]) + product(bf16, row.left[2 + i / 2], col.right[1]);
    }
  }
}

}  // namespace emulation
