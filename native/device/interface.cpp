// The C interface: forwards each call to its device.
#include <cstring>
#include <new>

#include "device/device.h"
#include "math/tensor.h"

namespace {

template <class... Parameters, class... Arguments>
int32_t launch(void (*kernel)(Parameters...), mn_device* device, Arguments... arguments) {
  try {
    kernel(device, arguments...);
    return device->finishCall(MN_OK);
  } catch (const std::bad_alloc&) {
    return device->finishCall(MN_OUT_OF_MEMORY);
  }
}

metanav::QueuedDevice& queue(mn_device* device) { return *static_cast<metanav::QueuedDevice*>(device); }

}  // namespace

using metanav::pointer;

int32_t mn_version() { return MN_VERSION; }

void mn_close(mn_device* device) { delete device; }

void mn_copy_in(int64_t address, void* array, int64_t first_byte, int64_t bytes) {
  std::memcpy(pointer<void>(address), static_cast<char*>(array) + first_byte, bytes);
}

void mn_copy_out(int64_t address, void* array, int64_t first_byte, int64_t bytes) {
  std::memcpy(static_cast<char*>(array) + first_byte, pointer<void>(address), bytes);
}

mn_device* mn_queue_open(int64_t opener, int64_t stream, int32_t multiprocessors, int32_t arithmetic) {
  return pointer<metanav::QueuedDevice::Opener>(opener)(MN_VERSION, stream, multiprocessors, arithmetic);
}

int64_t mn_queue_length(mn_device* device) { return queue(device).length(); }

int64_t mn_queue_hash(mn_device* device, int32_t half) { return static_cast<int64_t>(queue(device).hash(half)); }

int32_t mn_queue_issue(mn_device* device, int64_t first, int64_t end) { return queue(device).issue(first, end); }

void mn_queue_clear(mn_device* device) { queue(device).clear(); }

int64_t mn_queue_scratch_needed(mn_device* device) { return queue(device).scratchNeeded(); }

void mn_queue_set_scratch(mn_device* device, int64_t address, int64_t bytes, int64_t counters) {
  queue(device).setScratch(address, bytes, counters);
}

void mn_queue_mark(mn_device* device, const char* name) { queue(device).mark(name); }

int32_t mn_fill(mn_device* device, int64_t address, int32_t byte_value, int64_t bytes) {
  return launch(device->kernels.fill, device, address, byte_value, bytes);
}

int32_t mn_peak(mn_device* device, int64_t rounds, const mn_tensor* out) {
  return launch(device->kernels.peak, device, rounds, out);
}

int32_t mn_product(mn_device* device, int32_t form, const mn_tensor* left, const mn_tensor* right,
                   const mn_output* output) {
  return launch(device->kernels.product, device, form, left, right, output);
}

int32_t mn_convolve(mn_device* device, int32_t form, int32_t side, int32_t one_hot, const mn_tensor* left,
                    const mn_tensor* right, const mn_output* output) {
  return launch(device->kernels.convolve, device, form, side, one_hot, left, right, output);
}

int32_t mn_gather(mn_device* device, const mn_tensor* source, const mn_tensor* index, const mn_output* output) {
  return launch(device->kernels.gather, device, source, index, output);
}

int32_t mn_segment_sum(mn_device* device, const mn_tensor* source, const mn_tensor* index, const mn_output* output) {
  return launch(device->kernels.segment_sum, device, source, index, output);
}

int32_t mn_select(mn_device* device, const mn_tensor* source, const mn_tensor* index, const mn_tensor* out) {
  return launch(device->kernels.select, device, source, index, out);
}

int32_t mn_repeat(mn_device* device, const mn_tensor* source, const mn_tensor* scale, const mn_output* output) {
  return launch(device->kernels.repeat, device, source, scale, output);
}

int32_t mn_fold(mn_device* device, const mn_tensor* source, const mn_output* output) {
  return launch(device->kernels.fold, device, source, output);
}

int32_t mn_dot(mn_device* device, const mn_tensor* left, const mn_tensor* right, const mn_output* output) {
  return launch(device->kernels.dot, device, left, right, output);
}

