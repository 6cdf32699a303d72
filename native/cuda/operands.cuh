// How a tile's operands get from global to shared memory.
//
// An operand's element (i, k), with i along the tile's side and k along the depth, is at base + side(i) + depth(k).
// Such maps describe matrices, their transposes, and the patches of a convolution.
#pragma once

#include "cuda/quad.cuh"

namespace metanav::gpu {

constexpr int kStageDepth = 16;

// Divides numbers below 2^31 by a multiplication.
struct Divisor {
  int divisor;
  int shift;
  uint32_t magic;

  static MN_DEVICE Divisor of(int64_t divisor) {
    const int shift = 32 - __clz(static_cast<int>(divisor) - 1);
    return {static_cast<int>(divisor), shift,
            static_cast<uint32_t>((((uint64_t{1} << shift) - divisor) << 32U) / divisor + 1)};
  }

  MN_DEVICE int quotient(int value) const { return static_cast<int>((__umulhi(value, magic) + value) >> shift); }
  MN_DEVICE int remainder(int value) const { return value - quotient(value) * divisor; }
};

struct Adjacent {
  MN_DEVICE int64_t operator()(int i) const { return i; }
};

struct Strided {
  int stride;

  MN_DEVICE int64_t operator()(int i) const { return int64_t{i} * stride; }
};

// Runs of one length, a stride apart, each laid out by an inner map.
template <class Inner>
struct Runs {
  Divisor length;
  int stride;
  Inner inner;

  MN_DEVICE int64_t operator()(int i) const {
    return int64_t{length.quotient(i)} * stride + inner(length.remainder(i));
  }
};

template <class Inner>
MN_DEVICE Runs<Inner> runs(int64_t length, int64_t stride, Inner inner) {
  return {Divisor::of(length), static_cast<int>(stride), inner};
}

MN_DEVICE Strided strided(int64_t stride) { return {static_cast<int>(stride)}; }

// kSide x kStageDepth floats in shared memory, laid out as in global memory, but with quads swapped or lines padded so
// that those which a warp reads together lie in different banks.
//
// A product doesn't care in which order its rows, columns and depths come. So each of a block's 8 owners takes those 4
// of its 32 places on the side that it can read as whole quads.
template <bool kAlongDepth, int kSide>
struct Stage {
  static constexpr bool kDepthIsAdjacent = kAlongDepth;
  static constexpr int kBytes = 4 * (kSide * kStageDepth + 32);

  // The byte of the quad that starts at (i, k). It is linear in steps of 8 along the side, and of 4 from line to line.
  static MN_DEVICE int byteOf(int i, int k) {
    return 4 * (kAlongDepth ? i * kStageDepth + (k ^ (i & 6) * 2) : k * kSide + k / 4 * 8 + i);
  }

  static MN_DEVICE int placeOf(int owner, int element) {
    return kAlongDepth ? 8 * element + owner : 4 * owner + element;
  }

  // Reads an owner's elements at four depths, given the address of the first.
  static MN_DEVICE void read(uint32_t address, float (&values)[4][4]) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const float4 quad = sharedQuadAt(address + (kAlongDepth ? byteOf(8 * i, 0) : byteOf(0, i)));
      const float parts[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        (kAlongDepth ? values[i][j] : values[j][i]) = parts[j];
      }
    }
  }
};

// Floats that are adjacent along the depth, or along the side. The tile starts at `first` on the side.
template <bool kAlongDepth, class Side, class Depth>
struct Operand {
  static constexpr bool kDepthIsAdjacent = kAlongDepth;

  const float* base;
  Side side;
  Depth depth;
  int first;
  bool inQuads;  // whether every quad is adjacent and aligned
};

// One thread's share of copying an operand, stage after stage. Depths past the end become zeros. Places past `count` on
// the side get anything, since they only reach results that nobody takes.
template <class Source, int kSide, int kBlockThreads>
class Feeder {
 public:
  static constexpr bool kAlongDepth = Source::kDepthIsAdjacent;
  using Into = Stage<kAlongDepth, kSide>;

