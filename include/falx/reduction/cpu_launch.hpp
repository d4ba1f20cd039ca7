// Reductions on the CPU. A launch is cut into tasks in a way that does not depend on which threads run them. Each task
// fills a row of partial results, and the rows are folded in order.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/groups/sub_group_size.hpp>
#include <falx/kernel/item_space.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/reduction/cpu_workers.hpp>
#include <falx/reduction/reducer.hpp>
#include <falx/reduction/strategy.hpp>
#include <falx/reduction/variable.hpp>
#include <falx/target/launch.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace falx::detail {

/// The variables of a launch and the rows of its tasks. As a LoopBody it folds the spans, a block of elements per task.
template <class... Variables> class cpu_rows {
public:
  cpu_rows(strategy::partition tasks, const Variables&... variables) : cpu_rows(byte_layout{}, tasks, variables...) {}

  /// Calls `run(begin, end, workers...)` with the items or work-groups of `task`, of which there are `units` in all.
  template <template <class> class Scalar, class Run>
  FALX_DETAIL_INLINE void run_task(std::size_t task, std::size_t units, std::size_t lanes, scratch_memory scratch,
                                   const Run& run) const {
    const std::size_t begin = task * m_tasks.length;
    const std::size_t end = begin + std::min(m_tasks.length, units - begin);
    const auto run_and_publish = [&](auto&&... workers) {
      run(begin, end, workers...);
      (workers.publish(), ...);
    };
    m_parts.apply([&](const part<Variables>&... parts) {
      run_and_publish(std::conditional_t<Variables::is_span, cpu_span<Variables>, Scalar<Variables>>(
          parts.variable, row(parts, task, scratch), lanes)...);
    });
  }

  void fold_scalars(scratch_memory scratch) const {
    m_parts.apply([&](const part<Variables>&... parts) { (fold(parts, 0, Variables::is_span ? 0 : 1, scratch), ...); });
  }

  void operator()(std::size_t begin, std::size_t end, scratch_memory scratch) const {
    m_parts.apply([&](const part<Variables>&... parts) {
      (fold(parts, begin * m_block, Variables::is_span ? std::min(end * m_block, Variables::extent) : 0, scratch), ...);
    });
  }

  /// `Body` runs the tasks, and folds the scalars when they have ended.
  template <class Name, class Body> kernel_launch make_launch(const Body& body) const {
    kernel_launch launch = cpu::make_loop_launch<Name>(m_tasks.count, 1, {m_tasks.count * m_row_bytes, 0}, body);
    if constexpr ((Variables::is_span || ...)) {
      const std::size_t blocks = ceil_div(std::max({Variables::extent...}), m_block);
      launch.follow_up = std::make_shared<kernel_launch>(cpu::make_loop_launch<cpu_rows>(blocks, 1, {}, *this));
    }
    return launch;
  }

  [[nodiscard]] std::size_t task_length() const { return m_tasks.length; }

private:
  template <class Variable> struct part {
    Variable variable;
    std::size_t offset; ///< within a row
  };

  static constexpr std::size_t m_block = 512;

  /// Tasks write to the copy of a span all the time, so no two rows of those share a cache line.
  struct alignas(std::max({(Variables::is_span ? std::size_t{128} : alignof(typename Variables::total))...}))
      row_start {};

  cpu_rows(byte_layout layout, strategy::partition tasks, const Variables&... variables)
      : m_parts{{{variables, layout.add<typename Variables::total>(Variables::extent)}}...}, m_tasks(tasks),
        m_row_bytes(layout.add<row_start>(0)) {}

  template <class Variable>
  FALX_DETAIL_INLINE auto* row(const part<Variable>& of, std::size_t task, scratch_memory scratch) const {
    return objects_at<typename Variable::total>(scratch.uninitialized, (task * m_row_bytes) + of.offset);
  }

  /// Folds elements [begin, end) of all rows into the first, and stores them.
  template <class Variable>
  void fold(const part<Variable>& of, std::size_t begin, std::size_t end, scratch_memory scratch) const {
    if (begin >= end) return;
    auto* const first = row(of, 0, scratch);
    for (std::size_t task = 1; task < m_tasks.count; ++task) {
      const auto* const next = row(of, task, scratch);
      for (std::size_t index = begin; index < end; ++index) of.variable.monoid.fold(first[index], next[index]);
    }
    for (std::size_t index = begin; index < end; ++index) of.variable.store(index, first[index]);
  }

  bundle<part<Variables>...> m_parts;
  strategy::partition m_tasks;
  std::size_t m_row_bytes;
};

