// The calls of the CUDA runtime that metanav makes, over host memory, for two devices.
//
// It is as strict as the documentation allows: work waits until the host does, a stream works only while its device is
// the thread's current one, and a capture refuses whatever would allocate, copy from the host or wait.
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

using Work = std::vector<std::function<void()>>;

// A node comes after those that it waits for. Its handle is its number plus one.
struct Captured {
  Work nodes;
  std::vector<std::vector<size_t>> awaited;
  std::vector<size_t> tail;  // what the next node waits for

  // The last node runs as early as it may, and so on, which exposes a missing edge.
  void run() const {
    std::vector<bool> done(nodes.size());
    const std::function<void(size_t)> finish = [&](size_t node) {
      if (!done[node]) {
        done[node] = true;
        std::for_each(awaited[node].rbegin(), awaited[node].rend(), [&](size_t handle) { finish(handle - 1); });
        nodes[node]();
      }
    };
    for (size_t node = nodes.size(); node-- > 0;) {
      finish(node);
    }
  }
};

using Graph = std::shared_ptr<Captured>;
using Time = std::chrono::steady_clock::time_point;

struct CUstream_st {
  int device;
  Work pending;
  Graph capture;
};

struct Event {
  cudaStream_t stream = nullptr;
  Time time;
};

namespace {

constexpr int kDevices = 2;
constexpr int kMultiprocessors = 4;
constexpr size_t kMemoryBytes = size_t{1} << 30U;
// The least that a GPU of compute capability 8.0 or later gives to a block.
constexpr int kMaxSharedBytes = 99 << 10;

std::recursive_mutex mutex;
using Lock = std::lock_guard<std::recursive_mutex>;
std::set<cudaStream_t> streams;
std::map<void*, size_t> allocations[kDevices];
std::map<const void*, size_t> sharedLimits[kDevices];
thread_local int current = 0;
thread_local bool capturing = false;

size_t freeBytes() {
  size_t bytes = kMemoryBytes;
  for (const auto& allocation : allocations[current]) {
    bytes -= allocation.second;
  }
  return bytes;
}

const std::pair<void* const, size_t>* allocationOf(int device, void* address) {
  auto found = allocations[device].upper_bound(address);
  if (found == allocations[device].begin()) {
    return nullptr;
  }
  --found;
  return address < static_cast<char*>(found->first) + found->second ? &*found : nullptr;
}

void* poisoned(size_t bytes) {
  void* memory = nullptr;
  return posix_memalign(&memory, 256, bytes) == 0 ? std::memset(memory, emulation::kPoison, bytes) : nullptr;
}

cudaError_t drain(cudaStream_t stream) {
  const Lock lock(mutex);
  if (capturing) {
    return cudaErrorStreamCaptureUnsupported;
  }
  for (const auto& work : stream->pending) {
    work();
  }
  stream->pending.clear();
  return cudaSuccess;
}

template <class T>
cudaError_t destroy(T* object) {
  delete object;
  return cudaSuccess;
}

}  // namespace

bool emulation::isBroken(const char* part) {
  const char* broken = std::getenv("METANAV_EMULATION_BROKEN");
  return broken != nullptr && std::strcmp(broken, part) == 0;
}

cudaError_t emulation::submit(cudaStream_t stream, std::function<void()> work) {
  const Lock lock(mutex);
  if (streams.count(stream) == 0 || stream->device != current) {
    return cudaErrorInvalidResourceHandle;
  }
  if (const Graph graph = stream->capture) {
    graph->nodes.push_back(std::move(work));
    graph->awaited.push_back(graph->tail);
    graph->tail = {graph->nodes.size()};
  } else {
    stream->pending.push_back(std::move(work));
  }
  return cudaSuccess;
}

cudaError_t emulation::launch(const cudaLaunchConfig_t& config, const void* kernel, std::function<void()> thread) {
  const Lock lock(mutex);
  if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x % 32 != 0 || config.blockDim.x > 1024 ||
      config.dynamicSmemBytes > std::max<size_t>(48 << 10, sharedLimits[current][kernel])) {
    return cudaErrorInvalidValue;
  }
  return isBroken("kernels") ? cudaSuccess : submit(config.stream, [config, thread = std::move(thread)] {
    runGrid(config.gridDim, config.blockDim, config.dynamicSmemBytes, thread);
  });
}

cudaError_t emulation::allowSharedBytes(const void* kernel, int bytes) {
  const Lock lock(mutex);
  sharedLimits[current][kernel] = bytes;
  return bytes <= kMaxSharedBytes ? cudaSuccess : cudaErrorInvalidValue;
}

#pragma GCC visibility push(default)
extern "C" {

const char* cudaGetErrorString(cudaError_t /*error*/) { return "refused by the emulation"; }
cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = kDevices;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current = device >= 0 && device < kDevices ? device : current;
  return current == device ? cudaSuccess : cudaErrorInvalidDevice;
}

