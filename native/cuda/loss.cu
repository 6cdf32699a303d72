// The fused actor-critic loss: a block for each task, and a thread for each step.
#include "cuda/block.cuh"
#include "math/loss_steps.h"

namespace metanav::gpu {
namespace {

// With this many actions, as in navigation, a step stays in registers.
constexpr int kUsualActions = 3;

struct OneLane {
  using Real = double;

  template <class T>
  static MN_INLINE double load(const T* from, int64_t /*count*/, int64_t /*stride*/) {
    return *from;
  }

  template <class T>
  static MN_INLINE void store(double value, T* to, int64_t /*count*/, int64_t /*stride*/) {
    *to = static_cast<T>(value);
  }

  static MN_INLINE double first(int64_t /*count*/, double value) { return value; }
};

template <int kActions, class Body>
MN_DEVICE void forEachStep(const mn_loss& loss, Span rows, const Body& body) {
  for (int64_t step = rows.begin + thread(); step < rows.end(); step += kThreads) {
    body(LossSteps<OneLane, kActions>(loss, step, step + 1));
  }
}

MN_DEVICE void finishTask(const LossSums<double>& own, int64_t task, Span rows, const mn_tensor& terms,
                          const mn_tensor& entropy) {
  const LossSums<double> sums{blockSum(own.policy), blockSum(own.rest), blockSum(own.entropy)};
  if (thread() == 0) {
    writeMeans(sums, task, rows, terms, entropy);
  }
}

template <int kActions>
__global__ void __launch_bounds__(kThreads, 1)
    lossTerms(const __grid_constant__ mn_loss loss, const mn_tensor terms, const mn_tensor entropy) {
  for (int64_t task = blockIdx.x; task < loss.heads.tasks; task += gridDim.x) {
    const Span rows = rowsOf(loss.heads, task);
    LossSums<double> sums;
    forEachStep<kActions>(loss, rows, [&](const auto& step) { step.addTerms(sums); });
    finishTask(sums, task, rows, terms, entropy);
  }
}

template <int kActions>
__global__ void __launch_bounds__(kThreads)
    lossSlopes(const __grid_constant__ mn_loss loss, const mn_tensor weights, const mn_tensor gradient) {
  const Span all = rowsOf(loss.heads, kAllTasks);
  for (int64_t step = all.begin + gridThread(); step < all.end(); step += gridThreads()) {
    const int64_t task = taskOf(loss.heads, step);
    LossSteps<OneLane, kActions>(loss, step, step + 1)
        .writeGradient({weights, task, rowsOf(loss.heads, task)}, gradient);
  }
}

template <int kActions>
__global__ void __launch_bounds__(kThreads, 1)
    lossCurvature(const __grid_constant__ mn_loss loss, const mn_tensor weights, const mn_tensor direction,
                  const mn_tensor byHeads, const mn_tensor byWeights, const EpisodeSums episodes) {
  for (int64_t task = blockIdx.x; task < loss.heads.tasks; task += gridDim.x) {
    const Span rows = rowsOf(loss.heads, task);
    if (loss.estimator == MN_DICE) {
      forEachStep<kActions>(loss, rows, [&](const auto& step) { step.writeScoreSlopes(direction, episodes); });
      __syncthreads();
      forEachEpisode(loss.ending, rows, [&](Span episode) { episodes.accumulate(loss, episode); });
      __syncthreads();
    }
    const StepWeights factors(weights, task, rows);
    LossSums<double> sums;
    forEachStep<kActions>(loss, rows,
                          [&](const auto& step) { step.writeCurvature(factors, direction, episodes, byHeads, sums); });
    finishTask(sums, task, rows, byWeights, mn_tensor{});
  }
}

bool isUsual(const mn_loss& loss) { return loss.heads.cols == kUsualActions + 1; }

}  // namespace

void loss_terms(mn_device* device, const mn_loss* loss, const mn_tensor* terms, const mn_tensor* entropy) {
  gpu(device).launch(isUsual(*loss) ? lossTerms<kUsualActions> : lossTerms<0>, {loss->heads.tasks}, *loss, *terms,
                     *entropy);
}

void loss_gradient(mn_device* device, const mn_loss* loss, const mn_tensor* weights, const mn_tensor* gradient) {
  gpu(device).launch(isUsual(*loss) ? lossSlopes<kUsualActions> : lossSlopes<0>,
                     gpu(device).gridFor(loss->heads.expected), *loss, *weights, *gradient);
}

void loss_curvature(mn_device* device, const mn_loss* loss, const mn_tensor* weights, const mn_tensor* direction,
                    const mn_tensor* by_heads, const mn_tensor* by_weights) {
  const int64_t kept = loss->estimator == MN_DICE ? loss->heads.rows : 0;
  const EpisodeSums episodes{gpu(device).scratch<double>(kept), gpu(device).scratch<double>(kept)};
  gpu(device).launch(isUsual(*loss) ? lossCurvature<kUsualActions> : lossCurvature<0>, {loss->heads.tasks}, *loss,
                     *weights, *direction, *by_heads, *by_weights, episodes);
}

}  // namespace metanav::gpu
