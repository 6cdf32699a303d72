// A warp's share of a tile: its sums in registers, and how a stage adds to them.
#pragma once

#include "cuda/operands.cuh"

namespace metanav::gpu {

// The side of the square of sums that a stage's 8 owners meet in.
constexpr int kBlock = 32;

// A lane's sums of one block, laid out as the tensor cores hold them. With g = lane / 4 and t = lane % 4,
// [m][j][2 r + c] pairs element 2 m + r of the left's owner g with element j of the right's owner 2 t + c.
using BlockSums = float[2][4][4];

MN_DEVICE int ownerOfLane() { return lane() / 4; }
MN_DEVICE int partOfLane() { return lane() % 4; }

// Float32 multiply-adds. An engine is given where its warp's operands start within a stage.
template <class Left, class Right>
class PlainEngine {
 public:
  MN_DEVICE PlainEngine(int left, int right) : left_(sharedAddress(left)), right_(sharedAddress(right)) {}

  template <int kBlocks>
  MN_DEVICE void add(BlockSums (&sums)[kBlocks], uint32_t stage) const {
#pragma unroll 1
    for (int k = 0; k < kStageDepth; k += 4) {
      float b[2][4][4];
      Right::read(right_ + stage + Right::byteOf(Right::placeOf(2 * partOfLane(), 0), k), b[0]);
      Right::read(right_ + stage + Right::byteOf(Right::placeOf(2 * partOfLane() + 1, 0), k), b[1]);
#pragma unroll
      for (int block = 0; block < kBlocks; ++block) {
        float a[4][4];
        Left::read(left_ + stage + Left::byteOf(Left::placeOf(ownerOfLane(), 0), k) + Left::byteOf(block * kBlock, 0),
                   a);
#pragma unroll
        for (int n = 0; n < 4 * 32; ++n) {
          const int step = n / 32;
          const int i = n / 8 % 4;
          const int j = n / 2 % 4;
          float& sum = sums[block][i / 2][j][i % 2 * 2 + n % 2];
          sum = fmaf(a[i][step], b[n % 2][j][step], sum);
        }
      }
    }
  }

 private:
  uint32_t left_;
  uint32_t right_;
};

// Tensor cores. Each lane reads 4 of the stage's 16 depths. A Format turns those into registers, and multiplies two
// elements of the left by the four of the right.
template <class Format, class Left, class Right>
class TensorEngine {
 public:
  MN_DEVICE TensorEngine(int left, int right) : left_(ownAddress<Left>(left)), right_(ownAddress<Right>(right)) {}

  template <int kBlocks>
  MN_DEVICE void add(BlockSums (&sums)[kBlocks], uint32_t stage) const {
    float values[4][4];
    Right::read(right_ + stage, values);
    const Format b[4] = {Format::of(values[0]), Format::of(values[1]), Format::of(values[2]), Format::of(values[3])};
#pragma unroll
    for (int block = 0; block < kBlocks; ++block) {
      Left::read(left_ + stage + Left::byteOf(block * kBlock, 0), values);
      Format::multiply(sums[block][0], Format::of(values[0]), Format::of(values[1]), b);
      Format::multiply(sums[block][1], Format::of(values[2]), Format::of(values[3]), b);
    }
  }

 private:
  template <class Source>
  static MN_DEVICE uint32_t ownAddress(int first) {
    return sharedAddress(first + Source::byteOf(Source::placeOf(ownerOfLane(), 0), 4 * partOfLane()));
  }

  uint32_t left_;
  uint32_t right_;
};

struct Bf16 {
  uint32_t pairs[2];

  static MN_DEVICE Bf16 of(const float (&values)[4]) {
    return {{toBf16Pair(values[0], values[1]), toBf16Pair(values[2], values[3])}};
  }

  static MN_DEVICE void multiply(float (&sums)[4][4], Bf16 upper, Bf16 lower, const Bf16 (&right)[4]) {
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      multiplyBf16(sums[j], {upper.pairs[0], lower.pairs[0], upper.pairs[1], lower.pairs[1]}, right[j].pairs);
    }
  }
};

struct Tf32 {
  uint32_t bits[4];

  static MN_DEVICE Tf32 of(const float (&values)[4]) {
    return {{toTf32(values[0]), toTf32(values[1]), toTf32(values[2]), toTf32(values[3])}};
  }

  static MN_DEVICE void multiply(float (&sums)[4][4], Tf32 upper, Tf32 lower, const Tf32 (&right)[4]) {
#pragma unroll
    for (int k = 0; k < 4; k += 2) {
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        multiplyTf32(sums[j], {upper.bits[k], lower.bits[k], upper.bits[k + 1], lower.bits[k + 1]},
                     {right[j].bits[k], right[j].bits[k + 1]});
      }
    }
  }
};

// A float32 as the sum of two TF32 numbers. Three of their four products give a float32's accuracy.
struct SplitTf32 {
  Tf32 high;
  Tf32 low;

  // A NaN may lose its high part, but stays one in its low part.
  static MN_DEVICE SplitTf32 of(const float (&values)[4]) {
    SplitTf32 parts{};
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      parts.high.bits[k] = (__float_as_uint(values[k]) + 0x1000U) & ~0x1FFFU;
      parts.low.bits[k] = __float_as_uint(values[k] - __uint_as_float(parts.high.bits[k]));
    }
    return parts;
  }

  // Tensor cores round sums towards zero, which over a long depth is a bias. So they only add up one stage.
  static MN_DEVICE void multiply(float (&sums)[4][4], SplitTf32 upper, SplitTf32 lower, const SplitTf32 (&right)[4]) {
    const Tf32 highs[4] = {right[0].high, right[1].high, right[2].high, right[3].high};
    float stage[4][4] = {};
    Tf32::multiply(stage, upper.low, lower.low, highs);
    Tf32::multiply(stage, upper.high, lower.high, {right[0].low, right[1].low, right[2].low, right[3].low});
    Tf32::multiply(stage, upper.high, lower.high, highs);
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      sums[i / 4][i % 4] += stage[i / 4][i % 4];
    }
  }
};

template <int kArithmetic, class Left, class Right>
using Engine = std::tuple_element_t<kArithmetic,
                                    std::tuple<PlainEngine<Left, Right>, TensorEngine<Tf32, Left, Right>,
                                               TensorEngine<Bf16, Left, Right>, TensorEngine<SplitTf32, Left, Right>>>;

// Writes a lane's sums to their places in a block of shared memory.
template <class Left, class Right>
MN_DEVICE void writeBlock(const BlockSums& sums, float* block, int stride) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int row = Left::placeOf(ownerOfLane(), i) * stride;
    const auto sum = [&](int j, int c) { return sums[i / 2][j][i % 2 * 2 + c]; };
    const auto place = [&](int j, int c) { return block + row + Right::placeOf(2 * partOfLane() + c, j); };
#pragma unroll
    for (int n = 0; n < (Right::kDepthIsAdjacent ? 4 : 2); ++n) {
      if constexpr (Right::kDepthIsAdjacent) {
        *reinterpret_cast<float2*>(place(n, 0)) = {sum(n, 0), sum(n, 1)};
      } else {
        *reinterpret_cast<float4*>(place(0, n)) = {sum(0, n), sum(1, n), sum(2, n), sum(3, n)};
      }
    }
  }
}

}  // namespace metanav::gpu