/// Consecutive items of a range kernel, each with its own lane of the workers, in the form that the passes take.
template <int Dimensions, class Kernel, class... Workers> struct cpu_strip_body {
  cpu::held<Kernel> kernel;
  item_space<Dimensions> items;
  bundle<Workers*...> workers;
  std::size_t lane_of_x_0 = 0; ///< in the current row; it wraps round if that lane would lie before the strip

  FALX_DETAIL_FLATTEN static void run_item(const cpu_strip_body& __restrict strip, std::size_t x, std::size_t y,
                                           std::size_t z, std::byte*, std::byte*) {
    strip.workers.apply([&](Workers*... each) {
      call_with_reducers(strip.kernel, strip.items.item_at(cpu::id_of<Dimensions>(x, y, z)),
                         reducer_of(each->sink(strip.lane_of_x_0 + x))...);
    });
  }

  static void run_row(const cpu_strip_body& __restrict strip, std::size_t x, std::size_t end, std::size_t y,
                      std::size_t z) {
    const auto origin = static_cast<std::size_t>(cpu::this_item.range_item);
    for (; x < end; ++x) {
      cpu::work_item::note_item(origin + x);
      run_item(strip, x, y, z, nullptr, nullptr);
    }
  }

  FALX_DETAIL_INLINE void run(std::size_t begin, std::size_t end) {
    const auto row = cpu::compiled<Kernel, &run_item, &run_row, 0, cpu::freedom_of<void>>();
    for (std::size_t linear = begin; linear < end;) {
      const auto [first, count] = items.row_at(linear, end);
      const std::size_t x = first[Dimensions - 1];
      cpu::work_item::note_item(linear - x);
      lane_of_x_0 = linear - begin - x;
      row(*this, x, x + count, first[Dimensions / 3], first[0]);
      linear += count;
    }
  }
};

template <int Dimensions, class Kernel, class... Variables> struct cpu_range_reduction {
  Kernel kernel;
  item_space<Dimensions> items;
  cpu_rows<Variables...> rows;

  FALX_DETAIL_INLINE void operator()(std::size_t first, std::size_t last, scratch_memory scratch) const {
    const std::size_t strip = strategy::cpu_strip<Variables...>(rows.task_length());
    const auto run = [this, strip]<class... Workers>(std::size_t begin, std::size_t end, Workers&... workers) {
      if constexpr (runs_through_passes) {
        cpu_strip_body<Dimensions, Kernel, Workers...> compiled{kernel, items, {{&workers}...}};
        for_each_strip(
            begin, end, strip, [&](std::size_t from, std::size_t to) { compiled.run(from, to); }, workers...);
      } else {
        const auto run_in_a_loop = [&](std::size_t from, std::size_t to) {
          std::size_t lane = 0;
          items.for_each(from, to, [&](const sycl::item<Dimensions>& item) {
            call_with_reducers(kernel, item, reducer_of(workers.sink(lane))...);
            ++lane;
          });
        };
        for_each_strip(begin, end, strip, run_in_a_loop, workers...);
      }
    };
    for (std::size_t task = first; task < last; ++task)
      rows.template run_task<scalar_worker>(task, items.size(), strip, scratch, run);
  }

  /// The passes vectorise branches and inner loops too, but no two items of a vector may share an accumulator.
  /// If all variables are exact, the compiler does better: it keeps them in registers.
  static constexpr bool runs_through_passes =
      cpu::has_passes && (strategy::fits_cpu_lanes<Variables> && ...) && !(Variables::monoid_type::exact && ...);

  template <class Variable>
  using scalar_worker = std::conditional_t<runs_through_passes && !strategy::needs_cpu_lanes<Variable>,
                                           cpu_rotating_scalar<Variable>, cpu_range_scalar<Variable>>;

  FALX_DETAIL_INLINE static void for_each_strip(std::size_t begin, std::size_t end, std::size_t strip, const auto& run,
                                                auto&... workers) {
    const std::size_t stream = strategy::cpu_stream_length(end - begin);
    unsigned strips = 0;
    for (std::size_t offset = 0; offset < stream; offset += strip) {
      for (std::size_t from = begin + offset; from < end; from += stream) {
        run(from, std::min(from + strip, end));
        if (++strips % strategy::subtotal_length == 0) (workers.end_step(), ...);
      }
    }
    if (strips % strategy::subtotal_length != 0) (workers.end_step(), ...);
  }

  void finish(scratch_memory scratch) const { rows.fold_scalars(scratch); }
};

