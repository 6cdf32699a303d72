// Inequality reductions: three passes over the incomes, for their total, their moments and their slopes. One block
// makes all three over a short vector. Long vectors are cut into chunks, with a launch for each pass.
#include "cuda/peers.cuh"

namespace metanav::gpu {
namespace {

constexpr int64_t kShortVector = 1024;
constexpr int kChunk = 8192;

using Moving = Dual<double>;

template <class Real>
constexpr bool kIsMoving = std::is_same_v<Real, Moving>;

template <class Real>
MN_DEVICE Real realOf(double value, [[maybe_unused]] double slope) {
  if constexpr (kIsMoving<Real>) {
    return {value, slope};
  } else {
    return value;
  }
}

using gpu::blockSum;
MN_DEVICE Moving blockSum(Moving own) { return {gpu::blockSum(own.value), gpu::blockSum(own.slope)}; }

// Real is Moving or, with less work where there is no direction, double.
template <class Real>
struct Reduction {
  mn_measure measure;
  mn_tensor incomes;
  mn_tensor direction;
  mn_tensor index;
  mn_tensor gradient;
  mn_tensor product;
  Peers peers;

  MN_DEVICE Real incomeAt(int64_t row) const {
    return realOf<Real>(elements<double>(incomes)[row],
                        kIsMoving<Real> && present(direction) ? elements<double>(direction)[row] : 0);
  }

  MN_DEVICE double rankOf(int64_t row, Span vector) const {
    if (peers.ranks != nullptr) {
      return peers.ranks[row] / static_cast<double>(vector.count);
    }
    const double* values = elements<double>(incomes);
    int balance = 0;
    for (int64_t other = vector.begin; other < vector.end(); ++other) {
      balance += (values[other] < values[row] ? 1 : 0) - (values[other] > values[row] ? 1 : 0);
    }
    return balance / static_cast<double>(vector.count);
  }

  MN_DEVICE Real groupMeanOf(int64_t row, Span vector) const {
    if (peers.groups != nullptr) {
      const Group group = peers.groups[peers.groupOf[row]];
      return realOf<Real>(group.total, group.slope) / group.count;
    }
    const int32_t* labels = elements<int32_t>(measure.groups);
    Real total = 0.0;
    double count = 0;
    for (int64_t other = vector.begin; other < vector.end(); ++other) {
      if (groupOf(measure, labels[other]) == groupOf(measure, labels[row])) {
        total = total + incomeAt(other);
        ++count;
      }
    }
    return total / count;
  }

  MN_DEVICE Income<Real> sharesAt(int64_t row, Span vector, Real total) const {
    const Real mean = total * (1 / static_cast<double>(vector.count));
    return {incomeAt(row) / mean, readsGroups(measure) ? groupMeanOf(row, vector) / mean : 1.0,
            measure.kind == MN_GINI ? rankOf(row, vector) : 0.0};
  }

  // The block's three passes, over some rows of a vector.
  MN_DEVICE Real sumIncomes(Span rows) const {
    Real sum = 0.0;
#pragma unroll 4
    for (int64_t row = rows.begin + thread(); row < rows.end(); row += kThreads) {
      sum = sum + incomeAt(row);
    }
    return blockSum(sum);
  }

  MN_DEVICE Moments<Real> sumTerms(Span rows, Span vector, Real total) const {
    Moments<Real> sums{0.0, 0.0};
    for (int64_t row = rows.begin + thread(); row < rows.end(); row += kThreads) {
      const Term<Real> terms = term(measure, sharesAt(row, vector, total));
      sums = {sums.first + terms.first, sums.second + terms.second};
    }
    return {blockSum(sums.first), blockSum(sums.second)};
  }

  MN_DEVICE void finish(int64_t task, Span rows, Span vector, Real total, const Moments<Real>& sums) const {
    const double inverseCount = 1 / static_cast<double>(vector.count);
    const Summary<Real> summary =
        summarise<Real>(measure, {sums.first * inverseCount, sums.second * inverseCount}, total);
    if (thread() == 0 && rows.begin == vector.begin) {
      elements<double>(index)[task] = finishedIndex(primal(summary.index), primal(total));
    }
    for (int64_t row = rows.begin + thread(); row < rows.end() && (present(gradient) || present(product));
         row += kThreads) {
      const Real slope = slopeOf(measure, summary, sharesAt(row, vector, total));
      if (present(gradient)) {
        elements<double>(gradient)[row] = primal(slope);
      }
      if constexpr (kIsMoving<Real>) {
        if (present(product)) {
          elements<double>(product)[row] = slope.slope;
        }
      }
    }
  }

  MN_DEVICE void reduceWhole(int64_t task) const {
    const Span vector = rowsOf(incomes, task);
    const Real total = sumIncomes(vector);
    finish(task, vector, vector, total, sumTerms(vector, vector, total));
  }

