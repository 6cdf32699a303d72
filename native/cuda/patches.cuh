// Where the 3x3 patches of channels-last images lie.
#pragma once

#include "cuda/operands.cuh"
#include "math/convolution.h"

namespace metanav::gpu {

struct Convolution {
  Geometry shape;
  mn_tensor left;
  mn_tensor right;
  mn_output output;
};

// The corner of each output pixel's patch, frame after frame.
MN_DEVICE auto patches(Geometry shape, int64_t channels) {
  return runs(shape.outPixels(), shape.side * shape.side * channels,
              runs(shape.outSide(), shape.side * channels, strided(channels)));
}

// The floats of one patch, from its corner.
MN_DEVICE auto withinPatch(Geometry shape, int64_t channels) {
  return runs(kKernelSide * channels, shape.side * channels, Adjacent{});
}

// Queues a convolution of class maps, or of images with too few channels to fill a tile. False for any other.
bool convolveDirectly(CudaDevice& device, int32_t form, bool oneHot, const Convolution& call);

}  // namespace metanav::gpu
