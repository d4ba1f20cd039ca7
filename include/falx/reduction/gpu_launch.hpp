// Reductions on the GPU. However large the launch, a bounded number of work-groups runs it, each a contiguous piece.
#pragma once

#include <falx/core/config.hpp>
#include <falx/kernel/groups/sub_group_size.hpp>
#include <falx/kernel/item_space.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/reduction/gpu_workers.hpp>
#include <falx/reduction/reducer.hpp>
#include <falx/reduction/strategy.hpp>
#include <falx/reduction/variable.hpp>
#include <falx/target/launch.hpp>
#include <falx/target/loads.hpp>
#include <falx/target/lockstep.hpp>
#include <falx/target/stand_in.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace falx::detail {

/// The variables of a launch, and how its items or work-groups are shared out.
template <class... Variables> struct gpu_job {
  bundle<gpu_part<Variables>...> parts;
  std::size_t units;
  std::size_t units_per_group;

  /// Calls `run(begin, end, workers...)` with the piece of this work-group, then folds what it has added.
  template <bool InSteps, class Group, class Run> FALX_DETAIL_INLINE void run(const Group& team, const Run& run) const {
    const auto run_and_fold = [&](auto&&... workers) __attribute__((always_inline)) {
      if constexpr ((Variables::is_span || ...)) team.barrier();
      const std::size_t begin = team.group * units_per_group;
      run(begin, begin + std::min(units_per_group, units - begin), workers...);
      (workers.publish(), ...);
      if constexpr ((!Variables::is_span || ...)) {
        if (team.groups > 1 && team.ends_last()) (workers.conclude(), ...);
      }
    };
    parts.apply([&](const gpu_part<Variables>&... each) __attribute__((always_inline)) {
      run_and_fold(
          std::conditional_t<Variables::is_span, gpu_span<Variables, Group>, gpu_scalar<Variables, Group, InSteps>>(
              each, team)...);
    });
  }
};

/// Gives each variable its memory.
template <class... Variables> class gpu_planner {
public:
  gpu_planner(const device& gpu, strategy::partition pieces, std::size_t threads, std::size_t user_local_bytes,
              std::size_t local_share)
      : m_pieces(pieces), m_threads(static_cast<std::uint32_t>(threads)), m_local_share(local_share),
        m_fold_groups(strategy::gpu_fold_groups<Variables...>(gpu, fold_body::max_threads)), m_local(user_local_bytes) {
  }

  gpu_job<Variables...> plan(std::size_t units, const Variables&... variables) {
    return {{{place(variables)}...}, units, m_pieces.length};
  }

  /// `body` has the `job` that plan() returned. `Grids` makes a launch of a grid.
  template <class Name, class Grids, int Dimensions, class Body>
  kernel_launch make_launch(const sycl::range<Dimensions>& local, const Body& body) const {
    grid<Dimensions> shape{(local * 0) + 1, local, {}, m_local.bytes(), {m_uninitialized.bytes(), m_zeroed.bytes()}};
    shape.groups[Dimensions - 1] = m_pieces.count;
    kernel_launch launch = Grids::template make<Name>(shape, body);
    if constexpr ((Variables::is_span || ...)) {
      launch.follow_up = std::make_shared<kernel_launch>(
          Grids::template make<fold_body>(grid<1>{m_fold_groups, fold_body::max_threads}, fold_body{body.job.parts}));
    }
    return launch;
  }

private:
  using fold_body = gpu_span_fold<Variables...>;

  template <class Variable> gpu_part<Variable> place(const Variable& variable) {
    using enum strategy::gpu_method;
    using cell = strategy::cell_of<Variable>;
    using total = typename Variable::total;
    constexpr strategy::gpu_method method = strategy::method_of<Variable>;
    gpu_part<Variable> part{variable};
    if constexpr (Variable::is_span) {
      const std::size_t copies = strategy::local_copies<Variable>(m_threads, m_local_share);
      if (copies != 0) part.local = m_local.add<cell>(Variable::extent * copies);
      if (method == private_cells) part.columns = copies != 0 ? m_pieces.count : m_pieces.count * m_threads;
    }
    part.results = method == shuffle || method == tree ? m_uninitialized.add<total>(m_pieces.count)
                                                       : m_zeroed.add<cell>(Variable::extent * part.columns);
    if (strategy::too_large_to_shuffle<typename Variable::monoid_type> && method != shared_cells) {
      part.tree = m_uninitialized.add<total>(method == tree ? m_pieces.count * m_threads
                                                            : m_fold_groups * fold_body::max_threads);
    }
    return part;
  }

  strategy::partition m_pieces;
  std::uint32_t m_threads;
  std::size_t m_local_share;
  std::size_t m_fold_groups;
  byte_layout m_local;
  byte_layout m_uninitialized;
  byte_layout m_zeroed{sizeof(std::uint32_t)}; // see gpu_team::ends_last()
};

