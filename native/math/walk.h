// One agent's step through a graph of frames, and its trail.
#pragma once

#include <cmath>

#include "math/tensor.h"

namespace metanav {

// SplitMix64's finaliser.
MN_INLINE uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31U);
}

// The counter-th number in [0, 1) of a seed's stream.
MN_INLINE float uniform(int64_t seed, int64_t counter) {
  const uint64_t state = static_cast<uint64_t>(seed) + static_cast<uint64_t>(counter + 1) * 0x9E3779B97F4A7C15ULL;
  return static_cast<float>(scramble(state) >> 40U) * 0x1p-24F;
}

MN_INLINE int32_t sampleAction(const float* logits, int actions, float draw) {
  float top = logits[0];
  for (int a = 1; a < actions; ++a) {
    top = larger(top, logits[a]);
  }
  float cumulative[MN_MAX_ACTIONS];
  float total = 0;
  for (int a = 0; a < actions; ++a) {
    total += expf(logits[a] - top);
    cumulative[a] = total;
  }
  int32_t action = 0;
  for (int a = 0; a + 1 < actions; ++a) {
    action += static_cast<int32_t>(cumulative[a] <= draw * total);
  }
  return action;
}

struct Progress {
  int32_t length;
  int32_t ending;
};

// The agent's progress, with its length kept inside the trail.
MN_INLINE Progress progressOf(const mn_walkers& walkers, int64_t agent) {
  const Progress stored = elements<Progress>(walkers.progress)[agent];
  return {larger(0, smaller(stored.length, static_cast<int32_t>(walkers.frames.cols))), stored.ending};
}

MN_INLINE bool hasArrived(const mn_walkers& walkers, int64_t agent, int32_t frame) {
  const uint64_t flag = elements<uint64_t>(walkers.goal)[agent] + static_cast<uint64_t>(frame);
  return flag < static_cast<uint64_t>(rowsOf(walkers.arrivals, kAllTasks).end()) &&
         elements<uint8_t>(walkers.arrivals)[flag] != 0;
}

MN_INLINE bool endsEarly(const mn_walkers& walkers, int64_t action, bool arrived) {
  return walkers.stop_action < 0 ? arrived : action == walkers.stop_action;
}

// Writes the history that the agent would have at a node of its tree. It starts with -1 if the episode ends before.
MN_INLINE void writeHistoryAhead(const mn_walkers& walkers, int64_t agent, int64_t node, int32_t* ahead) {
  const auto actions = static_cast<int32_t>(walkers.next.cols);
  const int64_t slots = walkers.history.cols;
  const int32_t* history = elements<int32_t>(walkers.history) + agent * slots;
  int64_t depth = 0;
  int64_t paths = 1;
  for (; node >= paths; paths *= actions, ++depth) {
    node -= paths;
  }
  for (int64_t slot = depth; slot < slots; ++slot) {
    ahead[slot] = history[slot - depth];
  }
  int32_t frame = progressOf(walkers, agent).length + depth <= walkers.frames.cols ? history[0] : -1;
  for (int64_t slot = depth - 1; slot >= 0; --slot) {
    paths /= actions;
    const int64_t action = node / paths % actions;
    frame = hasRow(walkers.next, frame) ? elements<int32_t>(walkers.next)[frame * walkers.next.cols + action] : -1;
    frame = endsEarly(walkers, action, hasArrived(walkers, agent, frame)) ? -1 : frame;
    if (slot < slots) {
      ahead[slot] = frame;
    }
  }
}

constexpr int32_t kStopped = -1;

