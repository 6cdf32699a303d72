// The vectors that a thread moves: a quad of floats, which takes one instruction where it is aligned, or a strip.
#pragma once

#include "cuda/block.cuh"
#include "math/rectangle.h"

// They stand beside float4, where the shared templates find them.
MN_INLINE float4 operator+(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
MN_INLINE float4 operator*(float4 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor, a.w * factor}; }

namespace metanav::gpu {

MN_INLINE bool isAligned(const void* address) { return reinterpret_cast<uintptr_t>(address) % 16 == 0; }

MN_DEVICE float4 quadAt(const float* aligned) { return *reinterpret_cast<const float4*>(aligned); }

struct Quads {
  using Vector = float4;
  static constexpr int kCount = 4;

  static MN_INLINE int64_t threadsFor(int64_t width) { return ceilDiv(width, kCount); }
  static MN_INLINE int64_t colOf(int64_t sharer) { return sharer * kCount; }

  // Reads min(count, 4) floats. The others are zero.
  static MN_DEVICE float4 load(const float* from, int64_t count) {
    if (count >= kCount && isAligned(from)) {
      return quadAt(from);
    }
    return loadEach(from, static_cast<int>(smaller<int64_t>(count, kCount)));
  }

  static MN_DEVICE void store(float* to, float4 value, int64_t count) {
    if (count >= kCount && isAligned(to)) {
      *reinterpret_cast<float4*>(to) = value;
    } else {
      storeEach(to, value, static_cast<int>(smaller<int64_t>(count, kCount)));
    }
  }

  static MN_DEVICE float4 loadEach(const float* from, int count) {
    return {count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, count > 3 ? from[3] : 0};
  }

  static MN_DEVICE void storeEach(float* to, float4 value, int count) {
    const float parts[kCount] = {value.x, value.y, value.z, value.w};
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      if (i < count) {
        to[i] = parts[i];
      }
    }
  }

  static MN_DEVICE float4 relu(float4 value) {
    return {larger(value.x, 0.0F), larger(value.y, 0.0F), larger(value.z, 0.0F), larger(value.w, 0.0F)};
  }

  static MN_DEVICE float4 gate(float4 mask, float4 value) {
    return {mask.x > 0 ? value.x : 0, mask.y > 0 ? value.y : 0, mask.z > 0 ? value.z : 0, mask.w > 0 ? value.w : 0};
  }
};

// Four quads, 16 floats apart, so that four threads cover 64 columns. A thread then waits once for four loads.
struct Strip {
  static constexpr int kQuads = 4;
  static constexpr int kApart = 16;
  static constexpr int kCols = kQuads * kApart;

  float4 quads[kQuads];

  // From quad(its number, its first column).
  template <class Quad>
  static MN_DEVICE Strip of(const Quad& quad) {
    return {{quad(0, 0), quad(1, kApart), quad(2, 2 * kApart), quad(3, 3 * kApart)}};
  }

  MN_DEVICE Strip operator+(const Strip& other) const {
    return of([&](int i, int /*col*/) { return quads[i] + other.quads[i]; });
  }

  MN_DEVICE Strip operator*(float factor) const {
    return of([&](int i, int /*col*/) { return quads[i] * factor; });
  }
};

// A count is that of the floats from a strip's first to the end of its line.
struct Strips {
  using Vector = Strip;

  static MN_INLINE int64_t threadsFor(int64_t width) {
    return width / Strip::kCols * 4 + smaller<int64_t>(4, ceilDiv(width % Strip::kCols, 4));
  }
  static MN_INLINE int64_t colOf(int64_t sharer) { return sharer / 4 * Strip::kCols + sharer % 4 * 4; }

  static MN_DEVICE Strip load(const float* from, int64_t count) {
    const auto left = static_cast<int>(smaller<int64_t>(count, Strip::kCols));
    if (left % 4 == 0 && isAligned(from)) {
      return Strip::of([&](int /*i*/, int col) { return col < left ? quadAt(from + col) : float4{}; });
    }
    return Strip::of([&](int /*i*/, int col) { return Quads::loadEach(from + col, left - col); });
  }

  static MN_DEVICE void store(float* to, const Strip& value, int64_t count) {
    const auto left = static_cast<int>(smaller<int64_t>(count, Strip::kCols));
    if (left % 4 == 0 && isAligned(to)) {
#pragma unroll
      for (int col = 0; col < Strip::kCols; col += Strip::kApart) {
        if (col < left) {
          *reinterpret_cast<float4*>(to + col) = value.quads[col / Strip::kApart];
        }
      }
      return;
    }
#pragma unroll
    for (int col = 0; col < Strip::kCols; col += Strip::kApart) {
      Quads::storeEach(to + col, value.quads[col / Strip::kApart], left - col);
    }
  }

  static MN_DEVICE Strip relu(const Strip& value) {
    return Strip::of([&](int i, int /*col*/) { return Quads::relu(value.quads[i]); });
  }

  static MN_DEVICE Strip gate(const Strip& mask, const Strip& value) {
    return Strip::of([&](int i, int /*col*/) { return Quads::gate(mask.quads[i], value.quads[i]); });
  }
};

using QuadTarget = Rectangle<Quads>;
using Target = Rectangle<Strips>;

template <class Lanes>
int64_t expectedThreads(const mn_tensor& out, int64_t width) {
  return out.expected * (out.cols / width) * Lanes::threadsFor(width);
}

// Sees each task's output as lines of `width` floats, and calls body(task, line, col) on one thread for each vector.
template <class Lanes, class Body>
MN_DEVICE void forEachVector(const mn_tensor& out, int64_t width, const Body& body) {
  const Span rows = rowsOf(out, kAllTasks);
  const int64_t sharers = Lanes::threadsFor(width);
  const int64_t lines = out.cols / width;
  for (int64_t item = gridThread(); item < rows.count * lines * sharers; item += gridThreads()) {
    const int64_t line = rows.begin * lines + item / sharers;
    const int64_t task = taskOf(out, line / lines);
    body(task, line - rowsOf(out, task).begin * lines, Lanes::colOf(item % sharers));
  }
}

}  // namespace metanav::gpu
