#include "backends/cpu/graph.hpp"

#include "backends/cpu/actions.hpp"

#include <algorithm>
#include <exception>

namespace falx::detail::cpu {
namespace {

struct chain final : device_graph {
  std::span<const graph_step> steps;
};

} // namespace

std::shared_ptr<const device_graph> compile_graph(std::span<const graph_step> steps) {
  for (std::size_t i = 0; i < steps.size(); ++i)
    if ((i > 0 && std::ranges::count(steps[i].after, i - 1) == 0) ||
        std::holds_alternative<native_action>(steps[i].work))
      return nullptr;
  auto made = std::make_shared<chain>();
  made->steps = steps;
  return made;
}

void run(const thread_team& team, const device_graph& graph) {
  std::exception_ptr first_error;
  for (const graph_step& step : dynamic_cast<const chain&>(graph).steps) {
    try {
      run(team, step.work);
    } catch (...) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

} // namespace falx::detail::cpu
