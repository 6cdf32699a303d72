// What an income needs to know of the others in its vector: its rank, or its group's sums.
#pragma once

#include "cuda/block.cuh"
#include "math/inequality.h"

namespace metanav::gpu {

// By each income's row. Null where they haven't been sorted out, and each income must search its vector.
struct Peers {
  int32_t* ranks;  // the incomes below it, less those above it
  uint32_t* groupOf;
  Group* groups;
};

// Queues the sorts that find the peers that the measure needs.
Peers findPeers(CudaDevice& device, const mn_measure& measure, const mn_tensor& incomes, const mn_tensor& direction);

}  // namespace metanav::gpu
