// The CPU as a device.
#include "backends/cpu/actions.hpp"
#include "backends/cpu/graph.hpp"
#include "backends/cpu/parallel.hpp"
#include "runtime/backend.hpp"
#include "runtime/environment.hpp"
#include "runtime/process.hpp"

#include <falx/core/config.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string_view>
#include <tuple>

namespace falx::detail {
namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t huge_page = 2048 * kibibyte;
constexpr std::size_t large_allocation = 2 * huge_page;

std::string cpu_info(std::string_view key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (const std::size_t colon = line.find(": "); line.starts_with(key) && colon != std::string::npos)
      return line.substr(colon + 2);
  return {};
}

#ifdef __aarch64__
/// Linux has numbers for such a processor, and no names.
void identify(device& cpu) {
  constexpr unsigned arm = 0x41;
  std::uint64_t main_id = 0;
  asm("mrs %0, midr_el1" : "=r"(main_id)); // Linux answers for the processor
  cpu.vendor_id = (main_id >> 24U) & 0xFFU;
  cpu.vendor = cpu.vendor_id == arm ? "Arm" : "Unknown";
  cpu.model_id = (main_id >> 4U) & 0xFFFU;
  cpu.name = "AArch64 processor " + std::to_string(cpu.model_id);
}
#else
void identify(device& cpu) {
  cpu.name = cpu_info("model name");
  cpu.vendor = cpu_info("vendor_id");
  cpu.vendor_id = cpu.vendor == "AuthenticAMD" ? 0x1022 : 0x8086;
  cpu.model_id = static_cast<unsigned>((std::strtoul(cpu_info("cpu family").c_str(), nullptr, 10) << 8U) +
                                       std::strtoul(cpu_info("model\t").c_str(), nullptr, 10));
}
#endif

std::size_t system_value(int name) { return static_cast<std::size_t>(std::max(sysconf(name), 0L)); }

class host_cpu final : public device, public device_operations {
public:
  host_cpu() : m_team(0, cpu::thread_count()) {
    using enum sycl::aspect;
    operations = this;
    identify(*this);
    version = driver_version = "1.0";
    if (setting("FALX_DEVICE") == "cpu-as-gpu") kind = device_kind::gpu;
    aspects = common_aspects |
              aspect_set{kind == device_kind::gpu ? gpu : cpu, host_debuggable,        usm_atomic_host_allocations,
                         usm_atomic_shared_allocations,        usm_system_allocations, ext_oneapi_tangle};
    shares_host_memory = true;
    compute_units = max_sub_devices = m_team.size();
    summary = std::to_string(compute_units) + " threads";
    timer_resolution_ns = 1;
    vector_bytes = 16; // what every x86-64 and AArch64 has
    cache_line_bytes = 64;
    threads_per_unit = 1;
    clock_mhz = static_cast<unsigned>(std::strtoul(cpu_info("cpu MHz").c_str(), nullptr, 10));
    global_memory_bytes = system_value(_SC_PHYS_PAGES) * system_value(_SC_PAGESIZE);
    cache_bytes = std::max(system_value(_SC_LEVEL2_CACHE_SIZE), system_value(_SC_LEVEL3_CACHE_SIZE));
    local_memory_bytes = 256 * kibibyte;
    max_parameter_bytes = 64 * kibibyte;
    max_work_group_size = cpu::largest_work_group;
    max_work_item_sizes.fill(max_work_group_size);
    sub_group_sizes = {sub_group_size, 8, 16, 64};
  }

  host_cpu(const host_cpu& whole, partition_kind how, unsigned first, unsigned count)
      : device(whole), m_team(whole.m_team.first() + first, count) {
    operations = this;
    parent = &whole;
    partition = how;
    compute_units = count;
    max_sub_devices = count > 1 ? count : 0;
    summary = std::to_string(count) + " threads";
  }

  const cpu::thread_team& team() const { return m_team; }

  std::vector<unsigned> units_by_numa_node() const override { return m_team.threads_by_node(); }

  // Devices are never destroyed, so a program that partitions again and again gets the same ones.
  const device* sub_device(partition_kind how, unsigned first, unsigned count) const override {
    static std::mutex& mutex = make_fork_safe_mutex();
    const std::scoped_lock lock(mutex);
    const host_cpu*& part = m_parts[{how, first, count}];
    if (part == nullptr) part = new host_cpu(*this, how, first, count);
    return part;
  }

  void* allocate(sycl::usm::alloc, std::size_t bytes, std::size_t alignment) const override {
    void* memory = nullptr;
    if (bytes < large_allocation) return posix_memalign(&memory, alignment, bytes) == 0 ? memory : nullptr;

    // On huge pages, arrays that start alike share cache sets element for element. So each starts a little later.
    const std::size_t stagger = (m_large_allocations++ % 16 * (4 * kibibyte + 256)) & ~(alignment - 1);
    if (posix_memalign(&memory, std::max(alignment, huge_page), stagger + bytes) != 0) return nullptr;
    madvise(memory, stagger + bytes, MADV_HUGEPAGE);
    return static_cast<std::byte*>(memory) + stagger;
  }

  void deallocate(void* memory, sycl::usm::alloc, std::size_t bytes) const override {
    const std::size_t stagger = bytes < large_allocation ? 0 : std::bit_cast<std::uintptr_t>(memory) % huge_page;
    std::free(static_cast<std::byte*>(memory) - stagger); // NOLINT(*-no-malloc)
  }

  std::size_t free_memory_bytes() const override { return system_value(_SC_AVPHYS_PAGES) * system_value(_SC_PAGESIZE); }

  std::shared_ptr<const device_graph> compile_graph(std::span<const graph_step> steps) const override {
    return cpu::compile_graph(steps);
  }

  void run(const action& work) const override { cpu::run(m_team, work); }

private:
  cpu::thread_team m_team;
  mutable std::map<std::tuple<partition_kind, unsigned, unsigned>, const host_cpu*> m_parts;
  mutable std::atomic<std::size_t> m_large_allocations{0};
};

const device_search& find_cpu() {
  static const auto& found = *new device_search{{new host_cpu}, {}}; // outlives the program's static objects
  return found;
}

// Other implementations reach the CPU through OpenCL, so that is what scripts ask for.
constexpr std::array<std::string_view, 2> selector_names{"native_cpu", "opencl"};
constexpr backend cpu_backend{sycl::backend::ext_falx_cpu, "Falx CPU", selector_names, find_cpu};
[[maybe_unused]] const bool is_registered = register_backend(cpu_backend);

} // namespace

const cpu::thread_team& cpu::team_of(const device& cpu) {
  assert(cpu.runs_host_code());
  return static_cast<const host_cpu&>(cpu).team(); // NOLINT(*-static-cast-downcast): a device is not polymorphic
}

} // namespace falx::detail
