// What every algorithm is written in: a call that stages its sequences and runs patterns on the policy's device.
#pragma once

#include <falx/algorithm/call.hpp>
#include <falx/algorithm/cpu/compact.hpp>
#include <falx/algorithm/cpu/fold.hpp>
#include <falx/algorithm/cpu/loops.hpp>
#include <falx/algorithm/cpu/merge.hpp>
#include <falx/algorithm/cpu/scan.hpp>
#include <falx/algorithm/cpu/set_operation.hpp>
#include <falx/algorithm/functions.hpp>
#include <falx/algorithm/gpu/compact.hpp>
#include <falx/algorithm/gpu/loops.hpp>
#include <falx/algorithm/gpu/merge.hpp>
#include <falx/algorithm/gpu/scan.hpp>
#include <falx/algorithm/gpu/set_operation.hpp>
#include <falx/algorithm/staging.hpp>
#include <falx/reduction/pattern.hpp>
#include <falx/target/host_work.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

struct algorithm_on_cpu;

/// The fewest elements that are worth another thread of the CPU, where they are only moved or compared.
inline constexpr std::size_t cheap = 8192;

/// The same where a user's function, which may take any time, is the work.
inline constexpr std::size_t costly = 1;

/// What errors call the kernel of a reduction.
struct algorithm_reduce;

/// The length of a sequence that the algorithm `name` is given.
template <class It> std::size_t length(const char* name, const It& first, const It& last) {
  if constexpr (RandomAccess<It>) {
    const auto count = static_cast<std::ptrdiff_t>(last - first);
    if (count < 0)
      fail(sycl::errc::invalid,
           "dpl::%s: a sequence ends %td elements before it begins. Check the order of its iterators.", name, -count);
    return static_cast<std::size_t>(count);
  } else {
    return static_cast<std::size_t>(std::distance(first, last));
  }
}

/// A result that is there once its call is complete.
template <class T> struct pending {
  std::shared_ptr<void> slot;

  [[nodiscard]] T* address() const { return static_cast<T*>(slot.get()); }

  /// At most once.
  T take() const {
    T value = std::move(*address());
    std::destroy_at(address());
    return value;
  }
};

