// What a back end gives to the C interface: a table of kernels and, for a GPU, their queue.
#pragma once

#include <cstdint>

#include "metanav.h"

// Applies X to the name of every kernel.
// clang-format off
#define MN_KERNELS(X)                                                                      \
  X(product) X(convolve) X(gather) X(segment_sum) X(select) X(repeat) X(fold) X(dot)       \
  X(step_bound) X(loss_terms) X(loss_gradient) X(loss_curvature) X(advantages) X(adam)     \
  X(inequality) X(task_weights) X(distinct) X(walk) X(collect) X(fill) X(peak)            \
  X(low_rank) X(band) X(remap) X(rowwise) X(look_ahead)
// clang-format on

namespace metanav {

template <class Declared>
struct WithoutStatus;
template <class... Arguments>
struct WithoutStatus<int32_t(Arguments...)> {
  using Type = void(Arguments...);
};

// A kernel has the arguments of its C function, and throws std::bad_alloc in place of a status.
#define MN_KERNEL_TYPE(name) ::metanav::WithoutStatus<decltype(mn_##name)>::Type

struct KernelTable {
#define MN_FIELD(name) MN_KERNEL_TYPE(name) * name;
  MN_KERNELS(MN_FIELD)
#undef MN_FIELD
};

}  // namespace metanav

struct mn_device {
  explicit mn_device(const metanav::KernelTable& table) : kernels(table) {}
  mn_device(const mn_device&) = delete;
  mn_device& operator=(const mn_device&) = delete;
  virtual ~mn_device() = default;

  // Called after each kernel, with its status so far.
  virtual int32_t finishCall(int32_t status) noexcept { return status; }

  const metanav::KernelTable& kernels;
};

namespace metanav {

// metanav.h gives the contracts, under mn_queue_*.
struct QueuedDevice : mn_device {
  using mn_device::mn_device;
  using Opener = QueuedDevice*(int32_t version, int64_t stream, int32_t multiprocessors, int32_t arithmetic);

  virtual int64_t length() const noexcept = 0;
  virtual uint64_t hash(int32_t half) const noexcept = 0;
  virtual int32_t issue(int64_t first, int64_t end) const noexcept = 0;
  virtual void clear() noexcept = 0;
  virtual int64_t scratchNeeded() const noexcept = 0;
  virtual void setScratch(int64_t address, int64_t bytes, int64_t counters) noexcept = 0;
  virtual void mark(const char* name) const noexcept = 0;
};

}  // namespace metanav
