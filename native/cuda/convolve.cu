// 3x3 convolutions of channels-last images, as tiled products that read the patches in place.
#include "cuda/patches.cuh"
#include "cuda/tiles.cuh"

namespace metanav::gpu {
namespace {

struct Tiled : Convolution {
  using Tile = SmallTile;
  static constexpr int kSide = Tile::kRows;
  static_assert(Tile::kCols == kSide);
};

struct Forward : Tiled {
  MN_INLINE Slots<kSide> pixelTiles() const { return {left, mergesTasks(right, output), shape.outPixels()}; }
  MN_INLINE int64_t colTiles() const { return ceilDiv(shape.out, kSide); }

  int64_t expectedTiles() const { return pixelTiles().expectedCount() * colTiles(); }
  int64_t expectedDepth() const { return kTaps * shape.in; }
  MN_DEVICE int64_t tiles() const { return pixelTiles().count() * colTiles(); }

  MN_DEVICE auto piece(int64_t tile) const {
    const auto [task, pixels] = pixelTiles()[tile / colTiles()];
    const int64_t col = tile % colTiles() * kSide;
    const float* frame = matrixOf(left, task) + pixels.begin / shape.outPixels() * left.cols;
    return pieceOf(pixels.count, smaller<int64_t>(kSide, shape.out - col), kTaps * shape.in,
                   operand<true>(frame, patches(shape, shape.in), withinPatch(shape, shape.in), shape.in,
                                 pixels.begin % shape.outPixels()),
                   matrixOperand<false>(matrixOf(right, task), shape.out, col),
                   Target::of(output, task, shape.out).at(pixels.begin, col));
  }
};

// A tile is one input pixel of many frames, since those share their list of taps: no padding is multiplied.
struct InputGradient : Tiled {
  MN_INLINE Slots<kSide> frameTiles() const { return {left, mergesTasks(right, output), 1}; }
  MN_INLINE int64_t colTiles() const { return ceilDiv(shape.in, kSide); }
  MN_INLINE int64_t tilesPerFrame() const { return shape.side * shape.side * colTiles(); }

  int64_t expectedTiles() const { return frameTiles().expectedCount() * tilesPerFrame(); }
  int64_t expectedDepth() const { return kKernelSide * shape.out; }
  MN_DEVICE int64_t tiles() const { return frameTiles().count() * tilesPerFrame(); }

  MN_DEVICE auto piece(int64_t tile) const {
    const auto [task, frames] = frameTiles()[tile / tilesPerFrame()];
    const int64_t pixel = tile % tilesPerFrame() / colTiles();
    const int64_t col = tile % colTiles() * kSide;
    const Span down = shape.readersOf(pixel / shape.side);
    const Span across = shape.readersOf(pixel % shape.side);
    const int64_t line = across.count * shape.out;
    const int64_t tapFloats = shape.in * shape.out;
    const int64_t firstTap = (pixel / shape.side - down.begin) * kKernelSide + pixel % shape.side - across.begin;
    const int64_t firstReader = down.begin * shape.outSide() + across.begin;
    return pieceOf(
        frames.count, smaller<int64_t>(kSide, shape.in - col), down.count * line,
        operand<true>(matrixOf(left, task) + frames.begin * left.cols + firstReader * shape.out, strided(left.cols),
                      runs(line, shape.outSide() * shape.out, Adjacent{}), shape.out),
        operand<true>(matrixOf(right, task) + firstTap * tapFloats + col * shape.out, strided(shape.out),
                      runs(line, -kKernelSide * tapFloats, runs(shape.out, -tapFloats, Adjacent{})), shape.out),
        Target::of(output, task).at(frames.begin, pixel * shape.in + col));
  }
};

struct WeightGradient : Tiled {
  MN_INLINE Slots<kSide> rowTiles() const { return {output.out, false, 1}; }
  MN_INLINE int64_t colTiles() const { return ceilDiv(shape.out, kSide); }

  int64_t expectedTiles() const { return tiles(); }
  int64_t expectedDepth() const { return left.expected / left.tasks * shape.outPixels(); }
  MN_INLINE int64_t tiles() const { return rowTiles().count() * colTiles(); }

  MN_DEVICE auto piece(int64_t tile) const {
    const auto [task, rows] = rowTiles()[tile / colTiles()];
    const int64_t col = tile % colTiles() * kSide;
    return pieceOf(rows.count, smaller<int64_t>(kSide, shape.out - col), rowsOf(left, task).count * shape.outPixels(),
                   operand<false>(matrixOf(left, task), withinPatch(shape, shape.in), patches(shape, shape.in),
                                  shape.in, rows.begin),
                   matrixOperand<false>(matrixOf(right, task), shape.out, col),
                   Target::of(output, task).at(rows.begin, col));
  }
};

}  // namespace

void convolve(mn_device* device, int32_t form, int32_t side, int32_t one_hot, const mn_tensor* left,
              const mn_tensor* right, const mn_output* output) {
  const Convolution call{Geometry::of(form, side, *right, *output), *left, *right, *output};
  if (convolveDirectly(gpu(device), form, one_hot != 0, call)) {
    return;
  }
  if (form == MN_INPUT_GRADIENT) {
    multiply(gpu(device), InputGradient{{call}});
  } else if (form == MN_WEIGHT_GRADIENT) {
    multiply(gpu(device), WeightGradient{{call}});
  } else {
    multiply(gpu(device), Forward{{call}});
  }
}

}  // namespace metanav::gpu
