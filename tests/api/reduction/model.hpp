// Runs reductions of seeded random values, and compares each with a serial loop.
#pragma once

#include <support/support.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <tuple>
#include <vector>

namespace falx::test::reductions {

inline std::uint32_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 31U) ^ 0x5851F42D4C957F2DULL) * 0xD6E8FEB86659FD93ULL;
  return static_cast<std::uint32_t>(((x ^ (x >> 32U)) * 0xD6E8FEB86659FD93ULL) >> 32U);
}

/// A reduction variable under test: a scalar, or a span if `Extent` is not 0. `Values::from(bits)` makes its inputs,
/// whose result must not depend on their order. `Values::identity()`, if there is one, is passed to sycl::reduction.
template <class Values, class Op, std::size_t Extent = 0, bool Deterministic = false> class subject {
  using value = decltype(Values::from(0));
  static constexpr std::size_t m_size = Extent == 0 ? 1 : Extent;
  static constexpr bool m_gives_identity = requires { Values::identity(); };

  /// Keeps a std::vector of bools from packing them.
  struct box {
    value held;
  };

public:
  subject(sycl::queue& queue, std::mt19937& random) : m_queue(&queue), m_memory(queue, m_size) {
    for (std::size_t index = 0; index < m_size; ++index) m_model.push_back({Values::from(random())});
    m_memory.upload(m_model);
    if constexpr (!Deterministic && (m_gives_identity || sycl::has_known_identity_v<Op, value>)) {
      m_initialize = random() % 2 == 0;
      if (m_initialize) m_model.assign(m_size, {identity()});
    }
  }

  auto reduction() const {
    const auto reduce = [](auto variable, const auto& properties) {
      if constexpr (m_gives_identity)
        return sycl::reduction(variable, identity(), Op{}, properties);
      else
        return sycl::reduction(variable, Op{}, properties);
    };
    namespace oneapi = sycl::ext::oneapi::experimental;
    if constexpr (Deterministic)
      return reduce(variable(), oneapi::properties(oneapi::deterministic));
    else
      return reduce(variable(), m_initialize ? sycl::property_list{sycl::property::reduction::initialize_to_identity{}}
                                             : sycl::property_list{});
  }

  static void contribute(auto& reducer, std::uint32_t bits) {
    if constexpr (Extent == 0)
      reducer.combine(Values::from(bits));
    else
      reducer[(bits >> 8U) % Extent].combine(Values::from(bits));
  }

  void model(std::uint32_t bits) {
    value& element = m_model[(bits >> 8U) % m_size].held;
    element = static_cast<value>(Op{}(element, Values::from(bits)));
  }

  void check() const {
    std::vector<box> got = m_model;
    m_queue->copy(m_memory.data(), got.data(), m_size).wait_and_throw();
    for (std::size_t index = 0; index < m_size; ++index)
      if (!(got[index].held == m_model[index].held)) FAIL() << "element " << index << " in " << __PRETTY_FUNCTION__;
  }

private:
  static value identity() {
    if constexpr (m_gives_identity)
      return Values::identity();
    else
      return sycl::known_identity_v<Op, value>;
  }

  auto variable() const {
    if constexpr (Extent == 0)
      return &m_memory.data()->held;
    else
      return sycl::span<value, Extent>(&m_memory.data()->held, Extent);
  }

  sycl::queue* m_queue;
  device_array<box> m_memory;
  std::vector<box> m_model;
  bool m_initialize = false;
};

/// What the items of one trial contribute: from none to two values each, and in some trials hardly any.
struct inputs {
  std::uint64_t seed;
  std::uint32_t one_in;

  void for_item(std::size_t item, const auto& contribute) const {
    const std::uint32_t choice = scramble(seed + (3 * item));
    const std::uint32_t count = (choice >> 8U) % one_in == 0 ? choice % 3 : 0;
    for (std::uint32_t turn = 1; turn <= count; ++turn) contribute(scramble(seed + (3 * item) + turn));
  }
};

template <class... Subjects> struct model_kernel {
  inputs given;
  std::uint32_t* calls;

  void run(std::size_t linear, std::size_t source, auto&... reducers) const {
    ++calls[linear];
    given.for_item(source, [&](std::uint32_t bits) { (Subjects::contribute(reducers, bits), ...); });
  }

  template <int Dimensions> void operator()(sycl::item<Dimensions> item, auto&... reducers) const {
    run(item.get_linear_id(), item.get_linear_id(), reducers...);
  }
};

