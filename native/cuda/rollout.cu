// The bookkeeping of a rollout: the agents' steps and their trails.
#include "cuda/block.cuh"
#include "math/walk.h"

namespace metanav::gpu {
namespace {

__global__ void lookAhead(const __grid_constant__ mn_walkers walkers, const mn_tensor histories) {
  const int64_t nodes = histories.cols / walkers.history.cols;
  for (int64_t item = gridThread(); item < histories.rows * nodes; item += gridThreads()) {
    writeHistoryAhead(walkers, item / nodes, item % nodes, elements<int32_t>(histories) + item * walkers.history.cols);
  }
}

// With several blocks, `walking` must start at zero.
__global__ void walkAgents(const __grid_constant__ mn_walkers walkers, const mn_tensor heads, const mn_tensor state,
                           const mn_tensor walking) {
  double count = 0;
  for (int64_t agent = gridThread(); agent < state.rows; agent += gridThreads()) {
    count += walkThrough(walkers, heads, state, agent) ? 1 : 0;
  }
  const auto total = static_cast<int32_t>(blockSum(count));
  if (thread() == 0 && gridDim.x == 1) {
    *elements<int32_t>(walking) = total;
  } else if (thread() == 0) {
    atomicAdd(elements<int32_t>(walking), total);
  }
}

// One block. firstRows has a row for each agent, and one for the end.
__global__ void placeTrails(const __grid_constant__ mn_walkers walkers, const double stepReward, const mn_tensor steps,
                            const mn_tensor costs, int64_t* firstRows) {
  const int64_t agents = walkers.progress.rows;
  int64_t placed = 0;
  for (int64_t first = 0; first <= agents; first += kThreads) {
    const int64_t agent = first + thread();
    const Scan lengths = blockScan(agent < agents ? progressOf(walkers, agent).length : 0);
    if (agent <= agents) {
      firstRows[agent] = placed + lengths.before;
    }
    placed += lengths.total;
  }
  __syncthreads();
  const int64_t each = agents / steps.tasks;
  for (int64_t task = thread(); task <= steps.tasks; task += kThreads) {
    pointer<int64_t>(steps.offsets)[task] = firstRows[task * each];
    if (task < steps.tasks) {
      elements<double>(costs)[task] = costOf(walkers, task, stepReward);
    }
  }
}

__global__ void collectSteps(const __grid_constant__ mn_walkers walkers, const double stepReward,
                             const __grid_constant__ StepTensors steps, const int64_t* firstRows) {
  const int64_t horizon = walkers.frames.cols;
  for (int64_t item = gridThread(); item < walkers.progress.rows * horizon; item += gridThreads()) {
    const int64_t agent = item / horizon;
    if (item % horizon < progressOf(walkers, agent).length) {
      collectStep(walkers, agent, item % horizon, stepReward, steps, firstRows[agent] + item % horizon);
    }
  }
}

}  // namespace

void look_ahead(mn_device* device, const mn_walkers* walkers, const mn_tensor* histories) {
  gpu(device).launch(lookAhead, gpu(device).gridFor(histories->rows * histories->cols / walkers->history.cols),
                     *walkers, *histories);
}

void walk(mn_device* device, const mn_walkers* walkers, const mn_tensor* heads, const mn_tensor* state,
          const mn_tensor* walking) {
  const Grid grid = gpu(device).gridFor(state->rows);
  if (grid.blocks > 1) {
    fill(device, walking->data, 0, sizeof(int32_t));
  }
  gpu(device).launch(walkAgents, grid, *walkers, *heads, *state, *walking);
}

void collect(mn_device* device, const mn_walkers* walkers, double step_reward, const mn_tensor* history,
             const mn_tensor* action, const mn_tensor* reward, const mn_tensor* values, const mn_tensor* ending,
             const mn_tensor* costs) {
  auto* firstRows = gpu(device).scratch<int64_t>(walkers->progress.rows + 1);
  gpu(device).launch(placeTrails, {1}, *walkers, step_reward, *history, *costs, firstRows);
  gpu(device).launch(collectSteps, gpu(device).gridFor(walkers->frames.rows * walkers->frames.cols), *walkers,
                     step_reward, {*history, *action, *reward, *values, *ending}, firstRows);
}

}  // namespace metanav::gpu