  // The operand lies `firstByte` into each stage. The source is in shared memory, and only what most stages need is
  // kept in registers.
  MN_DEVICE Feeder(const Source& source, int count, int firstByte)
      : source_(source), depth_(source.depth), into_(sharedAddress(firstByte + Into::byteOf(placeOf(0), depthOf(0)))) {
#pragma unroll
    for (int quad = 0; quad < kLines; ++quad) {
      lines_[quad] = source.base + source.side(source.first + (placeOf(quad) < count ? placeOf(quad) : 0));
    }
  }

  // For an operand in quads, and a stage that ends before it does.
  MN_DEVICE void loadWhole(uint32_t stage, int from) const {
#pragma unroll
    for (int quad = 0; quad < kQuads; ++quad) {
      copyAsync(addressOf(stage, quad), lines_[quad % kLines] + depth_(from + depthOf(quad)));
    }
  }

  MN_DEVICE void load(uint32_t stage, int count, int from, int end) const {
    const int width = source_.inQuads ? 4 : 1;
#pragma unroll 1
    for (int quad = 0; quad < kQuads && placeOf(quad) < count; ++quad) {
      const int depths = end - from - depthOf(quad);
      const int valid = depths > 0 ? smaller(4, kAlongDepth ? depths : count - placeOf(quad)) : 0;
#pragma unroll 1
      for (int j = 0; j < 4; j += width) {
        const int64_t offset = source_.side(source_.first + placeOf(quad) + (kAlongDepth ? 0 : j)) +
                               depth_(from + depthOf(quad) + (kAlongDepth ? j : 0));
        const float* element = source_.base + (j < valid ? offset : 0);
        if (width == 4) {
          copyAsync<16>(addressOf(stage, quad), element, 4 * valid);
        } else {
          copyAsync<4>(addressOf(stage, quad) + 4 * j, element, j < valid ? 4 : 0);
        }
      }
    }
  }

 private:
  static constexpr int kQuads = kSide * kStageDepth / 4 / kBlockThreads;
  static constexpr int kLines = kAlongDepth ? kQuads : 1;
  static constexpr unsigned kPerLine = (kAlongDepth ? kStageDepth : kSide) / 4;
  static constexpr int kLinesApart = kBlockThreads / kPerLine;

  static MN_DEVICE int lineOf(int quad) { return static_cast<int>(threadIdx.x / kPerLine) + quad * kLinesApart; }
  static MN_DEVICE int within() { return static_cast<int>(threadIdx.x % kPerLine * 4); }
  static MN_DEVICE int placeOf(int quad) { return kAlongDepth ? lineOf(quad) : within(); }
  static MN_DEVICE int depthOf(int quad) { return kAlongDepth ? within() : lineOf(quad); }

  MN_DEVICE uint32_t addressOf(uint32_t stage, int quad) const {
    return into_ + stage + quad * (kAlongDepth ? Into::byteOf(kLinesApart, 0) : Into::byteOf(0, kLinesApart));
  }

  const Source& source_;
  decltype(Source::depth) depth_;
  uint32_t into_;
  const float* lines_[kLines];
};

// Every run and stride of the maps must be a multiple of `grain`.
template <bool kAlongDepth, class Side, class Depth>
MN_DEVICE Operand<kAlongDepth, Side, Depth> operand(const float* base, Side side, Depth depth, int64_t grain,
                                                    int64_t first = 0) {
  return {base, side, depth, static_cast<int>(first), grain % 4 == 0 && isAligned(base)};
}

// A row-major matrix whose rows lie along the side if kAlongDepth, and along the depth if not.
template <bool kAlongDepth>
MN_DEVICE auto matrixOperand(const float* matrix, int64_t stride, int64_t first) {
  if constexpr (kAlongDepth) {
    return operand<true>(matrix + first * stride, strided(stride), Adjacent{}, stride);
  } else {
    return operand<false>(matrix + first, Adjacent{}, strided(stride), stride);
  }
}

}  // namespace metanav::gpu