/// Each item contributes for its neighbour in the work-group, whose id it gets through local memory.
template <class... Subjects> struct model_group_kernel : model_kernel<Subjects...> {
  sycl::local_accessor<std::size_t> ids;

  template <int Dimensions> void operator()(sycl::nd_item<Dimensions> item, auto&... reducers) const {
    ids[item.get_local_linear_id()] = item.get_global_linear_id();
    sycl::group_barrier(item.get_group());
    this->run(item.get_global_linear_id(), ids[(item.get_local_linear_id() + 1) % ids.size()], reducers...);
  }
};

/// Launches as a user does.
struct on_the_device {
  static void launch(sycl::handler& commands, const auto& space, const auto& kernel, const auto&... reductions) {
    commands.parallel_for(space, reductions..., kernel);
  }
};

template <int Dimensions> std::size_t items_in(const sycl::range<Dimensions>& space) { return space.size(); }
template <int Dimensions> std::size_t items_in(const sycl::nd_range<Dimensions>& space) {
  return space.get_global_range().size();
}

/// One kernel with all of `Subjects`.
template <class... Subjects> struct trial {
  template <class Launcher = on_the_device, class Space>
  static void run(sycl::queue& queue, const Space& space, std::mt19937& random) {
    const std::size_t items = items_in(space);
    SCOPED_TRACE(::testing::Message() << items << " items");
    const device_array<std::uint32_t> calls(queue, items, 0);
    const inputs given{std::uint64_t{random()} << 16U, random() % 4 == 0 ? 500U : 1U};
    const auto launch_and_check = [&](Subjects&&... subjects) {
      queue.submit([&](sycl::handler& commands) {
        const model_kernel<Subjects...> kernel{given, calls.data()};
        if constexpr (requires { space.get_local_range(); }) {
          const sycl::local_accessor<std::size_t> ids(space.get_local_range().size(), commands);
          Launcher::launch(commands, space, model_group_kernel<Subjects...>{kernel, ids}, subjects.reduction()...);
        } else {
          Launcher::launch(commands, space, kernel, subjects.reduction()...);
        }
      });
      for (std::size_t item = 0; item < items; ++item)
        given.for_item(item, [&](std::uint32_t bits) { (subjects.model(bits), ...); });
      EXPECT_TRUE(calls.read() == std::vector<std::uint32_t>(items, 1)) << "an item did not run exactly once";
      (subjects.check(), ...);
    };
    launch_and_check(Subjects(queue, random)...);
  }
};

/// At most `items`, shared out at random among the dimensions.
template <int Dimensions> sycl::range<Dimensions> random_range(std::mt19937& random, std::size_t items) {
  sycl::range<Dimensions> extent;
  for (int d = 1; d < Dimensions; ++d) {
    extent[d] = 1 + (random() % std::clamp<std::size_t>(items, 1, random() % 2 == 0 ? 5 : 60));
    items /= extent[d];
  }
  extent[0] = items;
  return extent;
}

/// Runs `Trial` over ranges with the sizes where a strategy has an edge, and others, up to `most` items.
template <class Trial, int Dimensions, class Launcher = on_the_device> void check_ranges(std::size_t most) {
  sycl::queue queue = make_queue();
  std::mt19937 random(Dimensions);
  std::vector<std::size_t> sizes{0, 1, 2, 33, 255, 256, 257, 4095, 4097, most};
  for (std::size_t limit = most; limit > 100; limit /= 4) sizes.push_back(random() % limit);
  for (const std::size_t items : sizes)
    Trial::template run<Launcher>(queue, random_range<Dimensions>(random, items), random);
}

template <class Trial, int Dimensions, class Launcher = on_the_device> void check_nd_ranges(std::size_t most) {
  sycl::queue queue = make_queue();
  std::mt19937 random(Dimensions);
  for (const std::size_t size : {1, 7, 32, 40, 256, 512}) {
    for (const std::size_t groups : {std::size_t{0}, std::size_t{1}, 2 + (random() % 9), most / (size + 8)}) {
      sycl::range<Dimensions> local = random_range<Dimensions>(random, size);
      if (Dimensions == 3 && local[0] > 64) std::swap(local[0], local[Dimensions - 1]); // a GPU's limit
      const sycl::nd_range<Dimensions> space(random_range<Dimensions>(random, groups) * local, local);
      Trial::template run<Launcher>(queue, space, random);
    }
  }
}

} // namespace falx::test::reductions