  MN_INLINE Slots<kChunk> chunks() const { return {incomes, false, 1}; }
};

template <class Real>
__global__ void __launch_bounds__(kThreads) reduceShortVectors(const __grid_constant__ Reduction<Real> call) {
  for (int64_t task = blockIdx.x; task < matrixCount(call.incomes); task += gridDim.x) {
    call.reduceWhole(task);
  }
}

// For each chunk: its total, and its two sums of terms.
template <class Real>
struct ChunkSums {
  Real* totals;
  Real* firsts;
  Real* seconds;
};

enum Pass { kTotals, kTerms, kSlopes };

template <Pass kPass, class Real>
__global__ void __launch_bounds__(kThreads)
    reduceChunks(const __grid_constant__ Reduction<Real> call, const ChunkSums<Real> sums) {
  for (int64_t chunk = blockIdx.x; chunk < call.chunks().count(); chunk += gridDim.x) {
    const Slot slot = call.chunks()[chunk];
    const Span vector = rowsOf(call.incomes, slot.task);
    const Span rows{vector.begin + slot.units.begin, slot.units.count};
    const auto overVector = [&](const Real* parts) {
      Real sum = 0.0;
      for (int64_t i = call.chunks().firstOf(slot.task) + thread(); i < call.chunks().firstOf(slot.task + 1);
           i += kThreads) {
        sum = sum + parts[i];
      }
      return blockSum(sum);
    };
    if constexpr (kPass == kTotals) {
      const Real total = call.sumIncomes(rows);
      if (thread() == 0) {
        sums.totals[chunk] = total;
      }
    } else if constexpr (kPass == kTerms) {
      const Moments<Real> terms = call.sumTerms(rows, vector, overVector(sums.totals));
      if (thread() == 0) {
        sums.firsts[chunk] = terms.first;
        sums.seconds[chunk] = terms.second;
      }
    } else {
      const Real total = overVector(sums.totals);
      call.finish(slot.task, rows, vector, total, {overVector(sums.firsts), overVector(sums.seconds)});
    }
  }
}

MN_INLINE Reduction<double> slopesOf(const TaskWeights& call) {
  return {call.penalty.measure, call.incomes(), {}, call.index, call.slopes(), {}, {}};
}

MN_INLINE Reduction<Moving> curvatureOf(const TaskWeights& call) {
  return {call.penalty.measure, call.incomes(), call.moves(), call.index, {}, call.curvature(), {}};
}

// The stages of mn_task_weights, in order.
enum : int { kReduce = 1, kWeigh = 2, kReduceMoves = 4, kDifferentiate = 8 };

// One block. A usual batch takes all its stages in one launch.
__global__ void __launch_bounds__(kThreads, 1) weighTasks(const __grid_constant__ TaskWeights call, const int stages) {
  const int64_t tasks = call.costs.rows;
  if ((stages & kReduce) != 0) {
    slopesOf(call).reduceWhole(0);
  }
  if ((stages & kWeigh) != 0) {
    const double meanCost = slopesOf(call).sumIncomes({0, tasks}) / static_cast<double>(tasks);
    for (int64_t task = thread(); task < tasks; task += kThreads) {
      call.weigh(task, meanCost);
    }
    __syncthreads();
  }
  if ((stages & kReduceMoves) != 0) {
    curvatureOf(call).reduceWhole(0);
  }
  for (int64_t task = thread(); task < tasks && (stages & kDifferentiate) != 0; task += kThreads) {
    call.differentiate(task);
  }
}

template <class Real>
void reduce(CudaDevice& device, Reduction<Real> call) {
  const mn_tensor& incomes = call.incomes;
  if ((incomes.offsets == 0 ? incomes.rows / matrixCount(incomes) : incomes.rows) <= kShortVector) {
    device.launch(reduceShortVectors<Real>, {matrixCount(incomes)}, call);
    return;
  }
  call.peers = findPeers(device, call.measure, incomes, call.direction);
  const int64_t most = incomes.rows / kChunk + matrixCount(incomes);
  const ChunkSums<Real> sums{device.scratch<Real>(most), device.scratch<Real>(most), device.scratch<Real>(most)};
  for (const auto kernel : {reduceChunks<kTotals, Real>, reduceChunks<kTerms, Real>, reduceChunks<kSlopes, Real>}) {
    device.launch(kernel, {most}, call, sums);
  }
}

}  // namespace

void inequality(mn_device* device, const mn_measure* measure, const mn_tensor* incomes, const mn_tensor* direction,
                const mn_tensor* index, const mn_tensor* gradient, const mn_tensor* product) {
  if (present(*direction)) {
    reduce<Moving>(gpu(device), {*measure, *incomes, *direction, *index, *gradient, *product, {}});
  } else {
    reduce<double>(gpu(device), {*measure, *incomes, {}, *index, *gradient, {}, {}});
  }
}

void task_weights(mn_device* device, const mn_penalty* penalty, const mn_tensor* costs, double scale,
                  const mn_tensor* cotangent, const mn_tensor* index, const mn_tensor* out) {
  CudaDevice& queue = gpu(device);
  const TaskWeights call{*penalty, *costs, scale, *cotangent, *index, *out, queue.scratch<double>(3 * costs->rows)};
  if (costs->rows <= kShortVector) {
    queue.launch(weighTasks, {1}, call, kReduce | kWeigh | (present(*cotangent) ? kReduceMoves | kDifferentiate : 0));
    return;
  }
  reduce(queue, slopesOf(call));
  queue.launch(weighTasks, {1}, call, kWeigh);
  if (present(*cotangent)) {
    reduce(queue, curvatureOf(call));
    queue.launch(weighTasks, {1}, call, kDifferentiate);
  }
}

}  // namespace metanav::gpu
