#include "cpu/cpu_device.h"

#include <sys/mman.h>

#include <cstdlib>
#include <exception>
#include <new>

namespace metanav {

namespace portable {
extern const KernelTable kKernels;
}
namespace neon {
extern const KernelTable kKernels;
}
namespace avx2 {
extern const KernelTable kKernels;
}
namespace avx512 {
extern const KernelTable kKernels;
}

namespace {

// The kernels for an instruction set, or null if this processor lacks it.
const KernelTable* kernelsFor(int32_t instructionSet) {
  switch (instructionSet) {
    case MN_PORTABLE:
      return &portable::kKernels;
#if defined(__x86_64__)
    case MN_AVX2:
      return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &avx2::kKernels : nullptr;
    case MN_AVX512:
      return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                     __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
                 ? &avx512::kKernels
                 : nullptr;
#elif defined(__aarch64__)
    case MN_NEON:
      return &neon::kKernels;
#endif
    default:
      return nullptr;
  }
}

#ifdef __SANITIZE_ADDRESS__
// The sanitizer guards the heap but not mappings, and room to spare would hide an overrun.
constexpr bool kExactScratch = true;

void* map(size_t bytes) {
  void* address = nullptr;
  return posix_memalign(&address, 64, bytes) == 0 ? address : nullptr;
}

void unmap(void* address, size_t /*bytes*/) { std::free(address); }
#else
constexpr bool kExactScratch = false;

void* map(size_t bytes) {
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
    return nullptr;
  }
#ifdef MADV_HUGEPAGE
  madvise(address, bytes, MADV_HUGEPAGE);
#endif
  return address;
}

void unmap(void* address, size_t bytes) { munmap(address, bytes); }
#endif

}  // namespace

CpuDevice::CpuDevice(const KernelTable& table, int threads) : mn_device(table), threads(threads), pool_(threads) {}

CpuDevice::~CpuDevice() {
  for (const auto& [address, bytes] : mappings_) {
    unmap(address, bytes);
  }
}

void* CpuDevice::allocate(int64_t bytes) noexcept {
  const auto size = static_cast<size_t>(larger<int64_t>(bytes, 1));
  void* address = map(size);
  if (address == nullptr) {
    return nullptr;
  }
  try {
    mappings_[address] = size;
    return address;
  } catch (const std::bad_alloc&) {
    unmap(address, size);
    return nullptr;
  }
}

void CpuDevice::release(void* address) noexcept {
  const auto found = mappings_.find(address);
  if (found != mappings_.end()) {
    unmap(address, found->second);
    mappings_.erase(found);
  }
}

Blocks CpuDevice::split(const mn_tensor& tensor, bool merged, int64_t maxRows, int64_t multiple) {
  blocks_.clear();
  const int64_t matrices = merged ? 1 : matrixCount(tensor);
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    const int64_t task = merged ? kAllTasks : matrix;
    const int64_t rows = rowsOf(tensor, task).count;
    const int64_t each = rows == 0 ? 0 : roundUp(ceilDiv(rows, ceilDiv(rows, larger<int64_t>(maxRows, 1))), multiple);
    for (int64_t begin = 0; begin < rows; begin += each) {
      blocks_.push_back({task, {begin, smaller(each, rows - begin)}});
    }
  }
  return {blocks_.data(), static_cast<int64_t>(blocks_.size())};
}

void* CpuDevice::scratch(Scratch which, int64_t bytes) {
  Buffer& buffer = scratch_[which];
  if (kExactScratch || buffer.address == nullptr || buffer.bytes < bytes) {
    release(buffer.address);
    buffer.bytes = kExactScratch ? bytes : larger<int64_t>(bytes + bytes / 2, int64_t{1} << 22U);
    buffer.address = allocate(buffer.bytes);
    if (buffer.address == nullptr) {
      throw std::bad_alloc();
    }
  }
  return buffer.address;
}

}  // namespace metanav

int32_t mn_cpu_supports(int32_t instruction_set) {
  return static_cast<int32_t>(metanav::kernelsFor(instruction_set) != nullptr);
}

mn_device* mn_cpu_open(int32_t instruction_set, int32_t threads) {
  const metanav::KernelTable* table = metanav::kernelsFor(instruction_set);
  try {
    return table == nullptr ? nullptr : new metanav::CpuDevice(*table, threads);
  } catch (const std::exception&) {
    return nullptr;
  }
}

int64_t mn_cpu_allocate(mn_device* device, int64_t bytes) {
  return reinterpret_cast<int64_t>(metanav::cpu(device).allocate(bytes));
}

void mn_cpu_free(mn_device* device, int64_t address) { metanav::cpu(device).release(metanav::pointer<void>(address)); }

int32_t mn_cpu_use_bfloat16(mn_device* device) {
#if defined(__x86_64__)
  metanav::cpu(device).bfloat16 =
      &device->kernels == &metanav::avx512::kKernels && __builtin_cpu_supports("avx512bf16");
#endif
  return static_cast<int32_t>(metanav::cpu(device).bfloat16);
}

void mn_cpu_use_blas(mn_device* device, int64_t sgemm, int64_t get_threads, int64_t set_threads) {
  metanav::cpu(device).blas = metanav::Blas(sgemm, get_threads, set_threads);
}