int32_t mn_low_rank(mn_device* device, const mn_tensor* left, const mn_tensor* parts, const mn_output* output) {
  return launch(device->kernels.low_rank, device, left, parts, output);
}

int32_t mn_band(mn_device* device, int32_t form, int32_t heads, const mn_tensor* left, const mn_tensor* right,
                const mn_output* output) {
  return launch(device->kernels.band, device, form, heads, left, right, output);
}

int32_t mn_remap(mn_device* device, const mn_tensor* source, const mn_tensor* map, const mn_output* output) {
  return launch(device->kernels.remap, device, source, map, output);
}

int32_t mn_rowwise(mn_device* device, int32_t function, int32_t order, double parameter, const mn_tensor* operands) {
  return launch(device->kernels.rowwise, device, function, order, parameter, operands);
}

int32_t mn_step_bound(mn_device* device, const mn_tensor* squared_norm, double limit, const mn_tensor* cotangent,
                      const mn_tensor* out) {
  return launch(device->kernels.step_bound, device, squared_norm, limit, cotangent, out);
}

int32_t mn_loss_terms(mn_device* device, const mn_loss* loss, const mn_tensor* terms, const mn_tensor* entropy) {
  return launch(device->kernels.loss_terms, device, loss, terms, entropy);
}

int32_t mn_loss_gradient(mn_device* device, const mn_loss* loss, const mn_tensor* weights, const mn_tensor* gradient) {
  return launch(device->kernels.loss_gradient, device, loss, weights, gradient);
}

int32_t mn_loss_curvature(mn_device* device, const mn_loss* loss, const mn_tensor* weights, const mn_tensor* direction,
                          const mn_tensor* by_heads, const mn_tensor* by_weights) {
  return launch(device->kernels.loss_curvature, device, loss, weights, direction, by_heads, by_weights);
}

int32_t mn_advantages(mn_device* device, const mn_tensor* reward, const mn_tensor* values, const mn_tensor* ending,
                      double discount, double trace_decay, double spread_floor, const mn_tensor* advantage,
                      const mn_tensor* target) {
  return launch(device->kernels.advantages, device, reward, values, ending, discount, trace_decay, spread_floor,
                advantage, target);
}

int32_t mn_adam(mn_device* device, const mn_tensor* weights, const mn_tensor* gradient, const mn_tensor* moments,
                const mn_tensor* state, double rate, double decay1, double decay2, double epsilon, double max_norm) {
  return launch(device->kernels.adam, device, weights, gradient, moments, state, rate, decay1, decay2, epsilon,
                max_norm);
}

int32_t mn_inequality(mn_device* device, const mn_measure* measure, const mn_tensor* incomes,
                      const mn_tensor* direction, const mn_tensor* index, const mn_tensor* gradient,
                      const mn_tensor* product) {
  return launch(device->kernels.inequality, device, measure, incomes, direction, index, gradient, product);
}

int32_t mn_task_weights(mn_device* device, const mn_penalty* penalty, const mn_tensor* costs, double scale,
                        const mn_tensor* cotangent, const mn_tensor* index, const mn_tensor* out) {
  return launch(device->kernels.task_weights, device, penalty, costs, scale, cotangent, index, out);
}

int32_t mn_distinct(mn_device* device, const mn_tensor* keys, const mn_tensor* table, const mn_tensor* owners,
                    const mn_tensor* distinct, const mn_tensor* ids) {
  return launch(device->kernels.distinct, device, keys, table, owners, distinct, ids);
}

int32_t mn_look_ahead(mn_device* device, const mn_walkers* walkers, const mn_tensor* histories) {
  return launch(device->kernels.look_ahead, device, walkers, histories);
}

int32_t mn_walk(mn_device* device, const mn_walkers* walkers, const mn_tensor* heads, const mn_tensor* state,
                const mn_tensor* walking) {
  return launch(device->kernels.walk, device, walkers, heads, state, walking);
}

int32_t mn_collect(mn_device* device, const mn_walkers* walkers, double step_reward, const mn_tensor* history,
                   const mn_tensor* action, const mn_tensor* reward, const mn_tensor* values, const mn_tensor* ending,
                   const mn_tensor* costs) {
  return launch(device->kernels.collect, device, walkers, step_reward, history, action, reward, values, ending, costs);
}
