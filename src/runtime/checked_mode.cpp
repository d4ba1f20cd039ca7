#include "runtime/checked_mode.hpp"

#include "runtime/environment.hpp"

#include <falx/runtime/failure.hpp>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>

namespace falx::detail {
namespace {
std::atomic<bool> enabled{false};
} // namespace

bool enable_checks() noexcept { return enabled = true; }

namespace check {

bool is_enabled() { return enabled; }

std::optional<std::uint64_t> seed() { return number_setting("FALX_CHECK_SEED", 0, UINT64_MAX); }

shuffled_order::shuffled_order(std::uint64_t count, std::uint64_t seed) : m_count(std::max<std::uint64_t>(count, 1)) {
  std::mt19937_64 random(seed);
  m_first = random() % m_count;
  m_step = random() % m_count;
  while (std::gcd(m_step, m_count) != 1) ++m_step;
}

} // namespace check
} // namespace falx::detail
