// The boundary between Java and the kernels. Every back end implements all of it.
//
// Kernels read row counts from device memory and never allocate their outputs, so a sequence of calls can be replayed
// after the counts change. The caller checks types and shapes. Kernels check the indices that they read from tensors.
// Structs have no padding, since their bytes identify such a sequence.
#ifndef METANAV_H
#define METANAV_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MN_VERSION = 2, MN_MAX_ACTIONS = 32, MN_SCRATCH_UNIT = 256 };
enum { MN_OK = 0, MN_OUT_OF_MEMORY = 1, MN_NEEDS_SCRATCH = 2 };
// How a GPU multiplies. The last gives float32's accuracy from three TF32 products.
enum { MN_FP32 = 0, MN_TF32 = 1, MN_BF16 = 2, MN_SPLIT_TF32 = 3 };
enum { MN_PORTABLE = 0, MN_NEON = 1, MN_AVX2 = 2, MN_AVX512 = 3 };
enum { MN_PLAIN = 0, MN_TRANSPOSE_RIGHT = 1, MN_TRANSPOSE_LEFT = 2 };
enum { MN_FORWARD = 0, MN_INPUT_GRADIENT = 1, MN_WEIGHT_GRADIENT = 2 };
enum { MN_SURROGATE = 0, MN_LVC = 1, MN_DICE = 2 };
enum { MN_SCORES = 0, MN_MIX = 1, MN_SPREAD = 2 };
// The functions of a row. math/rowwise.h defines them.
enum {
  MN_LSTM_CELL = 0,
  MN_NORMALISE = 1,
  MN_SOFTMAX = 2,
  MN_SOFT_ARG_MAX = 3,
  MN_LEAKY_RELU = 4,
  MN_SQUARED_NORM = 5,
  MN_SQUARE_ROOT = 6,
  MN_POLICY_TERM = 7,
  MN_CROSS_ENTROPY = 8
};
// Where each kind of mn_rowwise's operands starts.
enum {
  MN_INPUTS = 0,
  MN_GIVEN = 3,
  MN_COTANGENTS = 4,
  MN_DIRECTIONS = 6,
  MN_OUTPUTS = 9,
  MN_SLOPES = 11,
  MN_OPERANDS = 14
};
enum { MN_CONTINUES = 0, MN_TERMINAL = 1, MN_TIME_OUT = 2 };
enum {
  MN_EQUAL = 0,
  MN_THEIL = 1,
  MN_THEIL_WITHIN = 2,
  MN_THEIL_BETWEEN = 3,
  MN_GINI = 4,
  MN_LOG_VARIANCE = 5,
  MN_ENTROPY = 6,
  MN_ATKINSON = 7
};

struct mn_device;

// Row-major matrices, one for each task, stored back to back. Elements are float32 unless a kernel says otherwise.
struct mn_tensor {
  int64_t data;     // device address; 0 marks an optional tensor as absent
  int64_t offsets;  // device address of int64 [tasks + 1]: task t has rows [offsets[t], offsets[t + 1]). 0: equal parts
  int64_t tasks;    // 0: one matrix that all tasks share
  int64_t rows;     // of all tasks together; with offsets, an upper bound
  int64_t cols;
  int64_t expected;  // about how many rows the offsets span; it sizes launches, and any value is correct
};

// Where a linear kernel's result r goes: out = r + addend, then ReLU if asked, then zero wherever mask <= 0.
// The addend has out's shape (and may be out), or is one row that is added to every row.
struct mn_output {
  struct mn_tensor out;
  struct mn_tensor addend;
  struct mn_tensor mask;
  int64_t relu;
};

// An inequality measure, with the group (int32, in [0, group_count)) of each income for the parts of Theil.
struct mn_measure {
  struct mn_tensor groups;
  int64_t group_count;
  double parameter;
  int64_t kind;
};

// How a measure I of the costs y turns into a weight on each task's policy term: the derivative by y of
// mean(y) + strength * constant(mean(y)) * I or, if ratio_floor > 0, of mean(y) / (strength * max(I, ratio_floor)).
struct mn_penalty {
  struct mn_measure measure;
  double strength;
  double ratio_floor;
  int64_t floor_at_zero;
};

