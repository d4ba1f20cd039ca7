// The fake driver's modules and launches. It finds names in PTX by their text, and takes any name in a cubin.
#include "state.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <list>
#include <set>

using namespace falx::test::fake_driver;

namespace {

struct module {
  std::string text;        ///< empty for a cubin
  bool is_limited = false; ///< in its registers
  std::list<std::string> functions{};
  std::map<std::string, std::array<std::byte, 4096>> variables{};

  bool has(const char* name) const { return text.empty() || text.find(name) != std::string::npos; }
};

struct launch_config {
  unsigned groups[3];
  unsigned threads[3];
  unsigned local_bytes;
  stream* where;
  const void* attributes;
  unsigned attribute_count;
};

constexpr int not_found = 500;

std::set<const std::string*>& limited() {
  static auto& functions = *new std::set<const std::string*>;
  return functions;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
extern "C" {

int cuModuleLoadDataEx(module** made, const char* image, unsigned count, const int* options, void*) {
  return serve_in_context(__func__, [&](call& noted) {
    static auto& loaded = *new std::list<module>; // as in the driver, they last as long as their context
    if (std::strncmp(image, "\177ELF", 4) != 0) noted.text = image;
    *made = &loaded.emplace_back(module{noted.text, std::count(options, options + count, 0) != 0});
  });
}

int cuModuleGetFunction(const std::string** found, module* owner, const char* name) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.text = name;
    *found = &owner->functions.emplace_back(name);
    if (owner->is_limited) limited().insert(*found);
    return owner->has(name) ? success : not_found;
  });
}

int cuModuleGetGlobal_v2(void** address, std::size_t* bytes, module* owner, const char* name) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.text = name;
    if (!owner->has(name)) return not_found;
    *address = owner->variables[name].data();
    if (bytes != nullptr) *bytes = owner->variables[name].size();
    return success;
  });
}

// A link joins its texts.
int cuLinkCreate_v2(unsigned, void*, void*, std::string** made) {
  return serve_in_context(__func__, [&](call&) { *made = new std::string; });
}

int cuLinkAddData_v2(std::string* link, int, const char* text, std::size_t, const char*, unsigned, void*, void*) {
  return serve_in_context(__func__, [&](call& noted) { *link += noted.text = text; });
}

int cuLinkComplete(std::string* link, void** image, std::size_t* bytes) {
  return serve_in_context(__func__, [&](call&) {
    *image = link->data();
    *bytes = link->size() + 1;
  });
}

int cuLinkDestroy(std::string* link) {
  delete link;
  return success;
}

/// A kernel has 64 registers, and uses nothing else. One named `greedy` has 128, unless its module was given a limit.
int cuFuncGetAttribute(int* value, int attribute, const std::string* function) {
  return serve_in_context(__func__, [&](call&) {
    const int registers = function->find("greedy") != std::string::npos && !limited().contains(function) ? 128 : 64;
    *value = attribute == 0 ? 65536 / registers : attribute == 4 ? registers : 0;
  });
}

int cuCtxGetLimit(std::size_t* bytes, int) {
  return serve_in_context(__func__, [&](call&) { *bytes = 1024; });
}

int cuCtxSetLimit(int, std::size_t bytes) {
  return serve_in_context(__func__, [&](call& noted) { noted.bytes = bytes; });
}

int cuFuncSetAttribute(const std::string* function, int, int value) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.text = *function;
    noted.value = value;
  });
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* groups, const std::string*, int threads, std::size_t) {
  return serve_in_context(__func__, [&](call&) { *groups = 2048 / threads; });
}

int cuLaunchCooperativeKernel(const std::string* function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                              unsigned, stream* where, void**) {
  return serve_in_context(__func__, [&](call& noted) {
    noted.text = *function;
    append(where, noted);
  });
}

int cuLaunchKernelEx(const launch_config* config, const std::string* function, void**, void**) {
  return serve_in_context("cuLaunchKernel", [&](call& noted) {
    noted.text = *function;
    noted.bytes = config->local_bytes;
    noted.value = static_cast<int>(config->threads[0] * config->threads[1] * config->threads[2]);
    noted.groups = std::size_t{config->groups[0]} * config->groups[1] * config->groups[2];
    noted.starts_early = config->attribute_count != 0;
    append(config->where, noted);
  });
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