/// The patterns take iterators that read(), write(), update() or append() has returned, or functions of indices.
/// They run in the order of the calls. Those that return a number wait; the others may not.
template <class Side> class run : public call {
public:
  explicit run(const policy<Side>& exec, const char* name = __builtin_FUNCTION())
    requires(!is_device<Side>)
      : call(name, side_of(exec)) {}
  explicit run(const policy<Side>& exec, const char* name = __builtin_FUNCTION())
    requires is_device<Side>
      : call(name, side_of(exec), has_gpu_code, checked) {}

  template <class It> std::size_t length(const It& first, const It& last) const {
    return algo::length(name(), first, last);
  }

  template <class It> auto read(const It& first, std::size_t count) { return prepare(first, {count, access::read}); }
  template <class It> auto write(const It& first, std::size_t count) { return prepare(first, {count, access::write}); }
  template <class It> auto update(const It& first, std::size_t count) {
    return prepare(first, {count, access::update});
  }

  /// For an output that is passed to write() only after a pattern has run. A call takes all its buffers before that.
  template <class It> void announce(const It& first) {
    if constexpr (is_device<Side>) prepare(first, {0, access::update, false, true});
  }

  /// For an output of at most `most` elements. Each is ended by close(), in the same order.
  template <class It> auto append(const It& first, std::size_t most) {
    open_output();
    return prepare(first, {most, access::append});
  }

  /// Returns the end of the output.
  template <class It> It close(const It& first, std::size_t count) {
    close_output(count);
    return algo::advanced(first, count);
  }

  template <class T> T* temporary(std::size_t count) { return static_cast<T*>(call::temporary(count, sizeof(T))); }

  /// A temporary array made of in[0, count).
  template <class T, class In> T* stash(std::size_t count, const In& in) {
    T* const array = temporary<T>(count);
    if constexpr (std::is_trivially_copyable_v<T> && std::is_same_v<In, T*> && std::is_copy_assignable_v<T>)
      assign(count, in, array);
    else
      assign(count, in, construct_sink<T*>{array});
    if constexpr (!std::is_trivially_destructible_v<T>) {
      if (!on_gpu()) keep(std::shared_ptr<void>(array, [count](T* first) { std::destroy_n(first, count); }));
    }
    return array;
  }

  template <class Step> void for_each(std::size_t count, const Step& step, std::size_t grain = cheap) {
    dispatch([&](auto& chain, auto) { gpu::for_each(chain, count, step); },
             [=](auto team) { cpu::for_each(team, count, grain, step); });
  }

  /// out[i] = in[i]
  template <class In, class Out>
  void assign(std::size_t count, const In& in, const Out& out, std::size_t grain = cheap) {
    dispatch([&](auto& chain, auto) { gpu::assign(chain, count, in, out); },
             [=](auto team) { cpu::assign(team, count, grain, in, out); });
  }

  /// Calls `compute(0)` once, where the data is.
  template <class Compute> auto evaluate(const Compute& compute) {
    using T = decltype(compute(0));
    const pending<T> result{result_slot(sizeof(T))};
    assign(1, compute, construct_sink<T*>{result.address()});
    wait();
    return result.take();
  }

  template <class Matches> std::size_t find(std::size_t count, const Matches& matches) {
    if (count == 0) return 0;
    return dispatch<std::size_t>([&](auto& chain, auto) { return gpu::find(chain, count, matches); },
                                 [&](auto team) { return cpu::find(team, count, matches); });
  }

  /// There is an `init`, or `count` is not 0.
  template <class T, class ValueAt, class Op>
  pending<T> reduce(std::size_t count, const ValueAt& value_at, const Op& op, std::optional<T> init) {
    const pending<T> result{result_slot(sizeof(T))};
    T* const place = result.address();
    if constexpr (!is_device<Side>) {
      target::host_work<void>(
          [&](auto team) { ::new (result.slot.get()) T(cpu::reduce<T>(team, count, value_at, op, std::move(init))); },
          workers());
    } else if constexpr (std::is_arithmetic_v<T>) {
      dispatch(
          [&](auto& chain, auto) {
            chain.submit(
                make_reduce_launch<algorithm_reduce, T, true>(chain.where(), count, value_at, op, init, place));
          },
          [=](auto team) { *place = cpu::reduce<T>(team, count, value_at, op, init); });
    } else { // SYCL's reductions know more of half and the complex numbers
      context().submit(make_reduce_launch<algorithm_reduce, T>(context().where(), count, value_at, op, init, place));
    }
    return result;
  }

  template <class T, scan_kind Kind, class In, class Out, class Op>
  void scan(std::size_t count, const In& in, const Out& out, const Op& op, const std::optional<T>& init) {
    dispatch([&](auto& chain, auto tuning) { gpu::scan<T, Kind, decltype(tuning)>(chain, count, in, out, op, init); },
             [=](auto team) { cpu::scan<T, Kind>(team, count, in, out, op, init); });
  }

  template <class T, class In, class Keep, class Kept, class Rejected = discard_sink>
  std::size_t compact(std::size_t count, const In& in, const Keep& keep, const Kept& kept,
                      const Rejected& rejected = {}) {
    return dispatch<std::size_t>(
        [&](auto& chain, auto tuning) {
          return chain.fetch(gpu::compact<T, decltype(tuning)>(chain, count, in, keep, kept, rejected));
        },
        [&](auto team) { return cpu::compact(team, count, in, keep, kept, rejected); });
  }

  template <class T, class Left, class Right, class Out, class Less>
  void merge(std::size_t left_count, const Left& left, std::size_t right_count, const Right& right, const Out& out,
             const Less& less) {
    dispatch(
        [&](auto& chain, auto tuning) {
          gpu::merge<T, decltype(tuning)>(chain, left_count, left, right_count, right, out, less);
        },
        [=](auto team) { cpu::merge<T>(team, {0, left_count, 0, right_count, 0}, left, right, out, less); });
  }

  template <class T, set_kind Kind, class Left, class Right, class Out, class Less>
  std::size_t set_operation(std::size_t left_count, const Left& left, std::size_t right_count, const Right& right,
                            const Out& out, const Less& less) {
    return dispatch<std::size_t>(
        [&](auto& chain, auto tuning) {
          return chain.fetch(
              gpu::set_operation<T, Kind, decltype(tuning)>(chain, left_count, left, right_count, right, out, less));
        },
        [&](auto team) { return cpu::set_operation<Kind>(team, left_count, left, right_count, right, out, less); });
  }

  template <class BinOf>
  void histogram(std::size_t count, const BinOf& bin_of, std::size_t bins, std::uint64_t* counts) {
    dispatch([&](auto& chain, auto) { gpu::histogram(chain, count, bin_of, bins, counts); },
             [=](auto team) { cpu::histogram(team, count, bin_of, bins, counts); });
  }

  /// The one place that chooses by device: `gpu_work(pattern_context&, tuning)` or `cpu_work(cpu::workers)`. Both are
  /// generic lambdas, so that each is compiled only where it can run. With no result, `cpu_work` may run after this
  /// returns.
  template <class Result = void, class OnGpu, class OnCpu>
  Result dispatch([[maybe_unused]] const OnGpu& gpu_work, const OnCpu& cpu_work) {
    if constexpr (is_device<Side> && has_gpu_code) {
      if (on_gpu())
        return gpu::with_tuning(context().where(), [&](auto tuning) { return gpu_work(context(), tuning); });
    }
    return target::host_work<Result>([this](const auto& work) { return this->run_on_cpu<Result>(work); }, cpu_work);
  }

private:
  template <class Result, class Work> Result run_on_cpu(const Work& work) {
    if constexpr (is_device<Side> && std::is_void_v<Result>) {
      if (is_deferred())
        return defer(share_object(work), [](void* copy, cpu::workers team) {
          cpu::entry::run_algorithm<algorithm_on_cpu>(static_cast<const Work*>(copy), team);
        });
    }
    wait();
    if constexpr (is_device<Side>)
      return cpu::entry::run_algorithm<algorithm_on_cpu>(&work, workers());
    else
      return work(workers());
  }

  template <class It> auto prepare(const It& first, use how) {
    if constexpr (is_device<Side>)
      return algo::to_device(*this, first, how);
    else
      return algo::to_host(*this, first, how);
  }
};

/// The count of an algorithm that ends in _n.
template <class Size> constexpr std::size_t clamped(Size count) {
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

} // namespace falx::detail::algo