// The actor-critic loss of some steps. All but heads have one row for each step.
struct mn_loss {
  struct mn_tensor heads;   // [steps, actions + 1]: logits, then the value
  struct mn_tensor action;  // int32
  struct mn_tensor advantage;
  struct mn_tensor target;  // the return that the value should equal
  struct mn_tensor ending;  // int32 MN_CONTINUES...
  double value_weight;
  double entropy_weight;
  int64_t estimator;
};

// Agents that walk a graph of frames, and their trails. All but next and arrivals have one row for each agent.
struct mn_walkers {
  struct mn_tensor next;      // int32 [frames, actions]: the frame that each action leads to
  struct mn_tensor arrivals;  // uint8 [n, 1]: an agent has arrived where arrivals[its goal + frame] is set
  struct mn_tensor goal;      // int64 [agents, 1]
  struct mn_tensor seed;      // int64 [agents, 1]
  struct mn_tensor history;   // int32 [agents, slots]: frames, newest first; -1 once the episode is over
  struct mn_tensor progress;  // int32 [agents, 2]: the steps taken, and MN_CONTINUES...
  struct mn_tensor frames;    // int32 [agents, horizon]
  struct mn_tensor actions;   // int32 [agents, horizon]
  struct mn_tensor values;    // [agents, horizon + 1]
  // If this isn't -1, only this action ends an episode before its time. Without arrival, that counts as a time-out
  // in a state of the value stop_value.
  int64_t stop_action;
  double stop_value;
};

int32_t mn_version(void);

// Frees the device and all that it allocated.
void mn_close(struct mn_device* device);

// Copy between an address that the host can reach, and an array from one of its bytes on.
void mn_copy_in(int64_t address, void* array, int64_t first_byte, int64_t bytes);
void mn_copy_out(int64_t address, void* array, int64_t first_byte, int64_t bytes);

// ---- The CPU

int32_t mn_cpu_supports(int32_t instruction_set);
// Returns null if the threads can't be started.
struct mn_device* mn_cpu_open(int32_t instruction_set, int32_t threads);
// Sends large products to OpenBLAS, given the addresses of cblas_sgemm and openblas_{get,set}_num_threads.
void mn_cpu_use_blas(struct mn_device* device, int64_t sgemm, int64_t get_threads, int64_t set_threads);
// Lets large products round their operands to bfloat16. Returns 0 if the device has no instructions for that.
int32_t mn_cpu_use_bfloat16(struct mn_device* device);
// Returns a 64-byte aligned address, or 0.
int64_t mn_cpu_allocate(struct mn_device* device, int64_t bytes);
void mn_cpu_free(struct mn_device* device, int64_t address);

// ---- A GPU. Its kernel calls only queue launches, which the caller then issues, captures or replays.

// Calls the address of the CUDA library's metanav_cuda_open. Returns null if that has another version.
struct mn_device* mn_queue_open(int64_t opener, int64_t stream, int32_t multiprocessors, int32_t arithmetic);
int64_t mn_queue_length(struct mn_device* device);
// One half of a 128-bit hash of the queued launches and their arguments.
int64_t mn_queue_hash(struct mn_device* device, int32_t half);
// Puts the queue's launches from `first` up to `end` on the stream, and returns a cudaError_t.
int32_t mn_queue_issue(struct mn_device* device, int64_t first, int64_t end);
void mn_queue_clear(struct mn_device* device);
// The scratch bytes of the last call, in whole units. If it returned MN_NEEDS_SCRATCH, it has queued nothing.
int64_t mn_queue_scratch_needed(struct mn_device* device);
// The counters are an int32 zero for each MN_SCRATCH_UNIT bytes. Kernels leave them zero.
void mn_queue_set_scratch(struct mn_device* device, int64_t address, int64_t bytes, int64_t counters);
// Opens an NVTX range or, without a name, closes one.
void mn_queue_mark(struct mn_device* device, const char* name);

// ---- Kernels. Each returns MN_OK, MN_OUT_OF_MEMORY or MN_NEEDS_SCRATCH.

int32_t mn_fill(struct mn_device* device, int64_t address, int32_t byte_value, int64_t bytes);
// Runs rounds of multiply-adds in registers, at the device's precision and peak rate. out is float64 [1, 2]: the
// floating-point operations done, and a value that keeps them from being optimised away.
int32_t mn_peak(struct mn_device* device, int64_t rounds, const struct mn_tensor* out);

// ---- Linear kernels

// For each task: left * right, left * right^T or left^T * right. A left or an output may have more columns than the
// rows that it is paired with; the surplus is not touched. With a shared output, left^T * right sums over the tasks.
int32_t mn_product(struct mn_device* device, int32_t form, const struct mn_tensor* left, const struct mn_tensor* right,
                   const struct mn_output* output);

