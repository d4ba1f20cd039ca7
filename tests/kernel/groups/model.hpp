// Runs collectives over one kind of group, and compares each item's results with a serial model.
#pragma once

#include "algebras.hpp"
#include "scene.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace falx::test::groups {

/// What an item computes. A suite fills the slots before its `end`.
enum slot : std::uint8_t {
  reduce,
  inclusive,
  exclusive_from_init,
  selected,
  broadcast,
  joint_reduce_from_init,
  joint_inclusive_in_place,
  joint_exclusive_from_init,
  joint_any,
  reduce_from_init,
  inclusive_from_init,
  joint_inclusive_from_init,
  joint_reduce_alone,
  from_leader,
  shifted_left,
  shifted_right,
  permuted,
  any,
  all,
  none,
  joint_all,
  joint_none,
  slots
};

/// An item's inputs. A vote is stored as `x` for true and `init` for false.
template <class T> struct inputs {
  T x;
  T init;
  std::uint32_t label;
  std::uint32_t distance; ///< the same for all items
  const T* first;         ///< the range of the joint algorithms
  const T* last;

  T vote(bool yes) const { return yes ? x : init; }
  bool is_marked() const { return label % 4 == 0; }
  /// Which element of a joint scan the item reports, if there is one.
  T sample(const T* scanned, std::size_t rank) const { return first == last ? x : scanned[(rank + label) % count()]; }
  std::size_t count() const { return static_cast<std::size_t>(last - first); }
};

/// True of some elements of a range.
template <class T> struct equal_to {
  T wanted;
  bool operator()(const T& x) const { return equal(x, wanted); }
};

template <class T, class Op> std::vector<T> running(const T* first, const T* last, Op op) {
  std::vector<T> sums(first, last);
  for (std::size_t i = 1; i < sums.size(); ++i) sums[i] = static_cast<T>(op(sums[i - 1], sums[i]));
  return sums;
}

/// The results of all members of one group.
template <class T, class Op> std::vector<T> model(const std::vector<inputs<T>>& members, Op op) {
  const inputs<T>& shared = members[0];
  const std::size_t size = members.size();
  std::vector<T> xs{shared.init};
  std::size_t marked = 0;
  for (const inputs<T>& member : members) {
    xs.push_back(member.x);
    marked += member.is_marked() ? 1 : 0;
  }
  std::vector<T> range{shared.init};
  range.insert(range.end(), shared.first, shared.last);
  const std::vector<T> sums = running(xs.data() + 1, xs.data() + xs.size(), op);
  const std::vector<T> sums_from_init = running(xs.data(), xs.data() + xs.size(), op);
  const std::vector<T> joint = running(shared.first, shared.last, op);
  const std::vector<T> joint_from_init = running(range.data(), range.data() + range.size(), op);
  const auto matches = static_cast<std::size_t>(std::count_if(shared.first, shared.last, equal_to<T>{shared.init}));

  std::vector<T> results(size * slots);
  for (std::size_t rank = 0; rank < size; ++rank) {
    const inputs<T>& in = members[rank];
    const auto from = [&](std::size_t source) { return members[source < size ? source : rank].x; };
    T* const out = &results[rank * slots];
    out[reduce] = sums.back();
    out[inclusive] = sums[rank];
    out[exclusive_from_init] = sums_from_init[rank];
    out[selected] = from(in.label % size);
    out[broadcast] = from(in.distance % size);
    out[joint_reduce_from_init] = joint_from_init.back();
    out[joint_inclusive_in_place] = in.sample(joint.data(), rank);
    out[joint_exclusive_from_init] = in.sample(joint_from_init.data(), rank);
    out[joint_any] = in.vote(matches != 0);
    out[reduce_from_init] = sums_from_init.back();
    out[inclusive_from_init] = sums_from_init[rank + 1];
    out[joint_inclusive_from_init] = in.sample(joint_from_init.data() + 1, rank);
    out[joint_reduce_alone] = joint.empty() ? T{} : joint.back();
    out[from_leader] = from(0);
    out[shifted_left] = from(rank + in.distance);
    out[shifted_right] = from(rank - in.distance);
    out[permuted] = from(rank ^ in.distance);
    out[any] = in.vote(marked != 0);
    out[all] = in.vote(marked == size);
    out[none] = in.vote(marked == 0);
    out[joint_all] = in.vote(matches == in.count());
    out[joint_none] = in.vote(matches == 0);
  }
  return results;
}

