// Runs work-groups. The items of one run in a plain loop until one of them waits; that one keeps the thread's stack,
// and those after it get fibers.
#include "backends/cpu/aligned_buffer.hpp"
#include "backends/cpu/compiled_groups.hpp"
#include "backends/cpu/fiber.hpp"
#include "backends/cpu/group_checker.hpp"
#include "backends/cpu/kernel_scope.hpp"
#include "backends/cpu/rendezvous.hpp"
#include "runtime/checked_mode.hpp"
#include "runtime/per_thread.hpp"

#include <falx/core/exception.hpp>
#include <falx/target/cpu/scheduler.hpp>

#include <algorithm>
#include <cassert>
#include <cfenv>
#include <csetjmp>
#include <exception>
#include <memory>
#include <utility>

namespace falx::detail::cpu {

// Libraries ask for their nd_item in kernels over a range too, and finding it divides by the local range.
constinit thread_local running_item this_item{{}, {}, {}, {{}, {}, {1, 1, 1}, {}}, {}, {}};

struct local_arena {
  alignas(128) std::array<std::byte, local_memory_limit> bytes;
};

namespace {

struct keyed_block {
  const void* key;
  void* memory;
  aligned_buffer storage;
};

/// One per thread.
class scheduler {
public:
  void run(const grid_program& program, std::size_t begin, std::size_t end, scratch_memory scratch);
  /// `frame` is that of the function that the kernel called.
  void wait(wait_request& request, const void* frame) noexcept;
  void* keyed_memory(const void* key, std::size_t size, std::size_t alignment);

  bool is_local(const void* address) const;
  const grid_program& program() const { return *m_program; }
  const fiber& running_fiber() const { return *m_running; }

  /// Null unless the kernel is checked.
  group_checker* checker() const { return m_program->checked ? m_checker.get() : nullptr; }
  void note_access(const void* memory, std::size_t bytes, check::access_kind kind, std::uintptr_t code) noexcept;

  [[noreturn]] void abandon(std::exception_ptr& error) noexcept {
    m_error = std::exchange(error, nullptr);
    leave();
  }

private:
  [[noreturn]] static void fiber_main();
  void prepare_checks(std::size_t first_group);
  void run_group();
  void run_items();
  void schedule_from(std::uint32_t first);
  void serve();
  std::optional<std::uint32_t> next_item() noexcept;
  fiber& idle_fiber() noexcept;
  void switch_to(fiber& next) noexcept;

  /// Ends the call of run() with `m_error`. The stacks of the unfinished items are dropped, not unwound.
  [[noreturn]] void leave() noexcept;

  /// If `step` throws, leaves with that error.
  template <class Step> void attempt(Step step) noexcept {
    try {
      step();
      return;
    } catch (...) {
      m_error = std::current_exception();
    }
    leave();
  }

  const grid_program* m_program = nullptr;
  scratch_memory m_scratch{};
  rendezvous m_items;

  fiber m_native;
  fiber* m_running = &m_native;
  std::vector<std::unique_ptr<fiber>> m_pool;
  std::vector<fiber*> m_idle;
  femode_t m_float_mode{}; ///< of the running kernel; a fiber keeps the one that it last had
  std::array<fiber*, largest_work_group> m_suspended{}; ///< null for an item that has not started

  std::exception_ptr m_error;
  std::jmp_buf m_exit{};

  std::unique_ptr<local_arena> m_local_memory = std::make_unique_for_overwrite<local_arena>();
  std::vector<keyed_block> m_keyed;