// A 3x3 convolution without padding, of images [side * side * channels] in a row, by weights [9 * in, out].
// MN_FORWARD takes (images, weights), MN_INPUT_GRADIENT (gradient, weights), MN_WEIGHT_GRADIENT (images, gradient).
// Images of uint8 classes [side * side] stand for their one-hot form. A forward addend's row is [out].
int32_t mn_convolve(struct mn_device* device, int32_t form, int32_t side, int32_t one_hot, const struct mn_tensor* left,
                    const struct mn_tensor* right, const struct mn_output* output);

// Row r is the sum over slots s of part s of source's row index[r][s]. There are source.cols / out.cols slots.
int32_t mn_gather(struct mn_device* device, const struct mn_tensor* source, const struct mn_tensor* index,
                  const struct mn_output* output);
// The transpose of mn_gather. A task's indices must point into its own rows of the output.
int32_t mn_segment_sum(struct mn_device* device, const struct mn_tensor* source, const struct mn_tensor* index,
                       const struct mn_output* output);
// Copies rows of bytes: out[r] = source[index[r][0]], with cols counted in bytes.
int32_t mn_select(struct mn_device* device, const struct mn_tensor* source, const struct mn_tensor* index,
                  const struct mn_tensor* out);

// Repeats source, one row or a whole matrix, over each task's output, times the task's optional scale [tasks, 1].
// A scale of 0 gives 0, whatever source holds. The addend can't be a row.
int32_t mn_repeat(struct mn_device* device, const struct mn_tensor* source, const struct mn_tensor* scale,
                  const struct mn_output* output);
// The transpose of mn_repeat: sums source's pieces of the output's size, within each task or over all of them.
int32_t mn_fold(struct mn_device* device, const struct mn_tensor* source, const struct mn_output* output);
// Each task's inner product, [tasks, 1].
int32_t mn_dot(struct mn_device* device, const struct mn_tensor* left, const struct mn_tensor* right,
               const struct mn_output* output);

// For each task: the sum over parts of (left * keys^T) * values. parts is int64 [n, 4]: the addresses of a part's keys
// [rows, left.cols], of its values [rows, out.cols] and of their offsets; and, without offsets, each task's rows.
int32_t mn_low_rank(struct mn_device* device, const struct mn_tensor* left, const struct mn_tensor* parts,
                    const struct mn_output* output);

// The products of causal attention. A task's queries are its last rows of keys, and each meets its own key and those
// before it. Queries and keys are [rows, heads * width], and weights [queries, heads * window], nearest key first.
// MN_SCORES takes (queries, keys) and gives weights, with 0 where there is no key. MN_MIX takes (weights, keys) and
// gives queries. MN_SPREAD takes (weights, queries) and gives keys.
int32_t mn_band(struct mn_device* device, int32_t form, int32_t heads, const struct mn_tensor* left,
                const struct mn_tensor* right, const struct mn_output* output);

// Moves columns in blocks of out.cols / map.rows: block b of a row is the sum of the source's blocks map[b][...]
// (int32) in that row. A block outside the source adds nothing.
int32_t mn_remap(struct mn_device* device, const struct mn_tensor* source, const struct mn_tensor* map,
                 const struct mn_output* output);

// ---- Learning

// A function of each row, on MN_OPERANDS operands with the same rows. The given one is a constant, and may be one
// shared row. Order 0 writes the outputs. Order 1 writes the slopes: the gradient by the inputs of
// sum(cotangents * outputs). Order 2 writes the derivatives of both along the directions. An absent cotangent or
// direction is zero, and an absent output or slope is skipped.
int32_t mn_rowwise(struct mn_device* device, int32_t function, int32_t order, double parameter,
                   const struct mn_tensor* operands);

// out = min(1, limit / sqrt(squared_norm)), or 0 for a norm that isn't finite. With a cotangent: that times out's
// slope.
int32_t mn_step_bound(struct mn_device* device, const struct mn_tensor* squared_norm, double limit,
                      const struct mn_tensor* cotangent, const struct mn_tensor* out);

// terms [tasks, 2]: the policy term, and the rest of the loss. entropy [tasks, 1]: the policy's mean entropy.
int32_t mn_loss_terms(struct mn_device* device, const struct mn_loss* loss, const struct mn_tensor* terms,
                      const struct mn_tensor* entropy);
