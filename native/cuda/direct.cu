// The convolutions that a tiled product would mostly fill with zeros. They add in float32 at every precision.
#include "cuda/fold.cuh"
#include "cuda/patches.cuh"

namespace metanav::gpu {
namespace {

constexpr int64_t kMostChannelPairs = 128;
constexpr int64_t kMostClasses = 256;
// With a bin for each class and thread, in what every GPU gives to a block.
constexpr int64_t kMostBins = 24 << 10;
constexpr int64_t kUsualBins = 12 << 10;
constexpr int kPixelsAtOnce = 16;

// Where an output pixel's patch starts, in pixels from its task's first.
MN_DEVICE int64_t cornerOf(Geometry shape, int64_t pixel) {
  const int64_t within = pixel % shape.outPixels();
  return (pixel / shape.outPixels() * shape.side + within / shape.outSide()) * shape.side + within % shape.outSide();
}

MN_DEVICE int64_t placeOfTap(Geometry shape, int64_t tap) { return tap / kKernelSide * shape.side + tap % kKernelSide; }

// Over one-hot input, a convolution is a gather of nine rows.
__global__ void oneHotForward(const __grid_constant__ Convolution call) {
  const Geometry shape = call.shape;
  forEachVector<Quads>(call.output.out, shape.out, [&](int64_t task, int64_t pixel, int64_t col) {
    const uint8_t* patch = matrixOf<uint8_t>(call.left, task) + cornerOf(shape, pixel);
    const float* table = matrixOf(call.right, task) + col;
    const auto addRows = [&](const auto& load) {
      float4 sum{};
#pragma unroll
      for (int64_t tap = 0; tap < kTaps; ++tap) {
        sum = sum + load(table + shape.weightRow(tap, patch[placeOfTap(shape, tap)]) * shape.out);
      }
      return sum;
    };
    // Without a test before each load, all nine are under way at once.
    const float4 sum = shape.out % 4 == 0 && isAligned(table)
                           ? addRows([](const float* row) { return quadAt(row); })
                           : addRows([&](const float* row) { return Quads::load(row, shape.out - col); });
    QuadTarget::of(call.output, task, shape.out).write(pixel, col, sum, shape.out - col);
  });
}

// A block takes `across` output channels, for some of a task's pixels. A thread takes one tap of one channel, and has a
// bin for each class. Where the block holds several such teams, they share its pixels.
struct Binning {
  Convolution call;
  int64_t across;
  int64_t parts;