/// The bodies below use only what every target has, so a test may run them as grids on the CPU instead.
struct gpu_grids {
  template <class Name, int Dimensions, class Body>
  static kernel_launch make(const grid<Dimensions>& shape, const Body& body) {
    return gpu::make_grid_launch<Name>(shape, body);
  }
};

template <int Dimensions, class Kernel, class... Variables> struct gpu_range_reduction {
  static constexpr unsigned max_threads = strategy::gpu_threads<Variables...>;
  /// Told nothing, ptxas saves registers by issuing a step's loads a few at a time: a complex sum took 1.6 times as
  /// long.
  static constexpr unsigned min_groups_per_unit = 2;
  static constexpr unsigned unroll = strategy::gpu_unroll<Variables...>;
  static constexpr std::size_t local_share = strategy::local_share<Variables...>(strategy::gpu_local_bytes);
  static constexpr unsigned rows = target::wants_plain_strides ? 1 : std::min(unroll, strategy::gpu_consecutive_rows);
  static constexpr std::size_t tile = std::size_t{unroll} * max_threads;
  static constexpr unsigned interleaved = std::min(unroll, strategy::gpu_interleaved_items);
  static_assert(unroll % interleaved == 0 && max_threads % sub_group_size == 0 && unroll % rows == 0);

  Kernel kernel;
  item_space<Dimensions> items;
  gpu_job<Variables...> job;

  /// How far a thread's item of one turn of a step lies from its first.
  FALX_DETAIL_INLINE static constexpr std::size_t distance_of(std::size_t turn) {
    return (turn / rows * rows * max_threads) + (turn % rows * sub_group_size);
  }

  FALX_DETAIL_INLINE void run_unrolled(std::size_t first, auto&... workers) const {
#pragma GCC unroll(target::loads_in_flight(32))
    for (std::size_t turn = 0; turn < unroll; ++turn)
      call_with_reducers(kernel, items[first + distance_of(turn)], reducer_of(workers.sink())...);
  }

  FALX_DETAIL_INLINE void run_interleaved([[maybe_unused]] std::size_t first, [[maybe_unused]] auto&... workers) const {
    if constexpr (strategy::gpu_may_interleave<Variables...>) {
#pragma GCC unroll 1
      for (std::size_t part = 0; part < unroll; part += interleaved) {
#pragma GCC unroll 1
        for (std::size_t turn = 0; turn < interleaved; ++turn) {
          interleave_rounds();
          call_with_reducers(kernel, items[first + ((part + turn) * max_threads)], reducer_of(workers.sink())...);
        }
      }
    }
  }

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory scratch) const {
    const std::size_t rank = here.local[0];
    const gpu_team<fixed_work_group<max_threads>> team{
        {static_cast<std::uint32_t>(rank)}, here.group[0], here.group_range[0], scratch, local_share};
    job.template run<strategy::gpu_subtotals<Variables...>>(team, [&](std::size_t begin, std::size_t end,
                                                                      auto&... workers) __attribute__((always_inline)) {
      const bool is_interleaved = strategy::gpu_may_interleave<Variables...> && interleaves_rounds();
#pragma GCC unroll 1
      for (; end - begin >= tile; begin += tile) {
        if (is_interleaved)
          run_interleaved(begin + rank, workers...);
        else
          run_unrolled(begin + (rank / sub_group_size * sub_group_size * rows) + (rank % sub_group_size), workers...);
        (workers.end_step(), ...);
        if constexpr (target::wants_plain_strides) team.barrier(); // so that memory is read in order
      }
#pragma GCC unroll 1
      for (std::size_t index = begin + rank; index < end; index += max_threads)
        call_with_reducers(kernel, items[index], reducer_of(workers.sink())...);
      (workers.end_step(), ...);
    });
  }
};