template <class Name, int Dimensions, class Kernel, class... Variables>
kernel_launch make_cpu_reduction(const device& where, const item_space<Dimensions>& items, const Kernel& kernel,
                                 const Variables&... variables) {
  const std::size_t tasks = strategy::cpu_tasks<Variables...>(where, items.size());
  const std::size_t whole_vectors = items.size() / tasks >= strategy::cpu_lanes ? 64 : 1;
  const cpu_rows<Variables...> rows(strategy::cut(items.size(), tasks, whole_vectors), variables...);
  return rows.template make_launch<Name>(cpu_range_reduction<Dimensions, Kernel, Variables...>{kernel, items, rows});
}

/// A work-group runs on one thread, so the items of a task share its workers with no barrier or atomic.
template <int Dimensions, class Kernel, class... Workers> struct cpu_group_body {
  static constexpr bool items_share_memory = (Workers::items_share_memory || ...);
  static constexpr unsigned sub_group_items = sub_group_size_of<Kernel>;

  cpu::held<Kernel> kernel;
  bundle<Workers*...> workers;

  FALX_DETAIL_INLINE void operator()(const position<Dimensions>& here, scratch_memory) const {
    const sycl::nd_item<Dimensions> item(here);
    workers.apply([&](Workers*... each) {
      call_with_reducers(kernel, item, reducer_of(each->sink(item.get_local_linear_id()))...);
    });
  }
};

template <int Dimensions, class Kernel, class... Variables> struct cpu_nd_range_reduction {
  Kernel kernel;
  grid<Dimensions> shape;
  cpu_rows<Variables...> rows;
  const char* signature;

  void operator()(std::size_t first, std::size_t last, scratch_memory scratch) const {
    const auto run = [&]<class... Workers>(std::size_t begin, std::size_t end, Workers&... workers) {
      using body = cpu_group_body<Dimensions, Kernel, Workers...>;
      if (begin < end)
        cpu::grid_loop<Dimensions, body>(shape, body{kernel, {{&workers}...}}, signature)(begin, end, scratch);
    };
    for (std::size_t task = first; task < last; ++task)
      rows.template run_task<cpu_group_scalar>(task, shape.groups.size(), shape.local.size(), scratch, run);
  }

  void finish(scratch_memory scratch) const { rows.fold_scalars(scratch); }
};

template <class Name, int Dimensions, class Kernel, class... Variables>
kernel_launch make_cpu_reduction(const device& where, const grid<Dimensions>& shape, const Kernel& kernel,
                                 const Variables&... variables) {
  const std::size_t groups = shape.groups.size();
  const std::size_t tasks = strategy::cpu_tasks<Variables...>(where, groups * shape.local.size());
  const cpu_rows<Variables...> rows(strategy::cut(groups, tasks), variables...);
  return rows.template make_launch<Name>(
      cpu_nd_range_reduction<Dimensions, Kernel, Variables...>{kernel, shape, rows, signature_of<Name>()});
}

} // namespace falx::detail
