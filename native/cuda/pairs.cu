// Products in which a row meets other rows one by one: low-rank corrections, and the band of attention.
#include "cuda/quad.cuh"
#include "math/pairs.h"

namespace metanav::gpu {
namespace {

constexpr int kWarps = kThreads / kWarp;
constexpr int64_t kStripCols = int64_t{4} * kThreads;

// The pairs that a block has listed, in shared memory.
struct Pairs {
  const float* keys[kThreads];
  const float* values[kThreads];
  float products[kThreads];
};

// A warp takes each inner product, and then each thread adds its quad of every value. It is a barrier too.
MN_DEVICE float4 addPairs(float4 sum, int count, const float* row, int64_t depth, int64_t col, int64_t cols) {
  Pairs& pairs = *shared<Pairs>();
  __syncthreads();
  for (int pair = warp(); pair < count; pair += kWarps) {
    float product = 0;
#pragma unroll 8
    for (int64_t k = lane(); k < depth; k += kWarp) {
      product += row[k] * pairs.keys[pair][k];
    }
    product = warpSum(product);
    if (lane() == 0) {
      pairs.products[pair] = product;
    }
  }
  __syncthreads();
  for (int pair = 0; pair < count && col < cols; ++pair) {
    sum = sum + Quads::load(pairs.values[pair] + col, cols - col) * pairs.products[pair];
  }
  __syncthreads();
  return sum;
}

// A block takes a strip of one row.
__global__ void __launch_bounds__(kThreads)
    addLowRank(const mn_tensor left, const mn_tensor parts, const __grid_constant__ mn_output output) {
  const Span rows = rowsOf(left, kAllTasks);
  const int64_t cols = output.out.cols;
  const int64_t strips = ceilDiv(cols, kStripCols);
  for (int64_t item = blockIdx.x; item < rows.count * strips; item += gridDim.x) {
    const int64_t row = rows.begin + item / strips;
    const int64_t col = item % strips * kStripCols + int64_t{4} * thread();
    const int64_t task = taskOf(left, row);
    const float* own = elements(left) + row * left.cols;
    float4 sum{};
    int listed = 0;
    for (int64_t number = 0; number < parts.rows; ++number) {
      const LowRankPart part = elements<LowRankPart>(parts)[number];
      const Span met = part.rowsOf(task);
      for (int64_t other = met.begin; other < met.end(); ++other) {
        if (thread() == listed) {
          shared<Pairs>()->keys[listed] = part.keys + other * left.cols;
          shared<Pairs>()->values[listed] = part.values + other * cols;
        }
        if (++listed == kThreads) {
          sum = addPairs(sum, listed, own, left.cols, col, cols);
          listed = 0;
        }
      }
    }
    sum = addPairs(sum, listed, own, left.cols, col, cols);
    if (col < cols) {
      QuadTarget::of(output, task).write(row - rowsOf(left, task).begin, col, sum, cols - col);
    }
  }
}

MN_DEVICE float4 scoresAt(const Band& band, int64_t query, int64_t distance, const float* own, const float* keys,
                          int64_t stride) {
  float scores[4] = {};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int64_t k = 0; k < band.width && distance + i < band.reach(query); ++k) {
      scores[i] += own[k] * keys[(query + band.lead - distance - i) * stride + k];
    }
  }
  return {scores[0], scores[1], scores[2], scores[3]};
}

// A thread takes a quad of one head.
template <int kForm>
__global__ void multiplyBand(const int64_t heads, const mn_tensor left, const mn_tensor right,
                             const __grid_constant__ mn_output output) {
  const int64_t cols = output.out.cols / heads;
  forEachVector<Quads>(output.out, cols, [&](int64_t task, int64_t line, int64_t col) {
    const Band band(kForm, static_cast<int32_t>(heads), left, right, output.out, task);
    const int64_t row = line / heads;
    const float* first = matrixOf(left, task) + line % heads * (left.cols / heads);
    const float* second = matrixOf(right, task) + line % heads * band.width;
    float4 sum{};
    if constexpr (kForm == MN_SCORES) {
      sum = scoresAt(band, row, col, first + row * left.cols, second, right.cols);
    } else if constexpr (kForm == MN_MIX) {
      for (int64_t distance = 0; distance < band.reach(row); ++distance) {
        const float* key = second + (row + band.lead - distance) * right.cols;
        sum = sum + Quads::load(key + col, cols - col) * first[row * left.cols + distance];
      }
    } else {
      const Span met = band.queriesOf(row);
      for (int64_t query = met.begin; query < met.end(); ++query) {
        const float weight = first[query * left.cols + query + band.lead - row];
        sum = sum + Quads::load(second + query * right.cols + col, cols - col) * weight;
      }
    }
    QuadTarget::of(output, task).write(row, line % heads * cols + col, sum, cols - col);
  });
}

}  // namespace

void low_rank(mn_device* device, const mn_tensor* left, const mn_tensor* parts, const mn_output* output) {
  const Grid grid{left->expected * ceilDiv(output->out.cols, kStripCols), kThreads, sizeof(Pairs)};
  gpu(device).launch(addLowRank, grid, *left, *parts, *output);
}

void band(mn_device* device, int32_t form, int32_t heads, const mn_tensor* left, const mn_tensor* right,
          const mn_output* output) {
  gpu(device).launch(form == MN_SCORES ? multiplyBand<MN_SCORES>
                     : form == MN_MIX  ? multiplyBand<MN_MIX>
                                       : multiplyBand<MN_SPREAD>,
                     gpu(device).gridFor(expectedThreads<Quads>(output->out, output->out.cols / heads)), heads, *left,
                     *right, *output);
}

}  // namespace metanav::gpu