// The properties start with the name.
cudaError_t cudaGetDeviceProperties(char* properties, int /*device*/) {
  constexpr char kName[] = "host emulation";
  std::memcpy(properties, kName, sizeof kName);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  // Of compute capability 8.6, whose float32 products are plain, and so quick to emulate.
  static const std::map<int, int> kAttributes{{16, kMultiprocessors}, {75, 8}, {76, 6}};
  *value = kAttributes.at(attribute);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const Lock lock(mutex);
  *free = freeBytes();
  *total = kMemoryBytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, size_t bytes) {
  const Lock lock(mutex);
  if (capturing || bytes > freeBytes()) {
    return capturing ? cudaErrorStreamCaptureUnsupported : cudaErrorMemoryAllocation;
  }
  *address = poisoned(bytes);
  allocations[current][*address] = bytes;
  return cudaSuccess;
}

// It doesn't wait, since CUDA only says that it may.
cudaError_t cudaFree(void* address) {
  const Lock lock(mutex);
  const auto found = allocations[current].find(address);
  if (capturing || found == allocations[current].end()) {
    return cudaErrorInvalidValue;
  }
  std::free(std::memset(address, emulation::kPoison, found->second));
  allocations[current].erase(found);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** address, size_t bytes) {
  *address = poisoned(bytes);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* address) {
  std::free(address);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, int /*kind*/, cudaStream_t stream) {
  return capturing ? cudaErrorStreamCaptureUnsupported
                   : emulation::submit(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void* address, int value, size_t bytes, cudaStream_t stream) {
  return emulation::submit(stream, [=] { std::memset(address, value, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const Lock lock(mutex);
  *stream = new CUstream_st{current, {}, {}};
  streams.insert(*stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return drain(stream); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Lock lock(mutex);
  drain(stream);
  streams.erase(stream);
  return destroy(stream);
}

cudaError_t cudaEventCreate(Event** event) {
  *event = new Event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(Event* event, cudaStream_t stream) {
  event->stream = stream;
  return emulation::submit(stream, [=] { event->time = std::chrono::steady_clock::now(); });
}

cudaError_t cudaEventSynchronize(Event* event) { return event->stream == nullptr ? cudaSuccess : drain(event->stream); }

cudaError_t cudaEventElapsedTime(float* millis, Event* start, Event* end) {
  *millis = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return cudaSuccess;
}

// The attributes start with the kind of memory (0: unknown to CUDA, 2: a device's) and its device.
cudaError_t cudaPointerGetAttributes(int* attributes, void* address) {
  const Lock lock(mutex);
  attributes[0] = 0;
  for (int device = 0; device < kDevices; ++device) {
    if (allocationOf(device, address) != nullptr) {
      attributes[0] = 2;
      attributes[1] = device;
    }
  }
  return cudaSuccess;
}

cudaError_t cuMemGetAddressRange_v2(void** base, size_t* bytes, void* address) {
  const Lock lock(mutex);
  const auto* found = allocationOf(current, address);
  if (found == nullptr) {
    return cudaErrorInvalidValue;
  }
  *base = found->first;
  *bytes = found->second;
  return cudaSuccess;
}

// The event's stream catches up at once. Without this call, its work would still be waiting.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, Event* event, unsigned /*flags*/) {
  const cudaError_t status = emulation::submit(stream, [] {});
  return status == cudaSuccess ? cudaEventSynchronize(event) : status;
}

cudaError_t cudaEventDestroy(Event* event) { return destroy(event); }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int /*mode*/) {
  const Lock lock(mutex);
  stream->capture = std::make_shared<Captured>();
  capturing = true;
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, int* status, void* /*id*/, void* /*graph*/,
                                     const size_t** nodes, void* /*edges*/, size_t* count) {
  *status = 1;
  *nodes = stream->capture->tail.data();
  *count = stream->capture->tail.size();
  return cudaSuccess;
}

// The flag 1 replaces the nodes, and 0 adds to them.
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, const size_t* nodes, const void* /*edges*/,
                                                size_t count, unsigned flags) {
  std::vector<size_t>& tail = stream->capture->tail;
  tail.resize(flags == 1 ? 0 : tail.size());
  tail.insert(tail.end(), nodes, nodes + count);
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, Graph** graph) {
  const Lock lock(mutex);
  *graph = new Graph(std::move(stream->capture));
  capturing = false;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(Graph** executable, Graph* graph, uint64_t /*flags*/) {
  if (emulation::isBroken("capture")) {
    return cudaErrorMemoryAllocation;
  }
  *executable = new Graph(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(Graph* executable, cudaStream_t stream) {
  return emulation::isBroken("graphs") ? cudaSuccess
                                       : emulation::submit(stream, [graph = *executable] { graph->run(); });
}

cudaError_t cudaGraphDestroy(Graph* graph) { return destroy(graph); }
cudaError_t cudaGraphExecDestroy(Graph* executable) { return destroy(executable); }
}
#pragma GCC visibility pop
