// The tiled product that matrices and convolutions share: a block multiplies one tile at a time.
//
// A Problem has, for its Tile: expectedTiles() and expectedDepth() on the host, and tiles() and piece(tile) on the
// device. Where the tiles are too few to fill the device, their depth is split between blocks, and the last block to
// finish a tile adds the parts in order.
#pragma once

#include <algorithm>

#include "cuda/engines.cuh"

namespace metanav::gpu {

constexpr int kMaxParts = 32;
constexpr int kLeastPartDepth = 128;
constexpr int64_t kPartsPerMultiprocessor = 2;
constexpr int kStages = 4;
constexpr int kJobBytes = 256;

// Warps lie two down and kAcross across, and each takes a column of kWarpBlocks blocks.
template <int kWarpBlocks, int kAcross, int kAtOnce>
struct TileOf {
  static constexpr int kBlocks = kWarpBlocks;
  static constexpr int kRows = 2 * kBlocks * kBlock;
  static constexpr int kCols = kAcross * kBlock;
  static constexpr int kThreads = 2 * kAcross * kWarp;
  static constexpr int kPerMultiprocessor = kAtOnce;
  static constexpr int kLeftBytes = Stage<true, kRows>::kBytes;
  static constexpr int kStageBytes = kLeftBytes + Stage<true, kCols>::kBytes;
  // The finished tile takes the stages' place.
  static constexpr int kStride = kCols + 4;
  static constexpr int kFloats = std::max(kStages * kStageBytes / 4, kRows* kStride);