  MN_INLINE int64_t classes() const { return smaller(call.shape.in, kMostClasses); }
  MN_INLINE int64_t strips() const { return ceilDiv(call.shape.out, across); }
  MN_INLINE int64_t team() const { return kTaps * across; }
};

__global__ void oneHotWeightGradient(const __grid_constant__ Binning work) {
  const Convolution& call = work.call;
  const Geometry shape = call.shape;
  const auto corners = patches(shape, 1);
  const int threads = static_cast<int>(blockDim.x);
  const int team = static_cast<int>(work.team());
  const int teams = threads / team;
  const int classes = static_cast<int>(work.classes());
  const int across = static_cast<int>(work.across);
  const int tap = thread() % team / across;
  for (int64_t item = blockIdx.x; item < call.left.tasks * work.parts * work.strips(); item += gridDim.x) {
    const int64_t task = item / (work.parts * work.strips());
    const int64_t part = item / work.strips() % work.parts;
    const int64_t col = item % work.strips() * across + thread() % across;
    const bool works = col < shape.out && thread() < teams * team;
    const int64_t pixels = works ? rowsOf(call.left, task).count * shape.outPixels() : 0;
    const uint8_t* labels = matrixOf<uint8_t>(call.left, task) + placeOfTap(shape, tap);
    const float* slopes = matrixOf(call.right, task) + col;
    float* bins = shared<float>() + thread();
    for (int bin = 0; bin < classes * threads; bin += threads) {
      bins[bin] = 0;
    }
    for (int64_t first = (part * teams + thread() / team) * kPixelsAtOnce; first < pixels;
         first += work.parts * teams * kPixelsAtOnce) {
      int places[kPixelsAtOnce];
      float values[kPixelsAtOnce];
#pragma unroll
      for (int i = 0; i < kPixelsAtOnce; ++i) {
        const int64_t pixel = smaller(first + i, pixels - 1);
        places[i] = smaller<int>(labels[corners(static_cast<int>(pixel))], classes - 1) * threads;
        values[i] = slopes[pixel * shape.out];
      }
#pragma unroll
      for (int i = 0; i < kPixelsAtOnce; ++i) {
        bins[places[i]] += first + i < pixels ? values[i] : 0;
      }
    }
    __syncthreads();
    float* sums = matrixOf(call.output.out, task) + (part * kTaps + tap) * shape.in * shape.out + col;
    for (int64_t label = thread() / team; label < shape.in && works; label += teams) {
      float sum = 0;
      for (int own = thread() % team; own < teams * team && label < classes; own += team) {
        sum += shared<float>()[label * threads + own];
      }
      sums[label * shape.out] = sum;
    }
    __syncthreads();
  }
}

void binWeightGradient(CudaDevice& device, const Convolution& call) {
  Binning work{call, 0, 0};
  const int64_t threads = smaller(kTaps, kMostBins / work.classes() / kWarp) * kWarp;
  work.across = smaller(call.shape.out, threads / kTaps);
  const int64_t blocks = call.left.tasks * work.strips();
  const int64_t pixels = call.left.expected / call.left.tasks * call.shape.outPixels();
  work.parts = partsFor(device, 2 * blocks, pixels / (threads / work.team()) / 8);
  work.call.output = partialSums(device, call.output.out, work.parts, kTaps * call.shape.in * call.shape.out);
  // A larger size becomes the kernel's limit for the whole process, so all callers must ask for the same.
  const int64_t bins = work.classes() * threads;
  const int64_t sharedBytes = 4 * (bins > kUsualBins ? kMostBins : bins);
  device.launch(oneHotWeightGradient, {blocks * work.parts, threads, sharedBytes}, work);
  addParts(device, work.call.output, call.output);
}

// A thread takes a quad of one pixel's channels.
__global__ void narrowForward(const __grid_constant__ Convolution call) {
  const Geometry shape = call.shape;
  const auto in = static_cast<int>(shape.in);
  const auto out = static_cast<int>(shape.out);
  forEachVector<Quads>(call.output.out, out, [&](int64_t task, int64_t pixel, int64_t col) {
    const float* patch = matrixOf(call.left, task) + cornerOf(shape, pixel) * in;
    const float* weights = matrixOf(call.right, task) + col;
    float4 sum{};
    for (int channel = 0; channel < in; channel += 4) {
#pragma unroll
      for (int tap = 0; tap < kTaps; ++tap) {
        const float4 x = quadAt(patch + placeOfTap(shape, tap) * in + channel);
        const auto row = [&](int i) {
          const int offset = (tap * in + channel + i) * out;
          return quadAt(weights + offset);
        };
        sum = sum + row(0) * x.x + row(1) * x.y + row(2) * x.z + row(3) * x.w;
      }
    }
    QuadTarget::of(call.output, task, out).write(pixel, col, sum, 4);
  });
}

MN_DEVICE float addProducts(float sum, float4 a, float4 b) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

__global__ void narrowInputGradient(const __grid_constant__ Convolution call) {
  const Geometry shape = call.shape;
  const auto in = static_cast<int>(shape.in);
  const auto out = static_cast<int>(shape.out);
  const auto outSide = static_cast<int>(shape.outSide());
  forEachVector<Quads>(call.output.out, in, [&](int64_t task, int64_t pixel, int64_t col) {
    const int64_t frame = pixel / (shape.side * shape.side);
    const auto within = static_cast<int>(pixel % (shape.side * shape.side));
    const int down = within / static_cast<int>(shape.side);
    const int across = within % static_cast<int>(shape.side);
    const float* slopes = matrixOf(call.left, task) + frame * call.left.cols;
    const float* weights = matrixOf(call.right, task) + col * out;
    float4 sum{};
    for (int channel = 0; channel < out; channel += 4) {
#pragma unroll
      for (int tap = 0; tap < kTaps; ++tap) {
        const int y = down - tap / int{kKernelSide};
        const int x = across - tap % int{kKernelSide};
        const bool reads = y >= 0 && y < outSide && x >= 0 && x < outSide;
        const float4 slope = reads ? quadAt(slopes + (int64_t{y} * outSide + x) * out + channel) : float4{};
        const auto row = [&](int i) { return quadAt(weights + int64_t{(tap * in + i) * out + channel}); };
        sum = {addProducts(sum.x, slope, row(0)), addProducts(sum.y, slope, row(1)), addProducts(sum.z, slope, row(2)),
               addProducts(sum.w, slope, row(3))};
      }
    }
    QuadTarget::of(call.output, task).write(frame, int64_t{within} * in + col, sum, 4);
  });
}

bool isNarrow(const Convolution& call) {
  return call.shape.in * call.shape.out <= kMostChannelPairs && (call.shape.in | call.shape.out) % 4 == 0 &&
         isAligned(elements(call.left)) && isAligned(elements(call.right));
}

}  // namespace

bool convolveDirectly(CudaDevice& device, int32_t form, bool oneHot, const Convolution& call) {
  if (form == MN_WEIGHT_GRADIENT && oneHot) {
    binWeightGradient(device, call);
  } else if (form == MN_FORWARD && (oneHot || isNarrow(call))) {
    device.launch(oneHot ? oneHotForward : narrowForward,
                  device.gridFor(expectedThreads<Quads>(call.output.out, call.shape.out)), call);
  } else if (form == MN_INPUT_GRADIENT && isNarrow(call)) {
    device.launch(narrowInputGradient, device.gridFor(expectedThreads<Quads>(call.output.out, call.shape.in)), call);
  } else {
    return false;
  }
  return true;
}

}  // namespace metanav::gpu