  std::unique_ptr<group_checker> m_checker;
  std::mt19937_64 m_shuffle;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local scheduler* active = nullptr;

std::uint32_t running_number() { return static_cast<std::uint32_t>(this_item.number); }

void scheduler::run(const grid_program& program, std::size_t begin, std::size_t end, scratch_memory scratch) {
  m_program = &program;
  m_scratch = scratch;
  m_keyed.clear();
  m_items.use_sub_groups_of(program.sub_group_size);
  prepare_checks(begin);
  this_item.local_memory = m_local_memory.get();
  group_place& place = this_item.place = program.place;
  place.group[0] = begin % place.group_range[0];
  place.group[1] = begin / place.group_range[0] % place.group_range[1];
  place.group[2] = begin / place.group_range[0] / place.group_range[1];

  // Barriers are called from noexcept functions, so no exception can lead out of one.
  if (setjmp(m_exit) != 0) { // NOLINT(*-err52-cpp,*-avoid-setjmp-longjmp)
    m_pool.clear();
    m_idle.clear();
    m_suspended.fill(nullptr);
    std::rethrow_exception(std::exchange(m_error, nullptr));
  }
  attempt([&] {
    for (std::size_t group = begin; group < end; ++group) {
      run_group();
      for (int axis = 0; axis < 3 && ++place.group[axis] == place.group_range[axis]; ++axis) place.group[axis] = 0;
    }
  });
}

void scheduler::prepare_checks(std::size_t first_group) {
  if (!m_program->checked) return m_items.configure(nullptr, nullptr);
  if (!m_checker) m_checker = std::make_unique<group_checker>();
  m_checker->races().reset(m_program->sub_group_size);
  m_checker->races().watch(m_local_memory.get(), m_program->local_bytes);
  const std::optional<std::uint64_t> seed = check::seed();
  if (seed) m_shuffle.seed(*seed + first_group);
  m_items.configure(m_checker.get(), seed ? &m_shuffle : nullptr);
}

[[gnu::noinline]] void scheduler::run_items() {
  if (!m_program->checked) return m_program->run_items(m_program->body, m_scratch);
  m_checker->start(running_number(), __builtin_frame_address(0));
  m_program->run_items(m_program->body, m_scratch);
  asm volatile(""); // no tail call: the kernel's frames must lie below this one
}

void scheduler::note_access(const void* memory, std::size_t bytes, check::access_kind kind,
                            std::uintptr_t code) noexcept {
  if (m_program->checked) attempt([&] { m_checker->access(running_number(), memory, bytes, kind, code); });
}

void scheduler::run_group() {
  this_item.number = {};
  this_item.order = item_order::in_a_loop;
  if (m_program->checked) {
    m_checker->races().next_phase();
    schedule_from(0);
  }
  run_items();
  if (this_item.order == item_order::scheduled) serve();
  assert(m_running == &m_native && m_idle.size() == m_pool.size());
}

void scheduler::schedule_from(std::uint32_t first) {
  const auto& range = this_item.place.local_range;
  this_item.order = item_order::scheduled;
  fegetmode(&m_float_mode);
  m_items.begin(static_cast<std::uint32_t>(range[0] * range[1] * range[2]), first);
  this_item.number = static_cast<item_number>(m_items.next().value_or(first));
}

/// An item has returned on this stack. Runs further items on it for as long as they are new, then gives way. On the
/// thread's stack this returns when the work-group is done; on a fiber, when that is given another item.
void scheduler::serve() {
  for (;;) {
    m_items.retire(running_number());
    const std::optional<std::uint32_t> next = next_item();
    if (next && m_suspended[*next] == nullptr) {
      run_items();
      continue;
    }
    if (m_running != &m_native) m_idle.push_back(m_running);
    switch_to(next ? *std::exchange(m_suspended[*next], nullptr) : m_native);
    return;
  }
}

void scheduler::fiber_main() {
  scheduler& self = *active;
  for (;;)
    self.attempt([&] {
      fesetmode(&self.m_float_mode);
      self.run_items();
      self.serve();
    });
}

void scheduler::wait(wait_request& request, const void* frame) noexcept {
  const std::uint32_t item = running_number();
  if (m_program->checked) m_checker->arrive(item, frame);
  if (this_item.order == item_order::in_a_loop) schedule_from(item);
  assert(m_suspended[item] == nullptr);
  m_suspended[item] = m_running;
  attempt([&] { m_items.wait(item, request); });
  fiber* const suspended = std::exchange(m_suspended[next_item().value_or(item)], nullptr);
  switch_to(suspended != nullptr ? *suspended : idle_fiber());
}

/// Makes the next item the running one. There is none only when the work-group is done.
std::optional<std::uint32_t> scheduler::next_item() noexcept {
  const std::optional<std::uint32_t> next = m_items.next();
  if (next) {
    this_item.number = static_cast<item_number>(*next);
  } else if (!m_items.all_returned()) {
    attempt([&] {
      const group_place& place = this_item.place;
      fail(sycl::errc::kernel,
           "kernel %s: the items of work-group %zu wait for each other in vain (%s): all items of a group must reach "
           "the same barriers and collectives, in the same order",
           kernel_name(m_program->signature).c_str(),
           (((place.group[2] * place.group_range[1]) + place.group[1]) * place.group_range[0]) + place.group[0],
           m_items.describe_waiting().c_str());
    });
  }
  return next;
}

fiber& scheduler::idle_fiber() noexcept {
  if (m_idle.empty())
    attempt([&] { m_idle.push_back(m_pool.emplace_back(std::make_unique<fiber>(&fiber_main)).get()); });
  fiber& idle = *m_idle.back();
  m_idle.pop_back();
  return idle;
}

void scheduler::switch_to(fiber& next) noexcept {
  if (&next == m_running) return;
  std::exchange(m_running, &next)->switch_to(next);
  if (m_error) leave();
}

void scheduler::leave() noexcept {
  if (m_running != &m_native) std::exchange(m_running, &m_native)->switch_to(m_native);
  std::longjmp(m_exit, 1); // NOLINT(*-err52-cpp,*-avoid-setjmp-longjmp)
}

void* scheduler::keyed_memory(const void* key, std::size_t size, std::size_t alignment) {
  for (const keyed_block& block : m_keyed)
    if (block.key == key) return block.memory;
  attempt([&] {
    keyed_block& block = m_keyed.emplace_back(keyed_block{key, nullptr, {}});
    block.memory = block.storage.reserve(size, alignment);
    if (m_program->checked) m_checker->races().watch(block.memory, size);
  });
  return m_keyed.back().memory;
}

bool scheduler::is_local(const void* address) const {
  return lies_in(address, m_local_memory.get(), m_local_memory.get() + 1) ||
         std::any_of(m_keyed.begin(), m_keyed.end(),
                     [&](const keyed_block& block) { return block.storage.contains(address); });
}

group_checker* running_checker() { return active != nullptr ? active->checker() : nullptr; }

scheduler& running_scheduler() {
  if (active == nullptr)
    fail(sycl::errc::invalid, "a group function or local memory was used outside a work-group: launch the kernel "
                              "over an nd_range");
  return *active;
}

} // namespace

void run_groups(const grid_program& program, std::size_t begin, std::size_t end, scratch_memory scratch) {
  if (begin == end) return;
  const std::unique_ptr<scheduler, void (*)(scheduler*)> in_use(active = &per_thread<scheduler>(),
                                                                [](scheduler*) { active = nullptr; });
  in_use->run(program, begin, end, scratch);
}

void abandon_work_group(std::exception_ptr& error) noexcept {
  if (active != nullptr) active->abandon(error);
}

// Checked mode's compiler pass puts calls of these four into kernels.
extern "C" void __falx_note_access(const void* memory, std::size_t bytes, int is_write, int is_atomic) noexcept {
  if (active != nullptr)
    active->note_access(memory, bytes, {is_write != 0, is_atomic != 0},
                        reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)));
}