/// The device's side of one launch. Each item has room for `slots` results and three copies of the range.
template <class T> struct launch_data {
  const inputs<T>* in;
  T* out;
  T* room;
};

template <class T> using launcher = void (*)(sycl::queue&, sycl::nd_range<1>, launch_data<T>);

template <class Algebra>
void check(launcher<typename Algebra::value> launch, std::size_t unit, group_key (*key)(std::size_t, std::uint32_t),
           slot end) {
  using T = Algebra::value;
  sycl::queue queue = make_queue();
  std::mt19937 random(20200209U + end + unit);
  const auto draw = [&] { return Algebra::from(static_cast<std::uint32_t>(random())); };
  std::size_t number = 0;
  for (const scene& shape : random_scenes(random, unit)) {
    const std::size_t counts[] = {random() % 150, 1, random() % 40, 0, 64};
    std::vector<T> range(counts[number++ % std::size(counts)]);
    std::generate(range.begin(), range.end(), draw);
    const T init = number % 2 == 0 && !range.empty() ? range.back() : draw();
    const auto distance = static_cast<std::uint32_t>(random() % (number % 3 == 0 ? 40 : 4));
    const device_array<T> device_range(queue, range);
    std::vector<inputs<T>> in;
    for (const std::uint32_t label : shape.labels)
      in.push_back({draw(), init, label, distance, device_range.begin(), device_range.end()});

    const device_array<inputs<T>> device_in(queue, in);
    const device_array<T> out(queue, shape.items() * slots, draw());
    const device_array<T> room(queue, shape.items() * 3 * range.size());
    launch(queue, shape.space(), {device_in.data(), out.data(), room.data()});
    const std::vector<T> got = out.read();

    for (const std::vector<std::size_t>& ids : model_groups(shape, key)) {
      std::vector<inputs<T>> members;
      for (const std::size_t id : ids) {
        members.push_back(in[id]);
        members.back().first = range.data();
        members.back().last = range.data() + range.size();
      }
      const std::vector<T> expected = model(members, typename Algebra::op{});
      for (std::size_t i = 0; i < expected.size(); ++i)
        ASSERT_TRUE(i % slots >= end || equal(got[(ids[i / slots] * slots) + (i % slots)], expected[i]))
            << "slot " << i % slots << " of rank " << i / slots << " of " << ids.size() << ", in work-groups of "
            << shape.width << ", with a range of " << range.size();
    }
  }
}

/// `Suite` has `end`, and `run(group, inputs, op, out, room)`, where `room` is shared by the group.
template <class Suite, class Kind, class Algebra> void check() {
  using T = Algebra::value;
  const launcher<T> launch = [](sycl::queue& queue, sycl::nd_range<1> space, launch_data<T> data) {
    queue.parallel_for(space, ex::properties{ex::sub_group_size<lanes_of<Kind>>}, [=](sycl::nd_item<1> item) {
      const std::size_t id = item.get_global_id(0);
      const inputs<T> in = data.in[id];
      Kind::with(item, in.label, [&](auto group) {
        T* room = nullptr;
        if constexpr (Suite::end > joint_inclusive_in_place)
          room = sycl::group_broadcast(group, data.room + (id * 3 * in.count()));
        Suite::run(group, in, typename Algebra::op{}, data.out + (id * slots), room);
      });
    });
  };
  check<Algebra>(launch, Kind::unit, &Kind::key, Suite::end);
}

/// Has the group copy the range to `room`, with no barrier: the algorithm that follows must be one.
template <class T> void share_range(auto group, const inputs<T>& in, T* room) {
  for (std::size_t i = group.get_local_linear_id(); i < in.count(); i += group.get_local_linear_range())
    room[in.count() - 1 - i] = in.first[in.count() - 1 - i];
}

} // namespace falx::test::groups
