// Broadcasts, their sums, and inner products.
#include "cuda/fold.cuh"
#include "cuda/quad.cuh"

namespace metanav::gpu {
namespace {

// A long sum is cut into parts, of at least this many terms for each thread.
constexpr int64_t kLeastTerms = 16;

__global__ void repeatPieces(const mn_tensor source, const mn_tensor scale, const __grid_constant__ mn_output output) {
  const int64_t width = source.cols;
  forEachVector<Strips>(output.out, width, [&](int64_t task, int64_t line, int64_t col) {
    const float factor = present(scale) ? elements(scale)[task] : 1;
    const Strip value = Strips::load(matrixOf(source, task) + (isRow(source) ? 0 : line * width) + col, width - col);
    Target target = Target::of(output, task);
    target.stride = target.addendStride = width;
    target.write(line, col, factor == 0 ? Strip{} : value * factor, width - col);
  });
}

// A block takes `across` quads of the output's `size` floats, and its other threads share the pieces. With several
// parts, the output has a row of partial sums for each.
__global__ void foldPieces(const mn_tensor source, const __grid_constant__ mn_output output, const int64_t size,
                           const int64_t across, const int64_t parts) {
  const int64_t strips = ceilDiv(size, 4 * across);
  const int64_t down = kThreads / across;
  for (int64_t item = blockIdx.x; item < matrixCount(output.out) * parts * strips; item += gridDim.x) {
    const int64_t task = output.out.tasks == 0 ? kAllTasks : item / (parts * strips);
    const int64_t part = item / strips % parts;
    const int64_t col = (item % strips * across + thread() % across) * 4;
    const int64_t pieces = col < size ? rowsOf(source, task).count * source.cols / size : 0;
    const float* from = matrixOf(source, task) + col;
    float4 sum{};
    for (int64_t piece = part * down + thread() / across; piece < pieces; piece += 4 * parts * down) {
      const auto quad = [&](int64_t i) {
        const int64_t own = piece + i * parts * down;
        return own < pieces ? Quads::load(from + own * size, size - col) : float4{};
      };
      const float4 quads[4] = {quad(0), quad(1), quad(2), quad(3)};
      sum = sum + ((quads[0] + quads[1]) + (quads[2] + quads[3]));
    }
    for (int64_t half = kThreads / 2; half >= across; half /= 2) {
      shared<float4>()[thread()] = sum;
      __syncthreads();
      sum = thread() < half ? sum + shared<float4>()[thread() + half] : sum;
      __syncthreads();
    }
    if (thread() < across && col < size) {
      QuadTarget::of(output, task).write(0, part * size + col, sum, size - col);
    }
  }
}

// Writes [tasks, parts] partial sums, or the results if there is one part.
__global__ void dotParts(const mn_tensor left, const mn_tensor right, const __grid_constant__ mn_output output,
                         const int64_t parts) {
  for (int64_t item = blockIdx.x; item < matrixCount(left) * parts; item += gridDim.x) {
    const int64_t task = item / parts;
    const int64_t count = rowsOf(left, task).count * left.cols;
    const float* first = matrixOf(left, task);
    const float* second = matrixOf(right, task);
    double sum = 0;
    for (int64_t i = (item % parts * kThreads + thread()) * 4; i < count; i += parts * kThreads * 4) {
      const float4 a = Quads::load(first + i, count - i);
      const float4 b = Quads::load(second + i, count - i);
      sum += (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
    }
    sum = blockSum(sum);
    if (thread() == 0) {
      QuadTarget::of(output, task).write(0, item % parts, {static_cast<float>(sum), 0, 0, 0}, 1);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the partial sums
void foldParts(CudaDevice& device, const mn_tensor& source, const mn_output& output, bool maySplit) {
  const int64_t matrices = matrixCount(output.out);
  const int64_t size = output.out.rows / matrices * output.out.cols;
  const int64_t pieces = source.expected * source.cols / size / matrices;
  int64_t across = 1;
  while (4 * across < size && across < (pieces > kLeastTerms ? kWarp : kThreads)) {
    across *= 2;
  }
  const int64_t blocks = matrices * ceilDiv(size, 4 * across);
  const int64_t parts = maySplit ? partsFor(device, blocks, pieces * across / kThreads) : 1;
  const mn_output sums = parts == 1 ? output : partialSums(device, output.out, parts, size);
  device.launch(foldPieces, {blocks * parts, kThreads, kThreads * sizeof(float4)}, source, sums, size, across, parts);
  if (parts > 1) {
    foldParts(device, sums.out, output, false);
  }
}

}  // namespace

int64_t partsFor(const CudaDevice& device, int64_t blocks, int64_t terms) {
  return larger<int64_t>(1, smaller(terms / kLeastTerms, 4 * device.multiprocessors / blocks));
}

mn_output partialSums(CudaDevice& device, const mn_tensor& out, int64_t parts, int64_t size) {
  mn_tensor sums = sharedMatrix(device.scratch<float>(matrixCount(out) * parts * size), matrixCount(out) * parts, size);
  sums.tasks = out.tasks;
  return {sums, {}, {}, 0};
}

void addParts(CudaDevice& device, const mn_output& parts, const mn_output& output) {
  foldParts(device, parts.out, output, false);
}

void repeat(mn_device* device, const mn_tensor* source, const mn_tensor* scale, const mn_output* output) {
  gpu(device).launch(repeatPieces, gpu(device).gridFor(expectedThreads<Strips>(output->out, source->cols)), *source,
                     *scale, *output);
}

void fold(mn_device* device, const mn_tensor* source, const mn_output* output) {
  foldParts(gpu(device), *source, *output, true);
}

void dot(mn_device* device, const mn_tensor* left, const mn_tensor* right, const mn_output* output) {
  const int64_t tasks = matrixCount(*left);
  const int64_t parts = partsFor(gpu(device), tasks, left->expected * left->cols / tasks / kThreads / 4);
  const mn_output sums = parts == 1 ? *output : partialSums(gpu(device), output->out, parts, 1);
  gpu(device).launch(dotParts, {tasks * parts}, *left, *right, sums, parts);
  if (parts > 1) {
    addParts(gpu(device), sums, *output);
  }
}

}  // namespace metanav::gpu
