// The grouped matrix product.
#include "cuda/tiles.cuh"

namespace metanav::gpu {
namespace {

template <int kForm, class Shape>
struct Product {
  using Tile = Shape;

  mn_tensor left;
  mn_tensor right;
  mn_output output;

  MN_INLINE Slots<Tile::kRows> rowTiles() const { return {output.out, mergesTasks(right, output), 1}; }
  MN_INLINE int64_t colTiles() const { return ceilDiv(output.out.cols, Tile::kCols); }

  int64_t expectedTiles() const { return rowTiles().expectedCount() * colTiles(); }
  int64_t expectedDepth() const {
    return kForm == MN_TRANSPOSE_LEFT ? right.expected / matrixCount(output.out) : left.cols;
  }
  MN_DEVICE int64_t tiles() const { return rowTiles().count() * colTiles(); }

  MN_DEVICE auto piece(int64_t tile) const {
    const auto [task, rows] = rowTiles()[tile / colTiles()];
    const int64_t col = tile % colTiles() * Tile::kCols;
    const int64_t rightRows = rowsOf(right, task).count;
    const int64_t cols = kForm == MN_TRANSPOSE_RIGHT ? rightRows : output.out.cols;
    return pieceOf(rows.count, smaller<int64_t>(Tile::kCols, cols - col),
                   kForm == MN_TRANSPOSE_RIGHT ? left.cols : rightRows,
                   matrixOperand<kForm != MN_TRANSPOSE_LEFT>(matrixOf(left, task), left.cols, rows.begin),
                   matrixOperand<kForm == MN_TRANSPOSE_RIGHT>(matrixOf(right, task), right.cols, col),
                   Target::of(output, task).at(rows.begin, col));
  }
};

// Large tiles read less for their arithmetic. They pay where they are mostly full, and fill the device.
template <int kForm>
void multiplyForm(CudaDevice& device, const mn_tensor& left, const mn_tensor& right, const mn_output& output) {
  const Product<kForm, LargeTile> large{left, right, output};
  const int64_t tiles = large.expectedTiles();
  const bool mostlyFull = 2 * output.out.expected * output.out.cols > tiles * LargeTile::kRows * LargeTile::kCols;
  if (mostlyFull && 2 * tiles >= int64_t{3} * device.multiprocessors) {
    multiply(device, large);
  } else {
    multiply(device, Product<kForm, SmallTile>{left, right, output});
  }
}

}  // namespace

void product(mn_device* device, int32_t form, const mn_tensor* left, const mn_tensor* right, const mn_output* output) {
  (form == MN_PLAIN             ? multiplyForm<MN_PLAIN>
   : form == MN_TRANSPOSE_RIGHT ? multiplyForm<MN_TRANSPOSE_RIGHT>
                                : multiplyForm<MN_TRANSPOSE_LEFT>)(gpu(device), *left, *right, *output);
}

}  // namespace metanav::gpu
