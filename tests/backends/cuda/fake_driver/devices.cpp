// The fake driver's devices and contexts.
#include "state.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <set>

using namespace falx::test::fake_driver;

namespace {

std::array<context, gpu_count> contexts{{{0}, {1}}};

/// Those of an H100, by CUDA's numbers.
int usual_attribute(int attribute) {
  constexpr std::array<std::array<int, 2>, 13> values{{{1, 1024},
                                                       {2, 1024},
                                                       {3, 1024},
                                                       {4, 64},
                                                       {10, 32},
                                                       {13, 1'980'000},
                                                       {16, 132},
                                                       {38, 50 << 20},
                                                       {39, 2048},
                                                       {75, 9},
                                                       {76, 0},
                                                       {97, 227 << 10},
                                                       {memory_pools_attribute, 1}}};
  for (const auto& [number, value] : values)
    if (number == attribute) return value;
  return 0;
}

std::set<std::pair<int, int>>& enabled_peers() {
  static auto& pairs = *new std::set<std::pair<int, int>>;
  return pairs;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
extern "C" {

// As the real driver does, it shuts down in an exit handler that it registers when it starts.
int cuInit(unsigned) {
  return serve(__func__, [](call&) {
    std::atexit([] {
      const std::scoped_lock lock(state().mutex);
      state().has_shut_down = true;
    });
  });
}

int cuDriverGetVersion(int* version) {
  return serve(__func__, [&](call&) { *version = 13000; });
}

int cuGetErrorName(int code, const char** name) {
  *name = code == out_of_memory ? "CUDA_ERROR_OUT_OF_MEMORY"
          : code == 700         ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                : "CUDA_ERROR";
  return success;
}

int cuGetErrorString(int, const char** text) {
  *text = "from the fake driver";
  return success;
}

int cuDeviceGetCount(int* count) {
  return serve(__func__, [&](call&) { *count = gpu_count; });
}
int cuDeviceGet(int* device, int number) {
  return serve(__func__, [&](call&) { *device = number; });
}

int cuDeviceGetName(char* name, int room, int device) {
  return serve(__func__, [&](call&) { std::snprintf(name, static_cast<std::size_t>(room), "Fake GPU %d", device); });
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int) {
  return serve(__func__, [&](call&) { *bytes = memory_bytes; });
}

int cuDeviceGetUuid_v2(unsigned char* uuid, int device) {
  return serve(__func__, [&](call&) { std::fill_n(uuid, 16, static_cast<unsigned char>(device + 1)); });
}

int cuDeviceGetAttribute(int* value, int attribute, int) {
  return serve(__func__, [&](call&) {
    *value = state().attributes.try_emplace(attribute, usual_attribute(attribute)).first->second;
  });
}

/// Each GPU can reach the other, but not atomically.
int cuDeviceGetP2PAttribute(int* value, int attribute, int from, int to) {
  return serve(__func__, [&](call&) -> int {
    *value = attribute == 2 ? 1 : 0;
    return from == to ? 101 : success;
  });
}

int cuDevicePrimaryCtxRetain(const context** made, int device) {
  return serve(__func__, [&](call& noted) {
    *made = &contexts.at(static_cast<std::size_t>(device));
    noted.gpu = device;
  });
}

/// Too frequent to be worth noting.
int cuCtxSetCurrent(const context* next) {
  current = next;
  return success;
}

int cuCtxGetDevice(int* device) {
  return serve_in_context(__func__, [&](call&) { *device = current->gpu; });
}

int cuCtxSynchronize() {
  return serve_in_context(__func__, [](call&) {});
}

int cuCtxEnablePeerAccess(const context* peer, unsigned) {
  return serve_in_context(
      __func__, [&](call&) { return enabled_peers().emplace(current->gpu, peer->gpu).second ? success : 704; });
}

int cuCtxDisablePeerAccess(const context* peer) {
  return serve_in_context(__func__,
                          [&](call&) { return enabled_peers().erase({current->gpu, peer->gpu}) != 0 ? success : 705; });
}

int cuCtxGetStreamPriorityRange(int* lowest, int* highest) {
  return serve_in_context(__func__, [&](call&) {
    *lowest = 0;
    *highest = -5;
  });
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