// Returns the action if the agent walks on, or kStopped.
MN_INLINE int32_t walkOneStep(const mn_walkers& walkers, const mn_tensor& heads, int64_t state, int64_t agent) {
  const int64_t horizon = walkers.frames.cols;
  const int actions = static_cast<int>(walkers.next.cols);
  int32_t* history = elements<int32_t>(walkers.history) + agent * walkers.history.cols;
  const int32_t frame = history[0];
  if (!hasRow(walkers.next, frame) || !hasRow(heads, state)) {
    return kStopped;
  }
  const float* head = elements(heads) + state * heads.cols;
  float* values = elements(walkers.values) + agent * (horizon + 1);
  Progress progress = progressOf(walkers, agent);
  values[progress.length] = head[actions];
  int32_t action = kStopped;
  if (progress.length == horizon) {
    progress.ending = MN_TIME_OUT;
  } else {
    action = sampleAction(head, actions, uniform(elements<int64_t>(walkers.seed)[agent], progress.length));
    elements<int32_t>(walkers.frames)[agent * horizon + progress.length] = frame;
    elements<int32_t>(walkers.actions)[agent * horizon + progress.length] = action;
    ++progress.length;
    for (int64_t slot = walkers.history.cols - 1; slot > 0; --slot) {
      history[slot] = history[slot - 1];
    }
    history[0] = elements<int32_t>(walkers.next)[frame * walkers.next.cols + action];
    const bool arrived = hasArrived(walkers, agent, history[0]);
    if (endsEarly(walkers, action, arrived)) {
      values[progress.length] = arrived ? 0 : static_cast<float>(walkers.stop_value);
      progress.ending = arrived ? MN_TERMINAL : MN_TIME_OUT;
    }
  }
  elements<Progress>(walkers.progress)[agent] = progress;
  if (progress.ending != MN_CONTINUES) {
    history[0] = -1;
  }
  return progress.ending == MN_CONTINUES ? action : kStopped;
}

// Steps down the agent's tree of states, and returns whether the agent walks on.
MN_INLINE bool walkThrough(const mn_walkers& walkers, const mn_tensor& heads, const mn_tensor& states, int64_t agent) {
  for (int64_t node = 0; node < states.cols;) {
    const int32_t action = walkOneStep(walkers, heads, elements<int32_t>(states)[agent * states.cols + node], agent);
    if (action == kStopped) {
      return false;
    }
    node = node * walkers.next.cols + 1 + action;
  }
  return true;
}

// 1 less the mean return of a task's agents. Giving up early saves nothing.
MN_INLINE double costOf(const mn_walkers& walkers, int64_t task, double stepReward) {
  const Span agents = rowsOf(walkers.progress, task);
  int64_t failures = 0;
  int64_t steps = 0;
  for (int64_t agent = agents.begin; agent < agents.end(); ++agent) {
    const Progress progress = progressOf(walkers, agent);
    failures += static_cast<int64_t>(progress.ending != MN_TERMINAL);
    steps += progress.ending == MN_TERMINAL ? progress.length : walkers.frames.cols;
  }
  return (static_cast<double>(failures) - stepReward * static_cast<double>(steps)) / static_cast<double>(agents.count);
}

struct StepTensors {
  mn_tensor history;
  mn_tensor action;
  mn_tensor reward;
  mn_tensor values;
  mn_tensor ending;
};

// Writes step `time` of an agent's trail to a row. The first frame fills missing history.
MN_INLINE void collectStep(const mn_walkers& walkers, int64_t agent, int64_t time, double stepReward,
                           const StepTensors& steps, int64_t row) {
  const int64_t horizon = walkers.frames.cols;
  const Progress progress = progressOf(walkers, agent);
  for (int64_t slot = 0; slot < steps.history.cols; ++slot) {
    elements<int32_t>(steps.history)[row * steps.history.cols + slot] =
        elements<int32_t>(walkers.frames)[agent * horizon + larger<int64_t>(0, time - slot)];
  }
  const int32_t lastEnding = progress.ending == MN_TERMINAL ? MN_TERMINAL : MN_TIME_OUT;
  const int32_t ending = time + 1 < progress.length ? int32_t{MN_CONTINUES} : lastEnding;
  const float* values = elements(walkers.values) + agent * (horizon + 1) + time;
  elements<int32_t>(steps.action)[row] = elements<int32_t>(walkers.actions)[agent * horizon + time];
  elements<int32_t>(steps.ending)[row] = ending;
  elements(steps.reward)[row] = static_cast<float>(stepReward + (ending == MN_TERMINAL ? 1 : 0));
  elements(steps.values)[2 * row] = values[0];
  elements(steps.values)[2 * row + 1] = values[1];
}

MN_INLINE bool sameKey(const int32_t* first, const int32_t* second, int64_t width) {
  bool same = true;
  for (int64_t i = 0; i < width; ++i) {
    same &= first[i] == second[i];
  }
  return same;
}

MN_INLINE uint64_t hashKey(int64_t task, const int32_t* key, int64_t width) {
  auto hash = static_cast<uint64_t>(task);
  for (int64_t i = 0; i < width; ++i) {
    hash = hash * 0x9E3779B97F4A7C15ULL + static_cast<uint32_t>(key[i]);
  }
  return scramble(hash);
}

}  // namespace metanav