  static MN_DEVICE int warpRow() { return warp() / kAcross * kBlocks * kBlock; }
  static MN_DEVICE int warpCol() { return warp() % kAcross * kBlock; }
};

// More blocks on a multiprocessor would leave too few registers for split products.
using SmallTile = TileOf<1, 2, 3>;
using LargeTile = TileOf<2, 2, 2>;

// target [rows, cols] = left [rows, depth] * right [depth, cols].
template <class Left, class Right>
struct Piece {
  int rows;
  int cols;
  int depth;
  Left left;
  Right right;
  Target target;
};

template <class Left, class Right>
MN_DEVICE Piece<Left, Right> pieceOf(int64_t rows, int64_t cols, int64_t depth, Left left, Right right, Target target) {
  return {static_cast<int>(rows), static_cast<int>(cols), static_cast<int>(depth), left, right, target};
}

// What a block does next: the depths [from, end) of a piece, which are one of its parts. It lies in shared memory.
template <class Piece>
struct Job {
  Piece piece;
  int from;
  int end;
  int part;
  int parts;    // 0 if there is nothing to do
  float* sums;  // the parts'
  int32_t* finished;
  int flag;
};

// Leaves the product in shared memory, as a tile of kStride columns.
template <int kArithmetic, class Tile, class Left, class Right>
MN_DEVICE void multiplyPiece(const Job<Piece<Left, Right>>& job) {
  const auto& piece = job.piece;
  const int from = job.from;
  using LeftFeeder = Feeder<Left, Tile::kRows, Tile::kThreads>;
  using RightFeeder = Feeder<Right, Tile::kCols, Tile::kThreads>;
  using LeftStage = typename LeftFeeder::Into;
  using RightStage = typename RightFeeder::Into;
  const LeftFeeder left(piece.left, piece.rows, 0);
  const RightFeeder right(piece.right, piece.cols, Tile::kLeftBytes);
  const Engine<kArithmetic, LeftStage, RightStage> engine(LeftStage::byteOf(Tile::warpRow(), 0),
                                                          Tile::kLeftBytes + RightStage::byteOf(Tile::warpCol(), 0));
  const int steps = (job.end - from + kStageDepth - 1) / kStageDepth;
  const int wholeSteps = piece.left.inQuads && piece.right.inQuads ? (job.end - from) / kStageDepth : 0;
  const bool hasWork = Tile::warpRow() < piece.rows && Tile::warpCol() < piece.cols;
  const auto stageOf = [](unsigned step) { return step % kStages * Tile::kStageBytes; };
  BlockSums sums[Tile::kBlocks] = {};
#pragma unroll 1
  for (int ahead = 0; ahead < steps + kStages - 1; ++ahead) {
    if (ahead >= kStages - 1) {
      awaitCopies<kStages - 2>();
      __syncthreads();
    }
    if (ahead < wholeSteps) {
      left.loadWhole(stageOf(ahead), from + ahead * kStageDepth);
      right.loadWhole(stageOf(ahead), from + ahead * kStageDepth);
    } else if (ahead < steps) {
      left.load(stageOf(ahead), piece.rows, from + ahead * kStageDepth, job.end);
      right.load(stageOf(ahead), piece.cols, from + ahead * kStageDepth, job.end);
    }
    commitCopies();
    if (ahead >= kStages - 1 && hasWork) {
      engine.add(sums, stageOf(ahead + 1));
    }
  }
  __syncthreads();
#pragma unroll
  for (int block = 0; block < Tile::kBlocks; ++block) {
    const int corner = (Tile::warpRow() + block * kBlock) * Tile::kStride + Tile::warpCol();
    writeBlock<LeftStage, RightStage>(sums[block], shared<float>() + corner, Tile::kStride);
  }
  __syncthreads();
}

template <class Tile>
MN_DEVICE Strip ownStrip(int row, int col) {
  const int first = row * Tile::kStride + col;
  return Strip::of([&](int /*i*/, int apart) { return quadAt(shared<float>() + first + apart); });
}

// Calls body(row, col) on one thread for each strip.
template <class Tile, class Body>
MN_DEVICE void forEachTileStrip(int rows, int cols, const Body& body) {
  constexpr int kSharers = Tile::kCols / Strip::kApart;
  const auto col = static_cast<int>(Strips::colOf(thread() % kSharers));
#pragma unroll 1
  for (int row = thread() / kSharers; row < rows && col < cols; row += Tile::kThreads / kSharers) {
    body(row, col);
  }
}

// Whether this block is the last to leave its part of a tile.
template <class Tile, class Piece>
MN_DEVICE bool leavePart(Job<Piece>& job) {
  const int cols = job.piece.cols;
  forEachTileStrip<Tile>(job.piece.rows, cols, [&](int row, int col) {
    const int place = (job.part * Tile::kRows + row) * Tile::kCols + col;
    Strips::store(job.sums + place, ownStrip<Tile>(row, col), roundUp(cols - col, 4));
  });
  return arrivesLast(job.finished, job.parts, job.flag);
}

template <class Tile, class Piece>
MN_DEVICE void writeTile(const Job<Piece>& job) {
  const Target target = job.piece.target;
  const int cols = job.piece.cols;
  const int parts = job.parts == 1 ? 0 : job.parts;
  const float* sums = job.sums;
  forEachTileStrip<Tile>(job.piece.rows, cols, [&](int row, int col) {
    Strip sum = parts == 0 ? ownStrip<Tile>(row, col) : Strip{};
#pragma unroll 4
    for (int part = 0; part < parts; ++part) {
      const int place = (part * Tile::kRows + row) * Tile::kCols + col;
      sum = sum + Strip::of([&](int /*i*/, int apart) {
              return col + apart < cols ? __ldcg(reinterpret_cast<const float4*>(sums + place + apart)) : float4{};
            });
    }
    target.write(row, col, sum, cols - col);
  });
}

// Room for the parts of split tiles, one for each of `blocks`.
struct Parts {
  float* sums;
  int32_t* finished;
  int64_t blocks;
};

template <class Problem>
using JobOf = Job<decltype(std::declval<Problem>().piece(0))>;

template <class Problem>
MN_DEVICE JobOf<Problem> planJob(const Problem& problem, const Parts& room, unsigned item, unsigned splits) {
  const auto piece = problem.piece(item / splits);
  const int part = static_cast<int>(item % splits);
  const int share = larger(0, piece.depth - 1) / static_cast<int>(splits);
  const int each = larger(int{kLeastPartDepth}, (share / kStageDepth + 1) * kStageDepth);
  const int parts = piece.depth <= each ? 1 : (piece.depth - 1) / each + 1;
  const bool exists = piece.rows > 0 && piece.cols > 0 && part < parts;
  const int64_t firstPart = parts > 1 ? item - part : 0;
  return {piece,
          exists ? part * each : 0,
          part + 1 < parts ? (part + 1) * each : piece.depth,
          part,
          exists ? parts : 0,
          room.sums + firstPart * Problem::Tile::kRows * Problem::Tile::kCols,
          room.finished + firstPart,
          0};
}

template <class Problem, int kArithmetic>
__global__ void __launch_bounds__(Problem::Tile::kThreads, Problem::Tile::kPerMultiprocessor)
    multiplyTiles(const __grid_constant__ Problem problem, const Parts room) {
  using Tile = typename Problem::Tile;
  static_assert(sizeof(JobOf<Problem>) <= kJobBytes);
  auto& job = *reinterpret_cast<JobOf<Problem>*>(shared<float>() + Tile::kFloats);
  const auto tiles = static_cast<unsigned>(problem.tiles());
  const unsigned splits =
      larger(1U, smaller(unsigned{kMaxParts}, static_cast<unsigned>(room.blocks) / larger(tiles, 1U)));
  for (unsigned item = blockIdx.x; item < tiles * splits; item += gridDim.x) {
    if (thread() == 0) {
      job = planJob(problem, room, item, splits);
    }
    __syncthreads();
    if (job.parts > 0) {
      multiplyPiece<kArithmetic, Tile>(job);
      if (job.parts == 1 || leavePart<Tile>(job)) {
        writeTile<Tile>(job);
      }
    }
    __syncthreads();
  }
}

template <class Problem>
void multiply(CudaDevice& device, const Problem& problem) {
  using Tile = typename Problem::Tile;
  const int64_t tiles = problem.expectedTiles();
  const auto mostParts = larger<int64_t>(1, smaller<int64_t>(kMaxParts, problem.expectedDepth() / kLeastPartDepth));
  const int64_t blocks =
      mostParts == 1 ? 0 : smaller(tiles * mostParts, kPartsPerMultiprocessor * device.multiprocessors);
  auto* sums = device.scratch<float>(blocks * Tile::kRows * Tile::kCols);
  const Parts room{sums, device.countersOf(sums), blocks};
  constexpr void (*kKernels[])(Problem, Parts) = {multiplyTiles<Problem, MN_FP32>, multiplyTiles<Problem, MN_TF32>,
                                                  multiplyTiles<Problem, MN_BF16>,
                                                  multiplyTiles<Problem, MN_SPLIT_TF32>};
  device.launch(kKernels[device.arithmetic], {larger(tiles, blocks), Tile::kThreads, 4 * Tile::kFloats + kJobBytes},
                problem, room);
}

}  // namespace metanav::gpu