// The gradient by the heads of sum(weights * terms), with weights [tasks, 2].
int32_t mn_loss_gradient(struct mn_device* device, const struct mn_loss* loss, const struct mn_tensor* weights,
                         const struct mn_tensor* gradient);
// The derivatives of sum(direction * that gradient), by the heads and by the weights.
int32_t mn_loss_curvature(struct mn_device* device, const struct mn_loss* loss, const struct mn_tensor* weights,
                          const struct mn_tensor* direction, const struct mn_tensor* by_heads,
                          const struct mn_tensor* by_weights);

// Generalised advantage estimates and value targets. values [steps, 2] are those of each step's state and of the next.
// If spread_floor > 0, each task's advantages are centred, and divided by max(their deviation, spread_floor).
int32_t mn_advantages(struct mn_device* device, const struct mn_tensor* reward, const struct mn_tensor* values,
                      const struct mn_tensor* ending, double discount, double trace_decay, double spread_floor,
                      const struct mn_tensor* advantage, const struct mn_tensor* target);

// One Adam step on a gradient clipped to a norm. moments is [2, n]. state is float64: the steps taken, and the last
// gradient's norm. A gradient that isn't finite changes only that norm.
int32_t mn_adam(struct mn_device* device, const struct mn_tensor* weights, const struct mn_tensor* gradient,
                const struct mn_tensor* moments, const struct mn_tensor* state, double rate, double decay1,
                double decay2, double epsilon, double max_norm);

// The index [tasks, 1] of each task's vector of incomes [n, 1], its optional gradient and, given a direction, its
// Hessian-vector product. All are float64.
int32_t mn_inequality(struct mn_device* device, const struct mn_measure* measure, const struct mn_tensor* incomes,
                      const struct mn_tensor* direction, const struct mn_tensor* index,
                      const struct mn_tensor* gradient, const struct mn_tensor* product);

// From float64 costs [tasks, 1]: out [tasks, 2] = scale * (the penalty's weight, 1 / tasks), and the float64 index.
// With a cotangent of that out, out is instead its derivative by the costs, in column 0 (not for the ratio).
int32_t mn_task_weights(struct mn_device* device, const struct mn_penalty* penalty, const struct mn_tensor* costs,
                        double scale, const struct mn_tensor* cotangent, const struct mn_tensor* index,
                        const struct mn_tensor* out);

// ---- Rollouts

// Numbers each task's distinct keys in order of first appearance, carrying on from earlier calls. keys is int32
// [n, k * distinct.cols], and ids int32 [n, k]; a key that starts with a negative number gets -1. New keys are appended
// to distinct, whose offsets then span just them. table (int32, a power of two above distinct.rows) starts as -1,
// those offsets as 0; owners is int32 [distinct.rows]. If there are more keys than those rows, any may get -1.
int32_t mn_distinct(struct mn_device* device, const struct mn_tensor* keys, const struct mn_tensor* table,
                    const struct mn_tensor* owners, const struct mn_tensor* distinct, const struct mn_tensor* ids);

// Writes the histories [agents, nodes * slots] at the first nodes of each agent's tree of futures. Node 0 is the
// present, and action a leads from node n to n * actions + 1 + a. A history that can't come about starts with -1.
int32_t mn_look_ahead(struct mn_device* device, const struct mn_walkers* walkers, const struct mn_tensor* histories);

// Each agent that is still walking samples an action from row state[agent][node] of heads, and takes it, from node 0
// on until state has no such node. One that has used up its steps records its last value, and stops. walking is int32
// [1]: how many go on.
int32_t mn_walk(struct mn_device* device, const struct mn_walkers* walkers, const struct mn_tensor* heads,
                const struct mn_tensor* state, const struct mn_tensor* walking);

// Lays finished trails out as steps, by task and then by agent, and writes the offsets that the step tensors share.
// Each step earns step_reward, and arrival 1 more. costs, float64 [tasks, 1], is 1 less the task's mean return, with
// every failure counted as a whole horizon of steps.
int32_t mn_collect(struct mn_device* device, const struct mn_walkers* walkers, double step_reward,
                   const struct mn_tensor* history, const struct mn_tensor* action, const struct mn_tensor* reward,
                   const struct mn_tensor* values, const struct mn_tensor* ending, const struct mn_tensor* costs);

#ifdef __cplusplus
}
#endif

#endif
