// The bookkeeping of a rollout. A step of it takes microseconds, so it stays on one thread.
#include "cpu/kernels/kernels.h"
#include "math/walk.h"

namespace metanav::MN_ISA {
namespace {

struct KeyTable {
  int32_t* slots;
  uint64_t slotMask;
  int32_t* owners;
  int32_t* keys;
  int64_t width;
  int64_t capacity;
  int64_t count;

  // The key's number, or -1 if it is new and there is no room for it.
  MN_INLINE int32_t intern(int64_t task, const int32_t* key) {
    for (uint64_t probe = hashKey(task, key, width);; ++probe) {
      int32_t& slot = slots[probe & slotMask];
      if (slot >= 0) {
        if (owners[slot] == task && sameKey(keys + slot * width, key, width)) {
          return slot;
        }
      } else if (count == capacity) {
        return -1;
      } else {
        owners[count] = static_cast<int32_t>(task);
        for (int64_t i = 0; i < width; ++i) {
          keys[count * width + i] = key[i];
        }
        return slot = static_cast<int32_t>(count++);
      }
    }
  }
};

}  // namespace

void distinct(mn_device* /*device*/, const mn_tensor* keys, const mn_tensor* table, const mn_tensor* owners,
              const mn_tensor* distinct, const mn_tensor* ids) {
  auto* offsets = pointer<int64_t>(distinct->offsets);
  KeyTable known{elements<int32_t>(*table),
                 static_cast<uint64_t>(table->rows - 1),
                 elements<int32_t>(*owners),
                 elements<int32_t>(*distinct),
                 distinct->cols,
                 distinct->rows,
                 offsets[distinct->tasks]};
  for (int64_t task = 0; task < keys->tasks; ++task) {
    offsets[task] = known.count;
    const Span rows = rowsOf(*keys, task);
    for (int64_t i = rows.begin * ids->cols; i < rows.end() * ids->cols; ++i) {
      const int32_t* key = elements<int32_t>(*keys) + i * known.width;
      elements<int32_t>(*ids)[i] = key[0] < 0 ? -1 : known.intern(task, key);
    }
  }
  offsets[keys->tasks] = known.count;
}

void look_ahead(mn_device* /*device*/, const mn_walkers* walkers, const mn_tensor* histories) {
  const int64_t slots = walkers->history.cols;
  const int64_t nodes = histories->cols / slots;
  for (int64_t item = 0; item < histories->rows * nodes; ++item) {
    writeHistoryAhead(*walkers, item / nodes, item % nodes, elements<int32_t>(*histories) + item * slots);
  }
}

void walk(mn_device* /*device*/, const mn_walkers* walkers, const mn_tensor* heads, const mn_tensor* state,
          const mn_tensor* walking) {
  int32_t count = 0;
  for (int64_t agent = 0; agent < state->rows; ++agent) {
    count += static_cast<int32_t>(walkThrough(*walkers, *heads, *state, agent));
  }
  *elements<int32_t>(*walking) = count;
}

void collect(mn_device* device, const mn_walkers* walkers, double step_reward, const mn_tensor* history,
             const mn_tensor* action, const mn_tensor* reward, const mn_tensor* values, const mn_tensor* ending,
             const mn_tensor* costs) {
  auto* offsets = pointer<int64_t>(history->offsets);
  offsets[0] = 0;
  for (int64_t task = 0; task < history->tasks; ++task) {
    const Span agents = rowsOf(walkers->progress, task);
    int64_t steps = 0;
    for (int64_t agent = agents.begin; agent < agents.end(); ++agent) {
      steps += progressOf(*walkers, agent).length;
    }
    offsets[task + 1] = offsets[task] + steps;
    elements<double>(*costs)[task] = costOf(*walkers, task, step_reward);
  }
  const StepTensors steps{*history, *action, *reward, *values, *ending};
  forEachTask(device, *history, [&](int64_t task) {
    const Span agents = rowsOf(walkers->progress, task);
    int64_t row = offsets[task];
    for (int64_t agent = agents.begin; agent < agents.end(); ++agent) {
      for (int64_t time = 0; time < progressOf(*walkers, agent).length; ++time) {
        collectStep(*walkers, agent, time, step_reward, steps, row++);
      }
    }
  });
}

}  // namespace metanav::MN_ISA