template <class Name, class Grids = gpu_grids, int Dimensions, class Kernel, class... Variables>
kernel_launch make_gpu_reduction(const device& where, const item_space<Dimensions>& items, const Kernel& kernel,
                                 const Variables&... variables) {
  using body = gpu_range_reduction<Dimensions, Kernel, Variables...>;
  gpu_planner<Variables...> planner(where, strategy::gpu_range_partition<Variables...>(where, items.size()),
                                    body::max_threads, 0, body::local_share);
  return planner.template make_launch<Name, Grids>(sycl::range<1>(body::max_threads),
                                                   body{kernel, items, planner.plan(items.size(), variables...)});
}

/// Each work-group of the hardware runs several of the user's in turn, and folds once for all of them.
template <int Dimensions, class Kernel, class... Variables> struct gpu_nd_range_reduction {
  static constexpr unsigned sub_group_items = sub_group_size_of<Kernel>;

  Kernel kernel;
  item_space<Dimensions> groups;
  sycl::id<Dimensions> offset;
  std::size_t local_share;
  gpu_job<Variables...> job;

  FALX_DETAIL_INLINE void operator()(const position<Dimensions>& here, scratch_memory scratch) const {
    const gpu_team<work_group_members> team{members_of(sycl::group<Dimensions>(here)), here.group[Dimensions - 1],
                                            here.group_range[Dimensions - 1], scratch, local_share};
    job.template run<false>(
        team, [&](std::size_t begin, std::size_t end, auto&... workers) __attribute__((always_inline)) {
#pragma GCC unroll 1
          for (std::size_t linear = begin; linear < end; ++linear) {
            const sycl::item<Dimensions> group = groups[linear];
            const position<Dimensions> there{group.get_id(), here.local, group.get_range(), here.local_range, offset};
            team.barrier(); // the previous group has done with local memory
            target::stand_in_for(there);
            call_with_reducers(kernel, sycl::nd_item<Dimensions>(there), reducer_of(workers.sink())...);
          }
        });
  }
};

template <class Name, class Grids = gpu_grids, int Dimensions, class Kernel, class... Variables>
kernel_launch make_gpu_reduction(const device& where, const grid<Dimensions>& shape, const Kernel& kernel,
                                 const Variables&... variables) {
  const std::size_t groups = shape.groups.size();
  // An empty launch still stores its results, and its local range may be empty too.
  const sycl::range<Dimensions> local = groups == 0 ? (shape.local * 0) + 1 : shape.local;
  const std::size_t threads = local.size();
  const std::size_t local_share = strategy::local_share<Variables...>(strategy::spare_local_bytes(shape.local_bytes));
  gpu_planner<Variables...> planner(where, strategy::cut(groups, strategy::gpu_groups<Variables...>(where, threads)),
                                    threads, shape.local_bytes, local_share);
  return planner.template make_launch<Name, Grids>(
      local, gpu_nd_range_reduction<Dimensions, Kernel, Variables...>{kernel, item_space<Dimensions>(shape.groups),
                                                                      shape.offset, local_share,
                                                                      planner.plan(groups, variables...)});
}

} // namespace falx::detail
