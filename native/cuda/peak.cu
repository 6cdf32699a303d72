#include "cuda/block.cuh"

namespace metanav::gpu {
namespace {

constexpr int kChains = 8;

template <int kArithmetic>
__global__ void peakRate(const int64_t rounds, const mn_tensor out) {
  const float factor = 1 / static_cast<float>(rounds + 1);
  const uint32_t left[4] = {toTf32(factor), toTf32(factor), toTf32(factor), toTf32(factor)};
  const uint32_t right[2] = {left[0], left[0]};
  float chains[kChains][4];
#pragma unroll
  for (int i = 0; i < 4 * kChains; ++i) {
    chains[i / 4][i % 4] = static_cast<float>(i + thread());
  }
  for (int64_t round = 0; round < rounds; ++round) {
#pragma unroll
    for (auto& chain : chains) {
      if constexpr (kArithmetic == MN_TF32 || kArithmetic == MN_SPLIT_TF32) {
        multiplyTf32(chain, left, right);
      } else if constexpr (kArithmetic == MN_BF16) {
        multiplyBf16(chain, left, right);
      } else {
#pragma unroll
        for (float& link : chain) {
          link = fmaf(link, factor, factor);
        }
      }
    }
  }
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 4 * kChains; ++i) {
    sum += chains[i / 4][i % 4];
  }
  if (gridThread() == 0 || sum < 0) {
    constexpr double kDepth = kArithmetic == MN_TF32         ? 8
                              : kArithmetic == MN_SPLIT_TF32 ? 8.0 / 3
                              : kArithmetic == MN_BF16       ? 16
                                                             : 1;
    elements<double>(out)[0] = 2 * kDepth * 4 * kChains * static_cast<double>(rounds * gridThreads());
    elements<double>(out)[1] = sum;
  }
}

}  // namespace

void peak(mn_device* device, int64_t rounds, const mn_tensor* out) {
  constexpr void (*kKernels[])(int64_t, mn_tensor) = {peakRate<MN_FP32>, peakRate<MN_TF32>, peakRate<MN_BF16>,
                                                      peakRate<MN_SPLIT_TF32>};
  gpu(device).launch(kKernels[gpu(device).arithmetic], {4 * gpu(device).multiprocessors}, rounds, *out);
}

}  // namespace metanav::gpu
