// Long sums, cut into parts for several blocks. A fold then adds the parts in a fixed order.
#pragma once

#include "cuda/device.cuh"

namespace metanav::gpu {

// How many parts fill the device, given the blocks that one part takes and the terms of each of their threads.
int64_t partsFor(const CudaDevice& device, int64_t blocks, int64_t terms);

// Where the parts go: for each of out's matrices, a row of `size` floats of scratch for each part.
mn_output partialSums(CudaDevice& device, const mn_tensor& out, int64_t parts, int64_t size);

void addParts(CudaDevice& device, const mn_output& parts, const mn_output& output);

}  // namespace metanav::gpu