extern "C" void __falx_note_fence() noexcept {
  if (group_checker* const checker = running_checker()) checker->races().give_up_phase();
}

extern "C" std::uint64_t __falx_rounds() noexcept {
  group_checker* const checker = running_checker();
  return checker != nullptr ? checker->rounds(running_number()) : 0;
}

extern "C" void __falx_note_rounds(std::uint64_t hash) noexcept {
  if (group_checker* const checker = running_checker()) checker->rounds(running_number()) = hash;
}

void wait_for_team(team_kind kind, std::uint64_t mask) noexcept {
  wait_request request{.kind = kind, .mask = mask};
  running_scheduler().wait(request, __builtin_frame_address(0));
}

void exchange_in_team(team_kind kind, std::uint64_t mask, void* value, std::size_t size, std::size_t alignment,
                      fold_function function, void* fold, std::uint32_t pick) noexcept {
  wait_request request{kind, mask, false, nullptr, value, size, alignment, function, fold, pick};
  running_scheduler().wait(request, __builtin_frame_address(0));
}

std::uint64_t gather_lanes(const void* site) noexcept {
  wait_request request{.kind = team_kind::sub_group, .gathering = true, .site = site};
  running_scheduler().wait(request, __builtin_frame_address(0));
  return request.mask;
}

std::uint32_t running_sub_group_size() noexcept {
  return active != nullptr ? active->program().sub_group_size : sub_group_size;
}

void* keyed_local_memory(const void* key, std::size_t size, std::size_t alignment) noexcept {
  return running_scheduler().keyed_memory(key, size, alignment);
}

sycl::access::address_space space_of(const void* address) noexcept {
  using enum sycl::access::address_space;
  if (active != nullptr && active->is_local(address)) return local_space;
  const void* const fiber_end = active != nullptr ? active->running_fiber().stack_end() : nullptr;
  const bool on_stack = is_in_live_frame(address, fiber_end != nullptr ? fiber_end : private_stack_end());
  return on_stack || is_in_workspace(address) ? private_space : global_space;
}

} // namespace falx::detail::cpu
